"""The Cortex-M4's cycle model. docs/internals/measuring.md gives its sources and limits."""
