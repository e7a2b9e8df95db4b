"""Generates the assembly and the tables: `make generate`. See docs/internals/arithmetic.md."""
