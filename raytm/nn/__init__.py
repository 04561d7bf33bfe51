"""Networks, batches, the loss, the optimiser and one step, on PyTorch and NumPy alone."""
