"""Versions of a model: the registry, the gate and the lease."""
