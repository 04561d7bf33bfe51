"""Segments: plain text with the codes that its markup became, and the flags and terms of one."""
