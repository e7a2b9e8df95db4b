"""The option button=: the finger on the emulated board's user button."""

import contextlib

import pytest

from gold448.device.spec import open_port, parse
from gold448.errors import InputError
from support.boards import STM32
from support.pin_host import TICK, USES, PinHost
from support.store_format import TOUCH, Key, Store

STORE = Store({2: Key(bytes(32), flags=TOUCH)})
AGREE, AGREED = USES[2]


@pytest.mark.parametrize("board", STM32)
@pytest.mark.parametrize("option", ["", ",button=none", ",button=held", ",button=press"])
def test_only_a_pressing_finger_presses_and_it_goes_on_after_a_reset(board, option):
    host, answers = PinHost(board), []
    with contextlib.closing(open_port(parse(f"sim:board={board}{option}"))) as port:
        host.machine = port.machine
        host.machine.flash.restore(STORE.flash())
        for reset in False, False, True:
            if reset:
                host.reset()
            assert host.tell(**AGREE) == "TOUCH_NEEDED"
            host.machine.idle(10 * TICK)
            answers.append(host.tell(**AGREE))
    assert answers == [AGREED if "press" in option else "TOUCH_NEEDED"] * 3


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("button=tap", "cannot do that to its button"),
        ("button=", "button"),
        ("board=mps2-an505,button=press", "mps2-an505 has no user button"),
        ("board=msp430f1611,button=none", "msp430f1611 has no user button"),
    ],
)
def test_an_option_that_cannot_take_effect(options, complaint):
    with pytest.raises(InputError, match=complaint):
        open_port(parse(f"sim:{options}"))
