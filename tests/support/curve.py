"""Ed448 on Python integers, for constructing inputs."""

from gold448.conformance.curve import BASE, L, P, add, decode, encode, multiply

__all__ = ["BASE", "L", "P", "add", "decode", "encode", "multiply"]
