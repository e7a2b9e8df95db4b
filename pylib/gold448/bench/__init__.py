"""Measurements of devices and of the host."""
