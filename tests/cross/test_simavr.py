"""simavr agrees with our AVR: on every instruction, on the Mega's image, and over its UART."""

import ctypes
import random
import subprocess
from pathlib import Path

import pytest

from cross.small_calls import (
    MAX_CYCLES,
    MESSAGE,
    PEER,
    PUBLIC,
    RESULTS,
    SEED,
    SHARED,
    SIGNATURE,
    Call,
    Outcome,
    differences,
)
from gold448.firmware.board import read_board
from gold448.firmware.shipped import firmware_path
from gold448.link import frames, messages
from gold448.sim.errors import CrashError
from gold448.sim.iss.avr.processor import Avr
from gold448.sim.loader import read_flash
from support import needs
from support.raw_host import RawHost

pytestmark = pytest.mark.slow

BOARD = read_board("arduino-mega2560")
GPIOR0, RAMPZ, SREG = 0x3E, 0x5B, 0x5F
OWN = slice(RAMPZ, SREG + 1)  # the processor's registers among the peripherals'
u64 = ctypes.c_uint64


class Simavr:
    def __init__(self, library):
        self._library = library
        library.power_up.restype = ctypes.POINTER(ctypes.c_uint8 * BOARD.ram.stop)

    def power_up(self, flash):
        data = self._library.power_up(bytes(flash), ctypes.c_size_t(len(flash)))
        self.memory = memoryview(data.contents).cast("B")

    def run_like(self, cpu, end, limit, ram=BOARD.ram):
        """Run from the state that `cpu` is in."""
        for part in slice(32), slice(GPIOR0, GPIOR0 + 1), OWN, slice(ram.start, ram.stop):
            self.memory[part] = cpu.memory[part]
        self._library.run(cpu.state.pc, end, u64(limit), results := (u64 * 3)())
        pc, cycles, instructions = results
        memory = bytes(self.memory[ram.start : ram.stop])
        return Outcome(pc, self.memory[:32].tolist(), memory, instructions, cycles)

    def ask(self, **fields):
        frame, room = frames.encode(messages.encode_request(**fields)), 1024
        reply = ctypes.create_string_buffer(room)
        sizes = map(ctypes.c_size_t, (len(frame), room))
        size = self._library.converse(frame, next(sizes), reply, next(sizes), u64(MAX_CYCLES))
        return [messages.decode_reply(payload) for payload in frames.Reader().feed(reply[:size])]


@pytest.fixture(scope="module")
def simavr(tmp_path_factory):
    needs.header("simavr/sim_avr.h")
    library, source = tmp_path_factory.mktemp("simavr") / "simavr.so", Path(__file__).parent
    command = [needs.program("cc"), "-O2", "-shared", "-fPIC", source / "simavr.c", "-lsimavr"]
    subprocess.run([*command, "-o", library], check=True)
    return Simavr(ctypes.CDLL(library))


class OnlyGpior0:
    """A register with no effects, which is the only one that both simulators treat alike."""

    def __init__(self, cpu):
        self._memory = cpu.memory

    def read(self, address, size):
        if address != GPIOR0:
            raise CrashError("a peripheral")
        return self._memory[address]

    def write(self, address, size, value):
        self.read(address, size)
        self._memory[address] = value


