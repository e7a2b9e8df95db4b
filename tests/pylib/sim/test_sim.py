import contextlib
import subprocess
import sys

import pytest

from gold448.algorithms import X448
from gold448.conformance import runner
from gold448.device.conversation import Conversation
from gold448.errors import DeviceError, InputError
from gold448.firmware.shipped import firmware_path
from gold448.link import channel
from support.boards import ALONE, CORTEX_M
from support.campaigns import sampled
from support.patched_elf import patched_elf


def patched(path, symbol, code):
    """The sim, on the shipped image with the start of one function replaced."""
    return f"sim:elf={patched_elf(path, {symbol: code})}"


def test_results_come_from_the_image(tmp_path):
    spec = patched(tmp_path / "a b&c%20#.elf", "gold448_x448_public", b"\x70\x47")  # bx lr
    with contextlib.closing(Conversation.open(f"{spec},board=stm32f407")) as device:
        assert device.spec.is_sim
        assert device.exchanger(X448, bytes(56)).public() == bytes(56)


@pytest.mark.parametrize(
    ("code", "text"),
    [(b"\x00\xde", "keeps failing: it crashed"), (b"\xfe\xe7", "keeps failing: it hung")],
)
def test_firmware_that_crashes_or_hangs(tmp_path, monkeypatch, code, text):
    device = Conversation.open(patched(tmp_path / "bad.elf", "gold448_x448_public", code))
    monkeypatch.setattr(channel, "WORK_SECONDS", 0.01)
    monkeypatch.setattr(channel, "HELLO_SECONDS", 0.01)
    with contextlib.closing(device), pytest.raises(DeviceError, match=text):
        device.exchanger(X448, bytes(56)).public()


def test_bad_images_and_boards(tmp_path):
    image = firmware_path().read_bytes()
    (tmp_path / "text").write_text("not an image")
    (tmp_path / "cut").write_bytes(image[:60])
    (tmp_path / "x86").write_bytes(image[:18] + b"\x03\x00" + image[20:])
    for options, text in [
        ("board=toaster", "toaster"),
        (f"elf={tmp_path}/absent", "cannot read"),
        (f"elf={tmp_path}/text", "not a valid ELF"),
        (f"elf={tmp_path}/cut", "not a valid ELF"),
        (f"elf={tmp_path}/x86", "32-bit Arm"),
    ]:
        with pytest.raises(InputError, match=text):
            Conversation.open(f"sim:{options}")


@pytest.mark.slow
@pytest.mark.parametrize("board", ALONE)
def test_each_board_conforms(board):
    """On QEMU, each Cortex-M image has every suite. Here it has those that try the sim's chip."""
    suites = ["rfc", "hardened", "protocol", "timing"] if board in CORTEX_M else ()
    with contextlib.closing(Conversation.open(f"sim:board={board}")) as device:
        assert device.info.board == board
        assert ("cycles" in device.info.capabilities) == (board != "mps2-an505")
        report = runner.run(device, runner.Plan(1, "quick", suites))
    assert report.ok, report


@pytest.mark.slow
@pytest.mark.parametrize("board", sampled(CORTEX_M, "stm32f407"))
def test_the_default_level_passes(board):
    with contextlib.closing(Conversation.open(f"sim:board={board}")) as device:
        report = runner.run(device, runner.Plan(1, "default"))
    assert report.ok, report


def test_unicorn_is_loaded_only_for_a_sim():
    script = "import sys, gold448.backends.device; sys.exit('unicorn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
