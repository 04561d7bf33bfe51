"""Training's kernels for x86 CPUs, in C. Elsewhere PyTorch's own operators do the same work."""
