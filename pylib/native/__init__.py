"""The cffi module `gold448._native`. Used while building; not installed."""
