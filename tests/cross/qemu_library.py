"""A pytest plugin that moves `support.kernels`' 64-bit library to a processor under qemu-user.

pytest -p cross.qemu_library --machine aarch64 -k portable64 tests/device/core
"""

import functools
import struct
import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

import buildsys
from support import kernels, needs

CPUS = {"aarch64": "cortex-a53", "x86_64": "qemu64"}  # qemu64 has neither AVX nor BMI
HEADER = struct.Struct("<10Q")


class QemuLibrary:
    def __init__(self, machine, variant):
        sources = [Path(__file__).with_name("serve.c"), *kernels.EXPORTS]
        program = buildsys.bare_linux_program(sources, machine, variant)
        with program.open("rb") as file:
            symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
            self._symbols = {symbol.name: symbol["st_value"] for symbol in symbols}
        command = [needs.program(f"qemu-{machine}"), "-cpu", CPUS[machine], program]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._server = subprocess.Popen(["prlimit", "--core=0", *command], **pipes)

    def call(self, symbol, *args):
        arena, words, extents = b"", [0] * 8, []
        for place, arg in enumerate(args):
            if isinstance(arg, int):
                words[place] = arg
                continue
            words[place] = self._symbols["arena"] + len(arena)
            extents.append(slice(len(arena), len(arena) + len(arg)))
            arena += arg + bytes(-len(arg) % 64)
        self._server.stdin.write(HEADER.pack(self._symbols[symbol], len(arena), *words) + arena)
        self._server.stdin.flush()
        header = self._server.stdout.read(HEADER.size)
        assert header, f"{symbol} ended the program with status {self._server.wait()}"
        arena = self._server.stdout.read(len(arena))
        return struct.unpack_from("<i", header)[0], [arena[extent] for extent in extents]

    def close(self):
        self._server.communicate()


def pytest_addoption(parser):
    parser.addoption("--machine", choices=list(CPUS), required=True)


def pytest_configure(config):
    @functools.cache
    def library(kernel, *defines, root=buildsys.ROOT):
        assert kernel == "portable64", "select the tests of the 64-bit kernel, with -k portable64"
        served = QemuLibrary(config.option.machine, buildsys.Variant(defines=defines, root=root))
        config.add_cleanup(served.close)
        return served

    kernels.library = library
