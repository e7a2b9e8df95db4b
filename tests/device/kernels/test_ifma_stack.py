"""Few processors can run the shipped IFMA module, so its stack depths are read from its code."""

import functools
import platform
import re
import sys
from dataclasses import replace
from typing import NamedTuple

import pytest

import buildsys
from buildsys.modules import shipped_variant
from support import kernels
from support.building import quietly
from support.patching import patched_tree

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="it reads an x86-64 ELF"
)

RED_ZONE = 128  # which a leaf may use below its stack pointer


class Function(NamedTuple):
    name: str
    frame: int
    callees: set  # by address, since static functions share names


def functions(module):
    listing, found = quietly("objdump", "-d", "--no-show-raw-insn", module), {}
    for address, name, code in re.findall(r"^0*(\w+) <(\S+)>:\n((?:.+\n)+)", listing, re.MULTILINE):
        reserved = sum(int(size, 16) for size in re.findall(r"\tsub +\$(\w+),%rsp", code))
        aligned = sum(2**64 - int(mask, 16) for mask in re.findall(r"\tand +\$(\w+),%rsp", code))
        callees = set(re.findall(r"\t(?:call|j\w+) +(\w+) <[\w.]+>", code)) - {address}
        found[address] = Function(name, 8 + 8 * code.count("\tpush") + reserved + aligned, callees)
    return found


def spare_depths(root=buildsys.ROOT):
    """For each function that wipes the stack, how far the wipe reaches past its deepest work."""
    ifma = kernels.VECTOR["ifma"]
    known = functions(buildsys.extension(replace(shipped_variant(ifma), root=root), ifma.module))
    wipes = {at for at, each in known.items() if re.fullmatch(r"gold448_wipe_\w+_stack", each.name)}
    wiping = {at for at, each in known.items() if each.callees & wipes}

    @functools.cache
    def depth(address):
        _, frame, callees = known[address]
        return frame + max(map(depth, callees - wipes - wiping), default=RED_ZONE)

    return {
        known[at].name: min(known[wipe].frame for wipe in known[at].callees & wipes) - depth(at)
        for at in wiping
    }


def test_every_wipe_is_deeper_than_the_work():
    spare = spare_depths()
    assert {"gold448_x448", "gold448_x448_many", "gold448_x25519", "gold448_ed448_sign"} <= set(
        spare
    )
    assert {name: size for name, size in spare.items() if size < 0} == {}


@pytest.mark.slow
def test_the_portable_kernel_s_depth_would_not_do(tmp_path):
    root = patched_tree(
        tmp_path, "kernels/ifma/kernel.h", r"SIGNING_STACK 12288", "SIGNING_STACK 6144"
    )
    assert spare_depths(root)["gold448_ed448_sign"] < 0
