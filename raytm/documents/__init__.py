"""Whole documents, edited in place. Each format finds its segments and knows nothing of models."""
