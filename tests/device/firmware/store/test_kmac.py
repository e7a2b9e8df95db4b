"""KMAC256 against PyCryptodome's, on interleaved lanes and on plain ones."""

import random

import pytest
from Crypto.Hash import KMAC256

import buildsys
from support import kernels
from support.patching import patched_tree

OTHERS = [pytest.param(name, marks=pytest.mark.slow) for name in ("m4-small-cache", "m4-compact")]
RATE = 136
# Data, output and customization. The output's length takes one byte up to 31, and two from 32.
SIZES = [
    *((size, out, 11) for size in range(2 * RATE + 3) for out in (31, 32)),
    *((156, out, 11) for out in range(8, RATE + 1)),  # PyCryptodome gives no fewer than 8
    *((32, 60, custom) for custom in range(121)),
    (1000, RATE, 120),
]


def disagreements(kernel, root=buildsys.ROOT):
    library = kernels.library(kernel, root=root, exports=(root / "device/firmware/store/kmac.c",))
    draw = random.Random(0).randbytes
    for sizes in SIZES:
        size, out, custom = sizes
        key, data, text = draw(32), draw(size), draw(custom)
        _, (ours, *_) = library.call("kmac256", bytes(out + 8), out, key, data, size, text, custom)
        if ours != KMAC256.new(key=key, data=data, mac_len=out, custom=text).digest() + bytes(8):
            yield sizes


@pytest.mark.parametrize("kernel", ["m4", "portable64", *OTHERS])
def test_it_agrees_with_pycryptodome(kernel):
    assert list(disagreements(kernel)) == []


@pytest.mark.slow
def test_a_suffix_that_is_not_interleaved_is_caught(tmp_path):
    root = patched_tree(tmp_path, "firmware/store/kmac.c", r"gold448_lane_to_kernel", "")
    assert any(disagreements("m4", root))
