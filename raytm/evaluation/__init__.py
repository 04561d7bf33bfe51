"""Metrics, and scoring a model on test sets."""
