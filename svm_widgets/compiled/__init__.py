"""The only code that uses llvmlite and Numba's extension API."""
