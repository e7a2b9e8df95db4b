"""The cffi modules `gold448._native` and `_native_ifma`. Used while building; not installed."""
