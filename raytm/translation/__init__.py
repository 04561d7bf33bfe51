"""Translating: beam search, the term check and its repair, and actor pools."""
