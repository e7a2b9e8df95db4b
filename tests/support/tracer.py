"""Runs a firmware image on the sim, and records every block and every data address."""

import bisect
import ctypes
import functools
import struct
from array import array
from collections import Counter
from typing import NamedTuple

import capstone
import unicorn
from unicorn import arm_const
from unicorn.unicorn_py3.unicorn import uclib

from gold448.firmware.board import read_board
from gold448.firmware.elf import Elf
from gold448.link import frames, messages
from gold448.sim.unicorn.machine import Machine
from support import c_helpers

_LOG_WORDS = 1 << 25
_MOST_INSTRUCTIONS = 200_000_000
_MOST_STEPS = 200
_SCRATCH, _SCRATCH_SIZE, _STACK_SIZE = 0x3000_0000, 0x1_0000, 0x4000
_DIVISIONS = {"udiv", "sdiv", "vdiv", "vsqrt"}


class Trace(NamedTuple):
    blocks: array  # address, size
    accesses: array  # address, size and kind, block


class _Log(ctypes.Structure):
    _fields_ = (
        ("words", ctypes.c_void_p),
        ("used", ctypes.c_size_t),
        ("capacity", ctypes.c_size_t),
    )

    def take(self):
        assert self.used <= self.capacity, "the trace outgrew its log"
        return array("I", ctypes.string_at(self.words, 4 * self.used))


class _Recorder(ctypes.Structure):
    _fields_ = (
        ("blocks", _Log),
        ("accesses", _Log),
        ("write_register", ctypes.c_void_p),
        ("epsr", ctypes.c_int),
        ("block", ctypes.c_uint32),
    )


@functools.cache
def _storage():
    """Shared by all tracers, since only one runs at a time."""
    return [(ctypes.c_uint32 * _LOG_WORDS)() for _ in range(2)]


def _run_until_asleep(machine):
    for _ in range(_MOST_STEPS):
        machine.step()
        if not machine.busy:
            return
    raise AssertionError("the firmware did not go back to sleep")


def request(machine, run=_run_until_asleep, **fields):
    """Send a request through the UART, and return the reply."""
    machine.wire.to_board.extend(frames.encode(messages.encode_request(**fields)))
    run(machine)
    (payload,) = frames.Reader().feed(bytes(machine.wire.to_host))
    machine.wire.to_host.clear()
    return messages.decode_reply(payload)


class Tracer:
    """A board. `call` works as in support.kernels, and `request` goes through the UART."""

    def __init__(self, board, elf):
        self._machine = Machine(read_board(board), elf)
        self._cpu = self._machine.cpu
        self._cpu.mem_map(_SCRATCH, _SCRATCH_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        found = [(s.address | 1, s.name) for s in Elf(elf).symbols if s.is_code]
        self._functions = sorted(found)
        self._symbols = {name: address for address, name in found}

        _run_until_asleep(self._machine)
        ram = self._machine.board.ram
        self._ram = bytes(self._cpu.mem_read(ram.start, len(ram)))
        self._asleep_at = self._cpu.reg_read(arm_const.UC_ARM_REG_PC)
        self._registers = self._cpu.context_save()

        logs = [_Log(ctypes.addressof(words), 0, _LOG_WORDS) for words in _storage()]
        write_register = ctypes.cast(uclib.uc_reg_write, ctypes.c_void_p)
        self._recorder = _Recorder(*logs, write_register, arm_const.UC_ARM_REG_EPSR)
        c_helpers.trace_into(self._recorder, self._cpu, c_helpers.beside(__file__))
        self._cpu.ctl_flush_tb()  # code that is already translated would not call the hooks

    def record(self, scenario, secret):
        """The trace of `scenario(self, secret)` on a board that has just started."""
        self._cpu.context_restore(self._registers)
        self._cpu.mem_write(self._machine.board.ram.start, self._ram)
        self._recorder.blocks.used = self._recorder.accesses.used = 0
        scenario(self, secret)
        trace = Trace(self._recorder.blocks.take(), self._recorder.accesses.take())
        assert trace.blocks and trace.accesses, "the hooks saw nothing"
        return trace

    def call(self, symbol, *args):
        cpu, stack = self._cpu, _SCRATCH + _STACK_SIZE
        caller = self._machine.board.flash.start  # the vector table, where no code lies
        words, extents, free = [], [], stack + 64
        for arg in args:
            words.append(arg if isinstance(arg, int) else free)
            if not isinstance(arg, int):
                cpu.mem_write(free, arg)
                extents.append((free, len(arg)))
                free += len(arg) + 8 & -8
        cpu.mem_write(stack, struct.pack(f"<{len(words[4:])}I", *words[4:]))
        for number, word in enumerate(words[:4]):
            cpu.reg_write(arm_const.UC_ARM_REG_R0 + number, word)
        cpu.reg_write(arm_const.UC_ARM_REG_SP, stack)
        cpu.reg_write(arm_const.UC_ARM_REG_LR, caller | 1)
        cpu.emu_start(self._symbols[symbol] | 1, caller, count=_MOST_INSTRUCTIONS)
        assert cpu.reg_read(arm_const.UC_ARM_REG_PC) == caller, f"{symbol} did not return"
        result = ctypes.c_int32(cpu.reg_read(arm_const.UC_ARM_REG_R0)).value
        return result, [bytes(cpu.mem_read(*extent)) for extent in extents]

    def request(self, **fields):
        return request(self._machine, self._run_unbroken, **fields)

    def load_store(self, flash):
        self._machine.flash.restore(flash)

    def _run_unbroken(self, _machine):
        """Run until the next sleep. The sim's own slices would cut blocks in two."""
        self._cpu.emu_start(self._asleep_at | 1, 0, count=_MOST_INSTRUCTIONS)
        assert self._cpu.reg_read(arm_const.UC_ARM_REG_PC) == self._asleep_at, "it did not sleep"

    def divisions(self, trace):
        """How many instructions ran whose own time depends on their operands."""
        decoder = capstone.Cs(
            capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
        )
        total = 0
        visits = Counter(zip(trace.blocks[::2], trace.blocks[1::2], strict=True))
        for (address, size), count in visits.items():
            code = list(decoder.disasm(bytes(self._cpu.mem_read(address, size)), address))
            assert sum(each.size for each in code) == size, f"cannot decode {self.name(address)}"
            total += count * sum(each.insn_name() in _DIVISIONS for each in code)
        return total

    def name(self, address):
        """An address of code, as function+offset."""
        index = bisect.bisect_right(self._functions, address | 1, key=lambda entry: entry[0])
        start, name = self._functions[index - 1]
        return f"{name}+{address - (start & ~1):#x}"
