"""A kernel is an addition: the core knows none by name, and assumes no layout of elements."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ed448

import buildsys
from buildsys import c_library, toolchain
from buildsys.library import library_objects
from support import kernels
from support.building import quietly
from support.montgomery import CURVES
from support.patching import copied_tree, patched_tree

SECRET = bytes(range(57))
REPLACED = {
    "INVERSION": ["fe_invert"],
    "SCALARS": ["scalar_from_hash", "scalar_mul_add"],
    "X25519_LADDER": ["x25519_ladder"],
    "P25519_MUL": ["p25519_mul"],
    "P25519_SQR": ["p25519_sqr"],
}


def files_that_name_a_kernel(root):
    device = root / "device"
    sources = [*device.glob("core/**/*.[ch]"), *device.glob("host/*.[ch]")]
    names = re.compile(r"GOLD448_(KERNEL|EMULATE|FE)_|_PORTABLE|kernels/")
    return {str(path.relative_to(device)) for path in sources if names.search(path.read_text())}


def test_only_the_selection_names_a_kernel():
    assert files_that_name_a_kernel(buildsys.ROOT) == {"core/config.h"}


def test_a_core_that_asks_which_kernel_it_has_is_caught(tmp_path):
    root = patched_tree(tmp_path, "core/xdh/ladder448.c", "KERNEL_HAS_LADDER", "GOLD448_KERNEL_M4")
    assert "core/xdh/ladder448.c" in files_that_name_a_kernel(root)


@pytest.mark.slow
def test_a_new_folder_is_a_kernel(tmp_path):
    root = copied_tree(tmp_path)
    shutil.copytree(Path(__file__).with_name("bytewise"), root / "device/kernels/bytewise")
    call = kernels.library("bytewise", "GOLD448_CHECK_BOUNDS", root=root).call
    assert call("gold448_fe_set", b"\xff" * 60, 0x0201)[1][0][:56] == b"\1\2" + bytes(54)

    for curve in CURVES:
        public = curve.public(SECRET)
        shared = call(f"gold448_{curve}", bytes(curve.size), SECRET, public)[1][0]
        assert shared == curve.shared(SECRET, public)

    oracle = ed448.Ed448PrivateKey.from_private_bytes(SECRET)
    key = call("gold448_ed448_key_init", bytes(256), SECRET)[1][0]
    signature = call("gold448_ed448_sign", bytes(114), key, b"yes", 3, 0, 0)[1][0]
    assert signature == oracle.sign(b"yes")
    claim = signature, oracle.public_key().public_bytes_raw()
    verdicts = [call("gold448_ed448_verify", *claim, text, 3, 0, 0)[0] for text in (b"yes", b"no!")]
    assert verdicts == [0, -1]


@pytest.mark.slow
@pytest.mark.parametrize("profile", [(), ("GOLD448_COMPACT",)], ids=["fast", "compact"])
def test_the_core_leaves_out_what_a_kernel_has(profile):
    def functions(*defines):
        variant = buildsys.Variant(defines=(*profile, *defines)).with_kernel("portable32")
        objects = library_objects(toolchain.host(variant), "c")
        return set(re.findall(r" T (\w+)", quietly("nm", *objects)))

    left_out = functions() - functions(*(f"KERNEL_HAS_{part}" for part in REPLACED))
    assert left_out == {f"gold448_{name}" for names in REPLACED.values() for name in names}


def test_the_export_takes_the_kernels_that_a_compiler_can_select(tmp_path):
    def exported(root):
        with zipfile.ZipFile(c_library.archive(root)) as archive:
            return set(re.findall(r"src/gold448_(\w+)_kernel\.h", " ".join(archive.namelist())))

    shipped = set(kernels.FOLDERS) - set(kernels.VECTOR)
    assert exported(buildsys.ROOT) == shipped
    branch = '#elif defined(__AVR__)\n#include "../kernels/bytewise/kernel.h"\n#else'
    root = patched_tree(tmp_path, "core/config.h", "#else", branch)
    shutil.copytree(Path(__file__).with_name("bytewise"), root / "device/kernels/bytewise")
    assert exported(root) == {*shipped, "bytewise"}
