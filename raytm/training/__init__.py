"""Batches, the training loop, checkpoints and the Ray Train launcher."""
