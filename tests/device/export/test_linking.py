"""A program that uses one prime links nothing of the other."""

import pytest
from elftools.elf.elffile import ELFFile

import buildsys
from buildsys.device import kept_functions
from support import kernels
from support.patching import patched_tree

X25519 = [name for name in kept_functions() if "25519" in name]
THE_REST = [name for name in kept_functions() if name not in X25519]


def in_both(kernel, root=buildsys.ROOT):
    """The library's code and tables that both programs link. Names alone could mislead."""

    def linked(functions):
        with buildsys.arm_library(kernels.variant(kernel, root=root), only=functions).open(
            "rb"
        ) as file:
            symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
            names = {symbol.name for symbol in symbols if symbol.name.startswith("gold448_")}
        assert set(functions) <= names
        return names

    return linked(X25519) & linked(THE_REST)


@pytest.mark.parametrize(
    "kernel", [*kernels.ON_ARM, pytest.param("portable32", marks=pytest.mark.slow)]
)
def test_the_two_share_only_the_wipe(kernel):
    assert in_both(kernel) == {"gold448_wipe"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "own", "other"),
    [("x448.c", "ladder", "x25519"), ("x25519.c", "x25519", "ladder")],
)
def test_a_call_across_is_caught(path, own, other, tmp_path):
    root = patched_tree(tmp_path, f"core/xdh/{path}", f"wipe_{own}", f"wipe_{other}")
    assert f"gold448_wipe_{other}_stack" in in_both("m4-compact", root)
