"""What a signal's handler raises reaches the caller, even from inside Unicorn's callbacks."""

import contextlib
import itertools
import signal
import threading

import pytest
import unicorn

from gold448.backends.native import NATIVE
from gold448.device.conversation import Conversation
from gold448.device.spec import open_port, parse
from gold448.firmware.shipped import firmware_path
from gold448.sim.unicorn.meter import Meter
from support.raw_host import RawHost

SEED = bytes(range(57))
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGUSR1]


class Stop(BaseException):
    pass


def stop(number, _frame):
    raise Stop(number)


@pytest.fixture(autouse=True)
def handlers():
    before = {number: signal.signal(number, stop) for number in SIGNALS}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


def signal_in_block(cpu, block, *numbers):
    """Send signals from a callback, and return a counter of the blocks that run.

    A real signal's handler mostly runs as the callback is entered, where Unicorn cannot catch
    what it raises and Python drops it. The `suppress` stands for that.
    """
    blocks = itertools.count()

    def on_block(*_):
        if next(blocks) == block:
            for number in numbers:
                with contextlib.suppress(Stop):
                    signal.raise_signal(number)

    cpu.hook_add(unicorn.UC_HOOK_BLOCK, on_block)
    cpu.ctl_flush_tb()
    return blocks


@pytest.mark.parametrize(("number", "block"), list(zip(SIGNALS, [0, 200, 3000, 9000], strict=True)))
def test_a_signature_is_interrupted_and_the_connection_goes_on(number, block):
    port = open_port(parse("sim"))
    with contextlib.closing(Conversation(port, parse("sim"))) as device:
        signal_in_block(port.machine.cpu, block, number)
        with pytest.raises(Stop, match=str(int(number))):
            device.signer(SEED).sign(b"abc")
        assert device.signer(SEED).sign(b"abc") == NATIVE.signer(SEED).sign(b"abc")
    assert signal.getsignal(number) is stop


def test_an_alarms_timeout_is_not_taken_for_a_lost_link():
    def time_out(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, time_out)
    port = open_port(parse("sim"))
    with contextlib.closing(Conversation(port, parse("sim"))) as device:
        signal_in_block(port.machine.cpu, 200, signal.SIGALRM)
        with pytest.raises(TimeoutError):
            device.signer(SEED).sign(b"abc")


def test_an_idle_board_is_interrupted():
    host = RawHost()
    host.raw(b"")
    signal_in_block(host.machine.cpu, 10, signal.SIGTERM)
    with pytest.raises(Stop):
        host.machine.idle(1)
    assert host.tell(hello={}) == "info"


def test_a_handler_that_raises_does_not_cost_another_its_signal():
    host, seen = RawHost(), []
    signal.signal(signal.SIGUSR1, lambda number, _frame: seen.append(number))
    signal_in_block(host.machine.cpu, 10, signal.SIGTERM, signal.SIGUSR1)
    with pytest.raises(Stop):
        host.machine.step()
    assert seen == [signal.SIGUSR1]


def test_a_signal_that_another_thread_receives():
    def from_another_thread(*_):
        thread = threading.Thread(target=signal.raise_signal, args=[signal.SIGTERM])
        with contextlib.suppress(Stop):
            thread.start()
            thread.join()

    machine = RawHost().machine
    start = int.from_bytes(machine.cpu.mem_read(machine.board.flash.start + 4, 4), "little") & ~1
    machine.cpu.hook_add(unicorn.UC_HOOK_BLOCK, from_another_thread, None, start, start)
    with pytest.raises(Stop):
        machine.step()


def test_the_meter_is_interrupted_early_and_counts_right_afterwards():
    meter, arguments = Meter(firmware_path()), ("gold448_x448_public", bytes(56), SEED[:56])
    expected = meter.call(*arguments)
    blocks = signal_in_block(meter._cpu, 10, signal.SIGALRM)
    with pytest.raises(Stop):
        meter.call(*arguments)
    interrupted = next(blocks)
    assert meter.call(*arguments) == expected
    assert interrupted < next(blocks) - interrupted - 100
