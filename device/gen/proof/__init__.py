"""Proves assembled code by running it on polynomials. See docs/internals/proof.md."""
