"""The AVR's and the MSP430's cycle count, tick, serial queue and start-up."""

import pytest

import buildsys
from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path, settings
from support.boards import NARROW
from support.patching import patched_tree
from support.raw_host import RawHost, outcome
from support.small_chips import Chip

PERIOD = 2**16  # of the timer
SECRET = bytes(range(100, 157))


@pytest.fixture(params=NARROW)
def board(request):
    return request.param


def patched(board, folder, path, right, wrong):
    root = patched_tree(folder, f"boards/{path}", right, wrong)
    return buildsys.firmware(board, buildsys.Variant(root=root))


def cycles(host, routine, **operands):
    return host.ask(
        diagnose={"routine": f"ROUTINE_{routine}", **operands}, count_cycles=True
    ).cycles


@pytest.mark.slow
def test_a_count_across_overflows_is_the_functions_own_plus_a_constant(board):
    processor = buildsys.board.load(board).processor.name
    chip = Chip(buildsys.small_library(processor, only=["gold448_fe_sqr", "gold448_fe_invert"]))
    host, element = RawHost(board), SECRET[:56]
    place = chip.put(element)
    short, long = (
        chip.call(f"gold448_fe_{name}", place, place).cycles for name in ("sqr", "invert")
    )
    assert short < PERIOD < long / 4
    overhead = cycles(host, "FIELD_SQR", a=element) - short
    assert cycles(host, "FIELD_INVERT", a=element) - long == overhead
    assert 0 < overhead < 60


def miscounts(board, elf):
    """The errors of counts that end around an overflow. The test adds time in mid-count."""
    host = RawHost(board, elf)
    machine, state = host.machine, host.machine.cpu.state
    base, errors = cycles(host, "NOTHING"), set()
    unset, routine = state.breakpoint, Elf(elf, None).find("nothing").address
    for pause in range(PERIOD - base - 10, PERIOD + 10):
        request = host.frame(diagnose={"routine": "ROUTINE_NOTHING"}, count_cycles=True)
        machine.wire.to_board.extend(request)
        state.breakpoint = routine
        assert machine.run(1_000_000)
        state.breakpoint = unset
        state.cycles += pause
        errors.add(host.raw(b"")[0].cycles - base - pause)
    return errors


@pytest.mark.slow
def test_it_is_exact_wherever_the_last_overflow_falls(board):
    assert miscounts(board, firmware_path(board)) == {0}


@pytest.mark.slow
def test_an_overflow_that_is_missed_is_caught(tmp_path):
    board = "msp430f1611"
    elf = patched(board, tmp_path, "narrow/cycles/count.c", r"\+= 0x10000", "+= 0")
    assert miscounts(board, elf) == {0, -PERIOD}


def test_the_tick_times_out_after_ten_seconds(board):
    host = RawHost(board)
    host.ask(load_signer={"secret": SECRET}, count_cycles=True)  # which pauses the tick
    host.machine.idle(9.8)
    assert host.holds(SECRET)
    host.machine.idle(0.3)
    assert not host.holds(SECRET)


def replies_at_full_speed(board, elf):
    """A host that starts each long frame just as the last reply ends."""
    host, chunk = RawHost(board, elf), settings(board)["chunk"]
    host.machine.wire.baudrate = 115200
    content = {"context": b"c" * 255, "message": b"m" * chunk}
    frames = [host.frame(sign={"operation": 1, "content": content}) for _ in range(2)]
    frames.insert(1, b"\0" + b"\xff" * (chunk + 600) + b"\0")  # Its wipe comes in mid-frame.
    wire = host.machine.wire
    for count, frame in enumerate(frames, 1):
        wire.to_board.extend(frame)
        while host.machine.busy and wire.to_host.count(0) < 2 * count:
            host.machine.run(50_000 if len(wire.to_board) > 80 else 500)
    return [outcome(reply) for reply in host.raw(b"")]


@pytest.mark.slow
def test_the_receiver_keeps_up_with_the_line(board):
    outcomes = replies_at_full_speed(board, firmware_path(board))
    assert outcomes == ["STATE", "DAMAGED_FRAME", "STATE"]


@pytest.mark.slow
def test_a_short_queue_would_not(tmp_path):
    board = "arduino-mega2560"
    elf = patched(board, tmp_path, f"avr/{board}/chip.h", r"CHIP_QUEUE \d+", "CHIP_QUEUE 4")
    assert replies_at_full_speed(board, elf) != ["STATE", "DAMAGED_FRAME", "STATE"]


def test_a_frame_that_arrives_during_the_work_is_refused_once_and_then_retried(board):
    host = RawHost(board)
    host.machine.wire.baudrate = 115200
    slow = host.frame(diagnose={"routine": "ROUTINE_FIELD_INVERT", "a": SECRET[:56]})
    long = host.frame(sign={"content": {"context": b"c" * 200}})
    assert [outcome(reply) for reply in host.raw(slow + long)] == ["result", "DAMAGED_FRAME"]
    assert [outcome(reply) for reply in host.raw(long)] == ["STATE"]


def test_start_up_clears_what_a_reset_left_in_ram(board):
    host = RawHost(board)
    ram = host.machine.board.ram
    host.machine.cpu.memory[ram.start : ram.stop] = (SECRET * len(ram))[: len(ram)]
    assert host.raw(b"") == []
    assert not host.holds(SECRET)
    assert host.tell(hello={}) == "info"
