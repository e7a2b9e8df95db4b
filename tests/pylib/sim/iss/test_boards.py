"""The shipped images behind the sim's port, and Chip's calls."""

import queue
import subprocess
import sys
import threading

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

import buildsys
import gold448
from gold448.device import spec
from gold448.errors import InputError
from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from gold448.sim.errors import CrashError
from gold448.sim.serve import serve
from support.raw_host import RawHost
from support.small_chips import BOARDS, Chip

each_board = pytest.mark.parametrize("board", BOARDS.values())
SEED = bytes(range(100, 157))


@each_board
def test_idle_time_runs_the_firmware_s_timeout_and_closing_wipes(board):
    host = RawHost(board)
    timeout = host.ask(hello={}).info.idle_timeout_ms / 1000
    for seconds, kept in (timeout - 0.2, True), (timeout + 0.2, False):
        host.ask(load_signer={"secret": SEED})
        host.machine.idle(seconds)
        assert host.holds(SEED) == kept
    host.ask(load_signer={"secret": SEED})
    host.machine.close()
    assert not host.holds(SEED)


@each_board
def test_a_request_loses_no_byte_at_the_line_s_rate(board):
    host = RawHost(board)
    host.machine.wire.baudrate = 115200
    assert host.tell(ed448_public={"secret": SEED}) == "public_key"
    assert host.machine.wire.lost == 0


@each_board
def test_a_crash_is_raised_by_every_later_step(board):
    machine = RawHost(board).machine
    at = Elf(firmware_path(board), None).find("board_scrub").address
    machine.cpu.flash[at : at + 2] = b"\x01\x00"
    for _ in range(2):
        assert machine.busy
        with pytest.raises(CrashError, match=f"crashed at {at:#x}"):
            machine.step()


@each_board
@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("store=keys.flash", "no key store"),
        ("profile=compact", "compact"),
        (f"elf={firmware_path()}", "is not built for (AVR|MSP430)"),
    ],
    ids=["store", "profile", "elf"],
)
def test_an_option_that_cannot_take_effect_is_refused(board, option, complaint):
    with pytest.raises(InputError, match=complaint):
        gold448.connect(f"sim:board={board},{option}")


@pytest.mark.slow
@each_board
def test_a_served_board_signs_a_streamed_message(board):
    names, stop, message = queue.Queue(), threading.Event(), bytes(range(256)) * 12
    port = spec.open_port(spec.parse(f"sim:board={board}"))
    server = threading.Thread(target=serve, args=(port, 0, names.put, stop.is_set))
    server.start()
    try:
        with gold448.connect(names.get(timeout=10)) as device:
            key = gold448.ed448.Ed448PrivateKey.from_private_bytes(SEED, backend=device)
            signature = key.sign(message)
    finally:
        stop.set()
        server.join()
    assert signature == Ed448PrivateKey.from_private_bytes(SEED).sign(message)


@pytest.mark.slow
def test_these_boards_load_no_unicorn_and_the_others_no_iss():
    script = "import gold448, sys; gold448.connect(sys.argv[1]).close(); print(*sys.modules)"
    for device, absent in ("sim:board=msp430f1611", "unicorn"), ("sim", "gold448.sim.iss"):
        modules = subprocess.check_output([sys.executable, "-c", script, device], text=True).split()
        assert "gold448.sim.engine" in modules
        assert absent not in modules


@each_board
def test_a_profile_adds_up_and_watching_changes_no_count(board):
    chip = Chip(firmware_path(board))
    element = chip.put(bytes(range(56)))
    plain = chip.call("gold448_fe_mul", *[element] * 3)
    watched = chip.call("gold448_fe_mul", *[element] * 3, trace=True, profile=True)
    assert plain[1:4] == watched[1:4]
    assert watched.profile.total() == plain.cycles > watched.profile["gold448_fe_mul"] > 0


BREACHES = {
    "avr": {"r17": "inc r17", "r1": "inc r1"},
    "msp430": {"r10": "inc r10", "sp": "pop r12\n push r12\n push r12"},
}


@pytest.mark.slow
@pytest.mark.parametrize("processor", BREACHES)
def test_a_breach_of_the_calling_convention_is_caught(processor, tmp_path):
    template = ".global keeps_no_{0}\nkeeps_no_{0}: {1}\n ret\n.size keeps_no_{0}, 2\n"
    source = tmp_path / "breaches.S"
    source.write_text("".join(template.format(*each) for each in BREACHES[processor].items()))
    chip = Chip(buildsys.small_library(processor, extra=[source]))
    for register in BREACHES[processor]:
        with pytest.raises(CrashError, match=f"did not keep {register}$"):
            chip.call(f"keeps_no_{register}")
