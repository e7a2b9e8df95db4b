"""Runs a sequence of library calls in a firmware image, and again with one instruction skipped."""

import struct
from typing import Any, NamedTuple

import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm_const as arm

_RAM, _RAM_SIZE, _PAGE = 0x2000_0000, 0x2000, 0x1000
_STACK_TOP, _CALLER = _RAM + 0x1000, 0x3200_0000
_NOPS = {2: b"\x00\xbf", 4: b"\xaf\xf3\x00\x80"}
_MOST_INSTRUCTIONS = 5_000_000  # over twice the longest call


class Moment(NamedTuple):
    """A machine that is about to run the instruction at `pc`, within call number `call`."""

    call: int
    pc: int
    registers: Any
    ram: bytes


class Stopped(Exception):
    """The processor faulted or hung. On a board, either ends in a reset."""


class SkipMachine:
    def __init__(self, elf):
        self._cpu = cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
        with open(elf, "rb") as file:
            image = ELFFile(file)
            segments = [(s["p_paddr"], s.data()) for s in image.iter_segments("PT_LOAD")]
            self.functions = [
                (s.name, range(s["st_value"] & ~1, (s["st_value"] & ~1) + s["st_size"]))
                for s in image.get_section_by_name(".symtab").iter_symbols()
                if s["st_info"].type == "STT_FUNC"
            ]
        self._entries = {name: span.start for name, span in self.functions}
        segments = [(at, data) for at, data in segments if data]
        pages = {p for at, data in segments for p in range(at & -_PAGE, at + len(data), _PAGE)}
        for page in pages | {_CALLER}:
            cpu.mem_map(page, _PAGE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        for at, data in segments:
            cpu.mem_write(at, data)
        cpu.mem_map(_RAM, _RAM_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self._free = _STACK_TOP + 64
        self._calls, self._call, self._start = [], 0, None

    def place(self, data):
        """The address of a copy of `data`."""
        at, self._free = self._free, self._free + (len(data) + 8 & -8)
        self._cpu.mem_write(at, data)
        return at

    def read(self, at, size):
        return bytes(self._cpu.mem_read(at, size))

    def name(self, address):
        return next(f"{n}+{address - s.start:#x}" for n, s in self.functions if address in s)

    def program(self, *calls):
        """Set the calls to make, each a name and its arguments, and return the first moment."""
        self._calls = calls
        self._start = self._moment(0, self._enter(0))
        return self._start

    def moments_in(self, names):
        """Every moment at which the named functions run an instruction."""
        found = []

        def on_code(_cpu, address, _size, _data):
            if not found or address not in self.targets(found[-1])[1:]:
                found.append(self._moment(self._call, address))

        hooks = [
            self._cpu.hook_add(unicorn.UC_HOOK_CODE, on_code, None, span.start, span[-1])
            for name, span in self.functions
            if name in names
        ]
        self._cpu.ctl_flush_tb()
        self.finish(self._start)
        for hook in hooks:
            self._cpu.hook_del(hook)
        self._cpu.ctl_flush_tb()
        return found

    def moments_apart(self, gaps):
        """Moments from start to end, with the next of `gaps` instructions between them."""
        self._restore(self._start)
        call, pc = 0, self._start.pc
        for gap in gaps:
            if (pc := self._run(pc, gap)) != _CALLER:
                yield self._moment(call, pc)
            elif (call := call + 1) < len(self._calls):
                pc = self._enter(call)
            else:
                return

    def targets(self, moment):
        """The next instruction and, after an IT, those it governs, where Unicorn cannot resume."""
        (opcode,) = struct.unpack("<H", self.read(moment.pc, 2))
        mask = opcode & 15 if opcode >> 8 == 0xBF else 0
        addresses = [moment.pc]
        for _ in range(5 - (mask & -mask).bit_length() if mask else 0):
            addresses.append(addresses[-1] + self._size(addresses[-1]))
        return addresses

    def finish(self, moment, skip=None):
        """Run on to the end, skipping one of the moment's targets once. Returns the last status.

        The caller is careless: it goes on after a call that failed.
        """
        self._restore(moment)
        pc = moment.pc
        try:
            if skip == pc:
                pc += self._size(pc)
            elif skip is not None:
                pc = self._run_without(moment, skip)
            for call in range(moment.call, len(self._calls)):
                self._call = call
                start = pc if call == moment.call else self._enter(call)
                if start != _CALLER and self._run(start, _MOST_INSTRUCTIONS) != _CALLER:
                    raise Stopped
        except unicorn.UcError as error:
            raise Stopped from error
        return self._cpu.reg_read(arm.UC_ARM_REG_R0)

    def _run_without(self, moment, skip):
        original = self.read(skip, self._size(skip))
        self._patch(skip, _NOPS[len(original)])
        try:
            return self._run(moment.pc, len(self.targets(moment)))
        finally:
            self._patch(skip, original)

    def _patch(self, at, code):
        self._cpu.mem_write(at, code)
        self._cpu.ctl_remove_cache(at, at + len(code))

    def _size(self, address):
        return 4 if self.read(address + 1, 1)[0] >= 0xE8 else 2

    def _run(self, pc, count):
        self._cpu.emu_start(pc | 1, _CALLER, count=count)
        return self._cpu.reg_read(arm.UC_ARM_REG_PC)

    def _enter(self, call):
        """Spare registers are zero, which is the stale length least likely to crash."""
        name, *words = self._calls[call]
        self._cpu.mem_write(_STACK_TOP, struct.pack(f"<{len(words[4:])}I", *words[4:]))
        for number, word in enumerate((words[:4] + [0] * 13)[:13]):
            self._cpu.reg_write(arm.UC_ARM_REG_R0 + number, word)
        self._cpu.reg_write(arm.UC_ARM_REG_SP, _STACK_TOP)
        self._cpu.reg_write(arm.UC_ARM_REG_LR, _CALLER | 1)
        return self._entries[name]

    def _moment(self, call, pc):
        return Moment(call, pc, self._cpu.context_save(), self.read(_RAM, _RAM_SIZE))

    def _restore(self, moment):
        self._cpu.context_restore(moment.registers)
        self._cpu.mem_write(_RAM, moment.ram)
