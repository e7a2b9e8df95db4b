"""Proves assembled code by running it on polynomials, for any processor. See docs/proof.md."""
