"""The resource files of applications, in which each text has a key."""
