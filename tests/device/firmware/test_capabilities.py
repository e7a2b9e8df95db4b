"""Each board offers what its features give, and the list cannot outgrow its field."""

import pytest

import buildsys
from gold448.firmware.shipped import firmware_path
from gold448.link import messages
from support.patching import patched_tree
from support.raw_host import RawHost

EVERYWHERE = "X448 ED448_SIGN ED448_VERIFY ED448PH STRICT_VERIFY X25519 DIAGNOSTICS"
RICHEST = "fpga-small"  # Its image runs on the STM32F407 too, where it finds no core.
OFFERS = {
    "mps2-an505": (f"{EVERYWHERE} BAUD", 0),  # The sim has no counter for its processor.
    "nucleo-f411re": (f"{EVERYWHERE} CYCLES BAUD CLOCK KEY_STORE PIN TOUCH", 8),
    "stm32f407": (f"{EVERYWHERE} CYCLES BAUD CLOCK HARDENED KEY_STORE KEY_GENERATION PIN TOUCH", 8),
}


@pytest.mark.parametrize("board", OFFERS)
def test_what_a_board_offers(board):
    info = RawHost(board).ask(hello={}).info
    names = " ".join(messages.enum_name("Capability", each) for each in info.capabilities)
    assert (names, info.slots) == OFFERS[board]
    assert (info.board, info.max_chunk) == (board, 1024)


def firmware_with_room_for(count, folder):
    pattern, room = r"(Info\.capabilities +max_count:)\d+", rf"\g<1>{count}"
    root = patched_tree(folder, "../proto/gold448.options", pattern, room)
    return buildsys.firmware(RICHEST, variant=buildsys.Variant(root=root))


@pytest.mark.slow
def test_a_list_that_could_overflow_does_not_compile(tmp_path):
    everything = list(RawHost(elf=firmware_path(RICHEST)).ask(hello={}).info.capabilities)
    just_enough = firmware_with_room_for(len(everything), tmp_path / "enough")
    assert list(RawHost(elf=just_enough).ask(hello={}).info.capabilities) == everything
    with pytest.raises(buildsys.BuildError, match=r"raise max_count of Info\.capabilities"):
        firmware_with_room_for(len(everything) - 1, tmp_path / "short")
