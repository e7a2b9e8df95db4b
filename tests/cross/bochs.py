"""A shipped module's machine code on one of Bochs's processors, behind `support.kernels`' `call`.

There is no operating system. The module is relocated into a RAM image, and Bochs's debugger, on a
pipe, puts each call into the mailbox of bochs_rom.S and saves what the call leaves.
"""

import functools
import os
import struct
import subprocess
import threading
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_RELOC_TYPE_x64

import buildsys
from buildsys import toolchain
from support import needs

_ROM, _IMAGE, _RAM_END = 0xF_0000, 0x10_0000, 0x40_0000
_MEMSET, _UNMAPPED = _ROM + 0x400, 0xDEAD_0000
_MAILBOX, _SYSTEM_SAVES, _MODULE = _IMAGE, _IMAGE + 0x100, _IMAGE + 0x1000
_STACK, _STACK_SIZE = 0x30_0000, 0x1_0000
_VECTOR_STATE, _VECTOR_STATE_SIZE = 0x32_0000, 0x1000
_EXCEPTION, _RESULT, _ARENA = 0x33_0000, 0x33_0004, 0x33_0040
_FOR_THE_ROM = {
    "ROM": _ROM,
    "IMAGE": _IMAGE,
    "RAM_END": _RAM_END,
    "MEMSET": _MEMSET,
    "MAILBOX": _MAILBOX,
    "SYSTEM_SAVES": _SYSTEM_SAVES,
    "STACK": _STACK,
    "STACK_SIZE": _STACK_SIZE,
    "VECTOR_STATE": _VECTOR_STATE,
    "EXCEPTION": _EXCEPTION,
    "RESULT": _RESULT,
}

_EXCEPTIONS = {6: "invalid opcode", 13: "general protection", 14: "page fault"}
_DONE = 0x600D_CA11
_TIMEOUT = 120
_VGA_BIOS = Path("/usr/share/vgabios/vgabios.bin")  # which never runs, but must be there
_CONFIGURATION = """
megs: {megs}
cpu: model={model}, reset_on_triple_fault=0, ips=1000000000
romimage: file=rom, address=0xffff0000
vgaromimage: file={vga_bios}
optramimage1: file=ram, address={image:#x}
display_library: term
speaker: enabled=0
sound: driver=dummy
magic_break: enabled=1
log: log
panic: action=fatal
"""

# What a system may enable in XCR0.
NO_XSAVE, XMM, YMM, ZMM = 0, 0x03, 0x07, 0xE7


class ProcessorException(Exception):
    pass


class Aligned(bytes):
    """An argument that holds words, and so lies at a multiple of 8."""


