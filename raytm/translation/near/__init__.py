"""Near matches: a person's translation of an older source, made to fit the new one."""
