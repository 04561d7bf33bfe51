"""Comparing the quantities of a translation with those of its source."""