def test_every_opcode_gives_the_same_state_in_the_same_cycles(simavr):
    """The word after each is an address in RAM, or an instruction to skip, of one word or two."""
    rng, ram = random.Random(448), range(0x200, 0x500)
    edges = bytes([0x00, 0x01, 0x0F, 0x10, 0x7F, 0x80, 0xFF]) * 20 + bytes(range(256))
    ours, theirs = Avr(ram), Avr(ram)
    ours.peripherals = OnlyGpior0(ours)
    for word in range(0x10000):
        reaches_memory = word & 0xFC0F == 0x9000
        after = rng.choice(ram) if reaches_memory else rng.choice([0x0300, 0x940C, 0x9200])
        ours.flash[4 * word : 4 * word + 4] = (after << 16 | word).to_bytes(4, "little")
    simavr.power_up(ours.flash)
    ours.memory[ram.start : ram.stop] = rng.randbytes(len(ram))
    ran, wrong = set(), {}
    for word in [*range(0x10000), *range(0x9400, 0x9800), *range(0x9400, 0x9800)]:
        ours.registers[:] = bytes(rng.choices(edges, k=32))
        if word & 0xD000 == 0x8000 or word & 0xFC00 == 0x9000:  # through X, Y or Z
            ours.registers[27::2] = bytes([3, 3, 3])
        ours.memory[OWN] = bytes([rng.randrange(4), 1, 0x80, 3, rng.randrange(0x80)])
        ours.memory[0x381] &= 1  # a return address within the flash
        ours.state.pc = theirs.state.pc = 4 * word
        theirs.memory[: ram.stop], start = ours.memory[: ram.stop], ours.state.cycles
        try:
            ours.run(1)
        except CrashError:
            continue
        if word == 0x9588:  # SLEEP would end simavr's run
            continue
        ran.add(word)
        found = simavr.run_like(theirs, 2**32 - 1, 1, ram)
        found = found._replace(pc=found.pc % len(ours.flash))
        memory, cycles = bytes(ours.memory[ram.start : ram.stop]), ours.state.cycles - start
        expected = Outcome(ours.state.pc, ours.registers.tolist(), memory, 1, cycles)
        fields = differences(expected, found)
        if (ours.memory[OWN], ours.memory[GPIOR0]) != (simavr.memory[OWN], simavr.memory[GPIOR0]):
            fields.add("flags")
        if fields:
            wrong[f"{word:04x}"] = fields
    assert wrong == {}
    assert len(ran) > 59_000


@pytest.mark.parametrize("name", RESULTS)
def test_a_call_gives_the_same_state_in_the_same_cycles(simavr, name):
    call = Call(BOARD.name, name)
    simavr.power_up(call.cpu.flash)
    theirs = simavr.run_like(call.cpu, call.cpu.RETURN, MAX_CYCLES)
    assert differences(call.finish(), theirs) == set()


@pytest.mark.parametrize(
    ("misreading", "caught_by"),
    [(lambda adc: adc ^ 0x1000, "ram"), (lambda adc: 0xC000, "cycles")],
    ids=["ADC as ADD", "ADC as a jump to the next instruction"],
)
def test_a_simulator_that_misreads_one_instruction_is_caught(simavr, misreading, caught_by):
    call = Call(BOARD.name, "ed448_key_init")
    words = memoryview(bytearray(call.cpu.flash)).cast("H")
    start = call.chip.address("gold448_fe_add") // 2
    at = next(at for at in range(start, len(words)) if words[at] >> 10 == 0b000111)
    words[at] = misreading(words[at])
    simavr.power_up(words.cast("B"))
    theirs = simavr.run_like(call.cpu, call.cpu.RETURN, MAX_CYCLES)
    assert caught_by in differences(call.finish(), theirs)


def test_the_image_answers_through_simavr_s_uart_and_counts_with_its_timer(simavr):
    """simavr charges nothing for entering an interrupt, whose 5 cycles the firmware subtracts."""
    simavr.power_up(read_flash(firmware_path(BOARD.name), BOARD.flash, BOARD.cpu))
    host, content = RawHost(BOARD.name), {"message": MESSAGE}
    verify = {"public_key": PUBLIC, "signature": SIGNATURE, "content": content}
    for number, (request, field, expected) in enumerate(
        [
            ({"diagnose": {"routine": "ROUTINE_NOTHING"}}, "result", b""),
            ({"load_signer": {"secret": SEED}}, "public_key", PUBLIC),
            ({"sign": {"operation": 2, "content": content}}, "signature", SIGNATURE),
            ({"exchange": {"key": {"secret": SEED[:56]}, "peer": PEER}}, "shared_secret", SHARED),
            ({"verify": verify}, "verdict", 1),
        ],
        1,
    ):
        (theirs,) = simavr.ask(id=number, count_cycles=True, **request)
        ours = host.ask(id=number, count_cycles=True, **request)
        assert getattr(theirs, field) == getattr(ours, field) == expected
        overflows = ours.cycles // (0x10000 - 38)  # There, the handler takes the rest of a period.
        assert theirs.cycles == ours.cycles - 5 * overflows
