"""Suites that judge any backend."""
