"""Glossaries: entries, termbase files, matching and mining."""
