"""The Cortex-M4 kernel for p = 2^255 - 19."""
