"""After any function returns, nothing on the stack or in a vector register depends on a secret."""

import ctypes
import platform
import sys
from importlib import import_module

import pytest
from elftools.elf.elffile import ELFFile

import buildsys
from buildsys import Variant
from device.core.leftovers import PEER, leaking, leaks, left_behind
from device.core.own_stack import OnOwnStack
from gold448.backends.host_kernels import HOST_KERNELS
from gold448.backends.kernel import cpu_features
from gold448.firmware.profiles import PROFILES
from support import kernels, needs
from support.patching import patched_tree

COMPACT, PORTABLE = ("GOLD448_COMPACT",), ("GOLD448_KERNEL_C32",)
WIPES = ("ladder", "x25519", "signing", "hardened")
# A vector kernel exists only as its module.
# As users of the export would build it.
OTHER_BUILDS = {
    "gcc-O2": Variant("gcc", "-O2"),
    "gcc-O2-portable32": Variant("gcc", "-O2", PORTABLE),
    "gcc-Os-compact": Variant("gcc", "-Os", COMPACT),
    "clang-O2": Variant("clang", "-O2"),
    "clang-Os-compact": Variant("clang", "-Os", COMPACT),
}


def on_the_host(variant):
    library = ctypes.CDLL(str(buildsys.host_library(variant)))
    return OnOwnStack(lambda symbol: ctypes.cast(library[symbol], ctypes.c_void_p).value)


def every_function(library):
    return {name for name, *_ in left_behind(library, bytes(57))}


@pytest.mark.parametrize("kernel", HOST_KERNELS, ids=lambda kernel: kernel.module)
def test_each_module_that_ships(kernel):
    if not kernel.runs_on(cpu_features()):
        pytest.skip("this processor cannot run it; cross/test_bochs.py does")
    module = import_module(f"gold448.{kernel.module}")

    def address_of(symbol):
        return int(module.ffi.cast("uintptr_t", module.ffi.addressof(module.lib, symbol)))

    assert leaks(OnOwnStack(address_of)) == {}


@pytest.mark.skipif(sys.platform != "linux", reason="it reads an ELF")
def test_no_module_lends_a_secret_to_the_c_library():
    """The registers that it uses depend on the processor, so the test above may miss this."""
    for module in buildsys.ROOT.glob("pylib/gold448/_native*.so"):
        with module.open("rb") as file:
            symbols = ELFFile(file).get_section_by_name(".dynsym").iter_symbols()
            assert {each.name for each in symbols if "mem" in each.name} == {"memset"}


@pytest.mark.parametrize("kernel", kernels.PORTABLE)
def test_each_kernel_with_the_c_library_s_memcpy(kernel):
    assert leaks(on_the_host(kernels.variant(kernel))) == {}


@pytest.mark.parametrize("kernel", kernels.ON_ARM)
def test_the_cortex_m4(kernel):
    assert leaks(kernels.library(kernel)) == {}


@pytest.mark.parametrize("kernel", kernels.ON_ARM)
def test_no_selection_stays_in_the_flags(kernel):
    library, found = kernels.library(kernel), set()
    for secret in (bytes([byte]) * 57 for byte in (0x00, 0x55, 0xAA, 0xFF)):
        for name, *peer in ("x25519", PEER), ("x448", PEER), ("x448_public",), ("ed448_key_init",):
            library.call(f"gold448_{name}", bytes(256), secret, *peer)
            if library.ge_flags():
                found.add(name)
    assert found == set()


@pytest.mark.slow
@pytest.mark.parametrize("build", OTHER_BUILDS)
def test_other_compilers(build):
    needs.program(OTHER_BUILDS[build].compiler)
    assert leaks(on_the_host(OTHER_BUILDS[build])) == {}


@pytest.mark.slow
@pytest.mark.parametrize("profile", PROFILES)
def test_gcc_on_the_cortex_m4(profile):
    needs.program("arm-none-eabi-gcc")
    elf = buildsys.arm_library(Variant("gcc").with_profile(profile))
    assert leaks(kernels.ArmLibrary(elf)) == {}


@pytest.mark.slow
def test_a_library_that_wipes_no_stack_is_caught(tmp_path):
    wipe = r"GOLD448_INLINE void wipe_work.*"
    idle = "".join(f"void gold448_wipe_{name}_stack(void) {{}}\n" for name in WIPES)
    root = patched_tree(tmp_path, "core/common/wipe.c", wipe, idle)
    library = on_the_host(kernels.variant("portable64", root=root))
    assert leaking(leaks(library), "stack") == every_function(library)


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="only XSAVE shows the registers")
def test_a_library_that_clears_no_register_is_caught(tmp_path):
    root = patched_tree(tmp_path, "core/common/wipe.c", r"wipe_hardware\(\);", "")
    found = leaks(on_the_host(kernels.variant("portable64", root=root)))
    assert {"x448", "ed448_key_init", "ed448_sign"} <= leaking(found, "xmm0-15")
    assert leaking(found, "stack") == set()
