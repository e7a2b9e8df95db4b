"""Another board of an emulated chip is only a board.toml."""

import re

import pytest

from gold448.errors import InputError
from gold448.firmware.shipped import BUILT
from gold448.sim.errors import MisuseError
from support.raw_host import RawHost, outcome

LIKE = "nucleo-f411re"


@pytest.fixture
def start(add_board):
    """Runs the Nucleo's image on a board that differs from it in the given keys."""

    def start(**changes):
        settings = (BUILT / f"{LIKE}.toml").read_text()
        for key, value in changes.items():
            settings, count = re.subn(rf"(?m)^{key} = .*", f"{key} = {value!r}", settings)
            assert count == 1
        add_board("mine", settings, LIKE)
        return RawHost("mine")

    return start


def test_it_answers(start):
    assert outcome(start().ask(store_key={"slot": 1, "type": 1, "secret": bytes(57)})) == "slot"


def test_the_stores_sectors_follow_from_its_address(start):
    host = start(store=[0x0806_0000, 0x2_0000])
    host.machine.cpu.mem_write(0x0804_0000, bytes(0x4_0000))
    with pytest.raises(MisuseError, match="erased flash sector 6, outside the key store"):
        host.ask(erase_store={})


def test_its_oscillator_feeds_the_pll(start):
    with pytest.raises(MisuseError, match=r"PLL's input at 6\.25 MHz"):
        start(oscillator_hz=25_000_000).ask(hello={})


def test_an_unknown_chip_is_refused_with_the_known_ones(start):
    with pytest.raises(InputError, match="no model of the mine's chip") as caught:
        start(chip="stm32f999")
    assert "stm32f411" in caught.value.hints[0]
