"""The independent meters in ../shared/tools, and the calls that they are compared on."""

import functools
import importlib.util
import sys
from unittest import mock

from gold448.algorithms import X448, X25519
from gold448.bench.workload import sample
from support import needs


@functools.cache
def load(name):
    """The module m4cycles or m4flash."""
    if name == "m4flash":
        load("m4cycles")  # which it imports
    spec = importlib.util.spec_from_file_location(name, needs.shared(f"tools/{name}.py"))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with mock.patch.object(sys, "dont_write_bytecode", True):
        spec.loader.exec_module(module)
    return module


def calls(meter):
    """The symbol and arguments of each operation, on the bench's first sample."""
    given = sample()
    secret, _, peer, _ = given.exchanges[X448]
    small = given.exchanges[X25519]
    key = meter.call("gold448_ed448_key_init", bytes(256), given.seed).outputs[0]
    content = given.message, len(given.message), 0, 0
    return {
        "x448": ("gold448_x448", bytes(56), secret, peer),
        "x25519": ("gold448_x25519", bytes(32), small.secret, small.peer),
        "ed448_keygen": ("gold448_ed448_key_init", bytes(256), given.seed),
        "ed448_sign": ("gold448_ed448_sign", bytes(114), key, *content),
        "ed448_verify": ("gold448_ed448_verify", given.signature, given.public, *content),
    }
