"""The C library with each kernel, behind one way of calling it.

`call` passes integers by value and bytes as a pointer to a copy. It returns the function's result
and every buffer's contents afterwards.
"""

import ctypes
import faulthandler
import functools
import multiprocessing
import signal
from dataclasses import replace
from pathlib import Path

import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm_const

import buildsys
from buildsys.modules import shipped_variant
from gold448.backends.host_kernels import HOST_KERNELS
from gold448.backends.kernel import cpu_features

FOLDERS = sorted(path.parent.name for path in buildsys.ROOT.glob("device/kernels/*/kernel.h"))
_M4_PROFILES = {"m4": "fast", "m4-small-cache": "small-cache", "m4-compact": "compact"}
ON_ARM = list(_M4_PROFILES)
ON_THE_HOST = [name for name in FOLDERS if name not in (*ON_ARM, "avr", "msp430")]
VECTOR = {kernel.folder: kernel for kernel in HOST_KERNELS if kernel.features}
PORTABLE = [name for name in ON_THE_HOST if name not in VECTOR]
# A vector kernel has another's single elements and scalars.
WITH_OWN_FIELD = [*PORTABLE, *ON_ARM]
EXPORTS = tuple(sorted(Path(__file__).parent.glob("exports*.c")))


class HostLibrary:
    def __init__(self, path):
        self._library = ctypes.CDLL(str(path))

    def call(self, symbol, *args):
        passed = [
            ctypes.c_size_t(arg)
            if isinstance(arg, int)
            else ctypes.create_string_buffer(arg, len(arg))
            for arg in args
        ]
        result = getattr(self._library, symbol)(*passed)
        return result, [arg.raw for arg in passed if isinstance(arg, ctypes.Array)]


def traps(work):
    """Whether `work`, run in a child process, fails an assertion of a checked build."""

    def quietly():
        faulthandler.disable()
        work()

    child = multiprocessing.get_context("fork").Process(target=quietly)
    child.start()
    child.join()
    assert child.exitcode in (0, -signal.SIGILL, -signal.SIGTRAP)
    return child.exitcode != 0


class ArmLibrary:
    RAM, RAM_SIZE, STACK_SIZE = 0x30000000, 0x10000, 0x4000

    def __init__(self, path):
        self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        self._cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
        self._cpu.mem_map(self.RAM, self.RAM_SIZE)
        with open(path, "rb") as file:
            elf = ELFFile(file)
            segments = {s["p_vaddr"]: s.data() for s in elf.iter_segments("PT_LOAD")}
            symbols = elf.get_section_by_name(".symtab").iter_symbols()
            self._symbols = {symbol.name: symbol["st_value"] for symbol in symbols}
        spans = [range(at & -4096, at + len(data), 4096) for at, data in segments.items()]
        for page in {page for span in spans for page in span}:
            self._cpu.mem_map(page, 4096)
        for address, data in segments.items():
            self._cpu.mem_write(address, data)

    def call(self, symbol, *args):
        cpu, stack = self._cpu, self.RAM + self.STACK_SIZE
        words, extents, free = [], [], stack + 64
        for arg in args:
            words.append(arg if isinstance(arg, int) else free)
            if not isinstance(arg, int):
                cpu.mem_write(free, arg)
                extents.append((free, len(arg)))
                free += len(arg) + 8 & -8
        cpu.mem_write(self.RAM, bytes(self.STACK_SIZE))
        cpu.mem_write(stack, b"".join(word.to_bytes(4, "little") for word in words[4:]))
        for number, word in enumerate([*words, 0, 0, 0][:4] + [0] * 9):
            cpu.reg_write(arm_const.UC_ARM_REG_R0 + number, word)
        cpu.reg_write(arm_const.UC_ARM_REG_SP, stack)
        cpu.reg_write(arm_const.UC_ARM_REG_LR, self.RAM | 1)
        cpu.emu_start(self._symbols[symbol], self.RAM)
        result = ctypes.c_int32(cpu.reg_read(arm_const.UC_ARM_REG_R0)).value
        return result, [bytes(cpu.mem_read(*extent)) for extent in extents]

    def leftovers(self):
        """What the last call left below the stack pointer."""
        return bytes(self._cpu.mem_read(self.RAM, self.STACK_SIZE))

    def ge_flags(self):
        """Compiled code never writes them, so they outlast a call, and interrupts save them."""
        return self._cpu.reg_read(arm_const.UC_ARM_REG_CPSR) >> 16 & 0xF


def runs_here(kernel):
    """Whether this processor has a vector kernel's instructions."""
    return VECTOR[kernel].runs_on(cpu_features())


def emulation(kernel):
    """The define under which a vector kernel has its instructions in plain C."""
    return f"GOLD448_EMULATE_{kernel.upper()}"


def variant(kernel, *defines, root=buildsys.ROOT):
    build = buildsys.Variant().with_kernel("m4" if kernel in ON_ARM else kernel)
    if kernel in ON_ARM:
        build = build.with_profile(_M4_PROFILES[kernel])
    elif kernel in VECTOR and runs_here(kernel):
        build = shipped_variant(VECTOR[kernel])
    elif kernel in VECTOR:
        defines += (emulation(kernel),)
    return replace(build, defines=(*build.defines, *defines), root=root)


@functools.cache
def library(kernel, *defines, root=buildsys.ROOT, exports=EXPORTS):
    build = variant(kernel, *defines, root=root)
    if kernel in ON_ARM:
        return ArmLibrary(buildsys.arm_library(build, extra=exports))
    return HostLibrary(buildsys.host_library(build, extra=exports))
