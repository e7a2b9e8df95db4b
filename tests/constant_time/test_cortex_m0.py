"""The Cortex-M0 has no conditional move and no long multiplication, so compilers and their runtime
like to branch there. Still, every secret takes the same branches and touches the same addresses."""

from pathlib import Path

import pytest

import buildsys
from buildsys import Variant
from constant_time.fingerprint import Fingerprinter
from constant_time.scenarios import arithmetic
from support import needs
from support.building import quietly
from support.campaigns import sampled
from support.patching import patched_tree
from support.secret_work import SECRETS, SECRETS_25519, hardened, key_init, sign, x448, x25519

pytestmark = pytest.mark.slow

# Signing runs the field, the inversion, the scalars, the table scan and Keccak. X448's ladders
# add little to that and take long, so fewer builds run them.
BUILDS = {
    "zig-Os": (Variant("zig", "-Os"), [sign, x448]),
    "zig-O2": (Variant("zig", "-O2"), [sign, hardened(x448)]),
    "gcc-Os": (Variant("gcc", "-Os"), [sign]),
    "gcc-O2": (Variant("gcc", "-O2"), [sign, x448]),
    "clang-Os": (Variant("clang", "-Os"), [sign]),
    "clang-O2": (Variant("clang", "-O2"), [sign]),
    "zig-Os-compact": (buildsys.toolchain.COMPACT, [sign]),
}
EACH_COMPILER_AND_LEVEL = "zig-Os", "zig-O2", "gcc-Os", "clang-O2", "zig-Os-compact"


def board(variant):
    if variant.compiler == "clang":
        needs.program("clang")
    libgcc = quietly("arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-print-libgcc-file-name")
    elf = buildsys.arm_library(variant, cpu="cortex-m0", runtime=[Path(libgcc.strip())])
    return Fingerprinter(elf)


@pytest.mark.parametrize("build", sampled(BUILDS, *EACH_COMPILER_AND_LEVEL))
def test_nothing_depends_on_a_secret(build):
    variant, scenarios = BUILDS[build]
    traced = board(variant)
    assert traced.leaks(arithmetic, SECRETS + SECRETS_25519) == {}
    assert traced.leaks(x25519, [SECRETS[0], SECRETS[2]]) == {}
    assert [traced.leaks(each, SECRETS[1:3]) for each in scenarios] == [{}] * len(scenarios)


@pytest.mark.parametrize(
    ("path", "pattern", "replacement", "expected"),
    [
        ("common/words.h", r"HIDE_VALUE\(less\);", "", {"branch": {"gold448_p25519_to_bytes"}}),
        ("common/words.h", r"#if defined\(__thumb__\)", "#if 0", {"branch": {"__muldi3"}}),
        (
            "field/divsteps.h",
            r"mask_if_negative(\(e->.*?)\)",
            r"\1 >> 31)",
            {"branch": {"transform_mod_p"}},
        ),
        ("edwards/lookup.c", r"row\[entry\]\.sum", "row[index].sum", {"index": set()}),
    ],
    ids=["mask", "runtime", "sign", "index"],
)
def test_a_planted_leak_is_caught(path, pattern, replacement, expected, tmp_path):
    root = patched_tree(tmp_path, f"core/{path}", pattern, replacement)
    traced = board(Variant("zig", "-Os", root=root))
    assert (traced.leaks(arithmetic, SECRETS) or traced.leaks(key_init, SECRETS[1:3])) == expected