class Bochs:
    """`skew` moves plain bytes off a 64-byte boundary, and `stack_skew` the stack pointer."""

    def __init__(self, folder, module, model, system_saves=ZMM):
        self.skew = self.stack_skew = 0
        self._folder = folder
        image, self.symbols = _relocated(module)
        head = bytes(_SYSTEM_SAVES - _IMAGE) + struct.pack("<I", system_saves)
        (folder / "ram").write_bytes(head.ljust(_MODULE - _IMAGE, b"\0") + image)
        (folder / "rom").write_bytes(_rom())
        settings = {"megs": _RAM_END >> 20, "vga_bios": needs.file(_VGA_BIOS), "image": _IMAGE}
        (folder / "bochsrc").write_text(_CONFIGURATION.format(model=model, **settings))
        self._process = subprocess.Popen(
            [needs.program("bochs-bin"), "-q", "-f", "bochsrc"],
            cwd=folder,
            env={**os.environ, "TERM": "vt100"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._debug("c")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def call(self, symbol, *args):
        """A list is passed as an array of words, each of which is as an argument would be."""
        arena, extents = bytearray(), []

        def place(data, skew):
            arena.extend(bytes(-len(arena) % 64 + skew))
            extents.append(slice(len(arena), len(arena) + len(data)))
            arena.extend(data)
            return _ARENA + extents[-1].start

        def word(arg):
            if isinstance(arg, int):
                return arg
            if isinstance(arg, list):
                return place(struct.pack(f"<{len(arg)}Q", *map(word, arg)), 8)
            return place(arg, 8 if isinstance(arg, Aligned) else self.skew)

        words = [*map(word, args), *[0] * (10 - len(args))]
        stack_pointer = _STACK + _STACK_SIZE - self.stack_skew
        mailbox = struct.pack("<12Q", self.symbols[symbol], stack_pointer, *words)
        self._debug(*_stores(_MAILBOX, mailbox), *_stores(_ARENA, arena), "c")
        found = self._read(_EXCEPTION, _ARENA - _EXCEPTION + len(arena))
        exception, result = struct.unpack_from("<2i", found)
        if exception >= 0:
            raise ProcessorException(f"{symbol}: {_EXCEPTIONS.get(exception, exception)}")
        return result, [found[_ARENA - _EXCEPTION :][extent] for extent in extents]

    def leftovers(self):
        stack = self._read(_STACK, _STACK_SIZE)
        assert stack.startswith(b"\xa5" * 4096), "the stack is too small"
        return stack

    def vector_state(self):
        return self._read(_VECTOR_STATE, _VECTOR_STATE_SIZE)

    def _read(self, address, size):
        self._debug(f'writemem "dump" {address:#x} {size}')
        return (self._folder / "dump").read_bytes()

    def _debug(self, *commands):
        """Return when the debugger has done them all."""
        (self._folder / "script").write_text("".join(f"{command}\n" for command in commands))
        watchdog, said = threading.Timer(_TIMEOUT, self._process.kill), b""
        watchdog.start()
        try:
            self._process.stdin.write(f"source script\ncalc {_DONE}\n".encode())
            self._process.stdin.flush()
            while f"{_DONE:x}".encode() not in said:
                more = self._process.stdout.read1()
                assert more, f"Bochs ended, after {said[-2000:].decode()}"
                said += more
        finally:
            watchdog.cancel()


def _stores(address, data):
    words = struct.iter_unpack("<I", data + bytes(-len(data) % 4))
    return [f"setpmem {address + 4 * i:#x} 4 {word:#x}" for i, (word,) in enumerate(words)]


@functools.cache
def _rom():
    defines = tuple(f"{name}={value}" for name, value in _FOR_THE_ROM.items())
    tools = toolchain.bare_linux(buildsys.Variant(defines=defines), "x86_64")
    (assembled,) = tools.compile([Path(__file__).with_name("bochs_rom.S")], [])
    with assembled.open("rb") as file:
        return ELFFile(file).get_section_by_name(".text").data()


@functools.cache
def _relocated(module):
    """The module as a dynamic linker would load it, and its symbols. It may import only memset."""
    image = bytearray()
    with module.open("rb") as file:
        elf = ELFFile(file)
        for segment in elf.iter_segments("PT_LOAD"):
            image += bytes(segment["p_vaddr"] - len(image))
            image += segment.data().ljust(segment["p_memsz"], b"\0")
        imports = elf.get_section_by_name(".dynsym")
        for section in elf.iter_sections("SHT_RELA"):
            for each in section.iter_relocations():
                if each["r_info_type"] == ENUM_RELOC_TYPE_x64["R_X86_64_RELATIVE"]:
                    target = _MODULE + each["r_addend"]
                else:
                    name = imports.get_symbol(each["r_info_sym"]).name
                    target = _MEMSET if name == "memset" else _UNMAPPED
                struct.pack_into("<Q", image, each["r_offset"], target)
        symbols = elf.get_section_by_name(".symtab").iter_symbols()
        assert _MODULE + len(image) <= _STACK
        return bytes(image), {symbol.name: _MODULE + symbol["st_value"] for symbol in symbols}
