"""Every mutant of the library in the default image, and a seeded sample of them."""

import functools
import itertools
import math
import random
from collections import Counter, defaultdict
from typing import NamedTuple

import capstone
from elftools.elf.elffile import ELFFile

import buildsys
from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from mutation.faults import TABLE, branch, faults

_NEVER_CALLED = "gold448_ed448_check_public"  # by the firmware, so a detour can take its place
_AFTER_LIBRARY = "memcpy"  # The library is linked first.
_ZERO_TESTS = ("mask_if", "p25519_to_bytes")
_MOST_OF_A_KIND = 8  # in one routine


class Mutant(NamedTuple):
    routine: str
    kind: str
    site: str  # the offset in the routine, what is there, and its change
    patches: dict[int, bytes]

    def __str__(self):
        return f"{self.routine}+{self.site}"


def _data_words(path):
    """The addresses of the constants among the code, which the mapping symbol $d marks."""
    with path.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        marks = sorted((s["st_value"], s.name[:2]) for s in symbols if s.name[:2] in ("$d", "$t"))
    spans = (
        range(at, end, 4) for (at, mark), (end, _) in itertools.pairwise(marks) if mark == "$d"
    )
    return {address for span in spans for address in span}


def _flipped(elf, symbol, name, address):
    bit = random.Random(f"{name} {address - symbol.address}").randrange(32)
    word = int.from_bytes(elf.read(address, 4), "little") ^ 1 << bit
    site = f"{address - symbol.address:#x}: bit {bit} flipped"
    return Mutant(name, TABLE, site, {address: word.to_bytes(4, "little")})


def decoder():
    thumb = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    thumb.detail = True
    return thumb


def _of_routine(elf, symbol, name, data):
    spare, tests_for_zero = elf.find(_NEVER_CALLED).address, any(n in name for n in _ZERO_TESTS)
    at, end = symbol.address, symbol.address + symbol.size
    while at < end:
        if at in data:
            yield _flipped(elf, symbol, name, at)
            at += 4
            continue
        stop = min((address for address in data if at < address < end), default=end)
        for each in decoder().disasm(elf.read(at, stop - at), at):
            # A branch's target is left out, so that a name lasts when its routine moves.
            is_branch = capstone.CS_GRP_BRANCH_RELATIVE in each.groups
            text = each.mnemonic if is_branch else f"{each.mnemonic} {each.op_str}"
            for kind, change, code, detour in faults(each, tests_for_zero=tests_for_zero):
                patches = {each.address: code}
                if detour:
                    code += branch(spare + len(code), each.address + each.size)
                    patches = {each.address: branch(each.address, spare), spare: code}
                site = f"{each.address - symbol.address:#x}: {text}, {change}"
                yield Mutant(name, kind, site, patches)
        at = stop


@functools.cache
def every_mutant():
    path = firmware_path()
    elf, data = Elf(path), _data_words(path)
    library = Elf(buildsys.arm_library(buildsys.Variant().with_profile(path.parent.name))).names()
    end, seen, mutants = elf.find(_AFTER_LIBRARY).address, Counter(), []
    for symbol in elf.symbols:
        if symbol.name not in library or (symbol.is_code and symbol.address >= end):
            continue
        seen[symbol.name] += 1  # Static functions may share a name.
        name = symbol.name + f"({seen[symbol.name]})" * (seen[symbol.name] > 1)
        if symbol.is_code:
            mutants += _of_routine(elf, symbol, name, data)
        else:
            words = range(symbol.address, symbol.address + symbol.size, 4)
            mutants += (_flipped(elf, symbol, name, address) for address in words)
    return mutants


def sample(seed):
    """Of the n mutants of each kind in each routine, sqrt(n) / 2, rounded up.

    So no routine is left out, and the large tables and Keccak, whose faults show at once, do not
    crowd out the rest. A change to one routine leaves the others' draws as they are.
    """
    groups = defaultdict(list)
    for mutant in every_mutant():
        groups[mutant.routine, mutant.kind].append(mutant)
    chosen = []
    for (routine, kind), group in groups.items():
        count = min(math.ceil(math.sqrt(len(group)) / 2), _MOST_OF_A_KIND)
        chosen += random.Random(f"{seed} {routine} {kind}").sample(group, count)
    return chosen
