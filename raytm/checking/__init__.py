"""Segments and their codes, what a translation must hold, and the flags where it does not."""
