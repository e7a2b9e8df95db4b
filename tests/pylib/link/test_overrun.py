"""The host and the firmware on a line where bytes take time, and a busy receiver loses them."""

import contextlib
import hashlib

import pytest
import unicorn

from gold448.device.conversation import Conversation
from gold448.device.diagnostics import representation
from gold448.device.spec import open_port, parse
from gold448.errors import DeviceError
from gold448.link import channel, frames
from gold448.sim.unicorn.chips.stm32f4.usart import Usart
from support.raw_host import RawHost, outcome

MHZ, USUAL = 1_000_000, 115200
F407, FAST, COMPACT = "board=stm32f407", "profile=fast", "profile=compact"
F411, AN505 = "board=nucleo-f411re", "board=mps2-an505"
# The image, its clock in MHz, and the rate. Each clock comes with the fastest rate that it gives.
SETTINGS = [
    (F407, 168, USUAL),
    (F407, 168, 921600),
    (F407, 168, 2_625_000),
    (F407, 24, USUAL),
    (F407, 24, 1_500_000),
    (FAST, 168, 2_625_000),
    (FAST, 24, 1_500_000),
    (COMPACT, 168, 2_625_000),
    (COMPACT, 24, USUAL),
    (COMPACT, 24, 1_500_000),
    (F411, 100, 460800),
    (F411, 100, 3_125_000),
    (F411, 24, USUAL),
    (AN505, 20, USUAL),
    (AN505, 20, 1_250_000),
]


class Link:
    """A host and the sim. `spoil` has the functions that change the host's next writes."""

    def __init__(self, port, mhz, baud, exact):
        self.port, self.wire, self.spoil, self.writes = port, port.machine.wire, [], 0
        self._write, port.write = port.write, self.write
        self.device = Conversation(port, parse("line"))
        if mhz * MHZ != self.device.info.clock_hz:
            self.device.set_clock(mhz * MHZ)
        self.channel = self.device.channel
        if baud != USUAL:
            self.channel.speed_up(baud)
        port.machine.counts_every_cycle = exact
        self.writes = 0

    def write(self, data):
        self.writes += 1
        return self._write(self.spoil.pop(0)(data) if self.spoil else data)

    def stray(self, data=b"\xff"):
        self._write(data)
        while self.port.machine.busy:
            self.port.machine.step()


@pytest.fixture
def connect(monkeypatch, sim_clock):
    # The id's bytes are not zero, so each frame has one layout.
    monkeypatch.setattr(channel.secrets, "randbelow", lambda _: 0x1111_1111)
    with contextlib.ExitStack() as ports:

        def connect(options, mhz, baud, *, exact=True):
            port = ports.enter_context(contextlib.closing(open_port(parse(f"sim:{options}"))))
            return Link(port, mhz, baud, exact)

        yield connect


@pytest.mark.parametrize(("options", "mhz", "baud"), SETTINGS)
def test_a_clean_line_loses_nothing_and_a_stray_byte_costs_one_attempt(connect, options, mhz, baud):
    link = connect(options, mhz, baud)
    with pytest.raises(channel.RefusedError, match="no such operation"):
        link.channel.call("done", chunk={"data": bytes(range(256))})
    assert (link.writes, link.wire.lost) == (1, 0)
    link.stray()
    link.channel.hello()
    assert (link.writes, link.port.baudrate) == (3, baud)
    assert link.wire.lost > 0


def test_the_ordinary_sim_overruns_too(connect):
    link = connect(F407, 168, 921600, exact=False)
    link.stray()
    link.channel.hello()
    assert (link.writes, link.port.baudrate) == (2, 921600)
    assert link.wire.lost > 0


def test_firmware_that_does_not_see_overruns_is_caught(connect, monkeypatch):
    monkeypatch.setattr(Usart, "_ORE", 0)
    slow, fast = connect(F407, 24, USUAL), connect(F407, 168, 2_625_000, exact=False)
    slow.stray()
    with pytest.raises(DeviceError, match="no valid reply"):
        slow.channel.hello()
    fast.stray()
    fast.channel.hello()
    assert fast.port.baudrate == USUAL


@pytest.mark.parametrize("options", [F407, AN505])
def test_bytes_at_the_wrong_rate_cost_one_attempt(connect, options):
    link = connect(options, 24 if options == F407 else 20, USUAL)
    link.port.baudrate = 9600
    link.stray(b"AT\r\0")
    link.port.baudrate = USUAL
    link.channel.hello()
    assert link.writes == 2


DAMAGE = {
    "flipped": lambda byte: bytes([byte ^ 0x40]),
    "zeroed": lambda byte: b"\0",
    "dropped": lambda byte: b"",
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("at", [0, 1, 8, -2, -1])
def test_one_damaged_byte_does_not_cost_the_fast_rate(connect, damage, at):
    def spoil(frame):
        index = at % len(frame)
        return frame[:index] + DAMAGE[damage](frame[index]) + frame[index + 1 :]

    link = connect(F407, 168, 921600, exact=False)
    link.spoil.append(spoil)
    assert representation(link.device) == representation(link.device)
    assert link.port.baudrate == 921600


@pytest.mark.parametrize("board", ["stm32f407", "nucleo-f411re"])
def test_a_host_may_send_the_moment_that_a_reply_ends(board):
    host = RawHost(board)
    wire, send = host.machine.wire, host.machine.wire.send
    wire.baudrate = USUAL
    host.raw(b"")
    host.machine.counts_every_cycle = True
    rates = 921600, USUAL, 1_500_000
    requests = [{"set_clock_hz": 24 * MHZ}, *({"set_baud": baud} for baud in rates), {"hello": {}}]
    pending, reader = list(requests), frames.Reader()

    def on_byte(byte, baud):
        send(byte, baud)
        if reader.feed(bytes([byte])):
            wire.baudrate = pending.pop(0).get("set_baud", wire.baudrate)
            wire.to_board.extend(host.frame(**pending[0]) if pending else b"")

    wire.send = on_byte
    replies = host.raw(host.frame(**requests[0]))
    assert [outcome(reply) for reply in replies] == ["done"] * 4 + ["info"]
    assert wire.lost == 0


@pytest.mark.parametrize("board", ["stm32f407", "mps2-an505"])
def test_the_path_through_an_overrun_is_the_same_for_every_secret(board):
    def path(secret):
        host, blocks = RawHost(board), []
        host.machine.wire.baudrate = USUAL
        host.raw(b"")
        host.machine.counts_every_cycle = True  # Other slices would cut blocks in two.
        host.machine.cpu.hook_add(unicorn.UC_HOOK_BLOCK, lambda _, at, *rest: blocks.append(at))
        frame = host.frame(load_signer={"secret": secret})  # too short, so no arithmetic runs
        assert {outcome(reply) for reply in host.raw(b"\xff" + frame)} == {"DAMAGED_FRAME"}
        assert host.machine.wire.lost > 0
        assert outcome(*host.raw(frame)) == "LENGTH"
        return blocks

    secrets = bytes(56), b"\xff" * 56, hashlib.shake_256(b"secret").digest(56)
    assert path(secrets[0]) == path(secrets[1]) == path(secrets[2])
