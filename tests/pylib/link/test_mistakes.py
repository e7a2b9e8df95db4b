"""Each mistake of someone who writes a device is named, and only noise is blamed on the wiring."""

import itertools
import random
import warnings
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gold448.device.conversation import Conversation
from gold448.device.spec import parse
from gold448.errors import DeviceError
from gold448.link import channel, frames
from gold448.link.checks import Asked
from gold448.link.evidence import Evidence
from gold448.link.failures import Endpoint, Kind, no_answer
from support.scripted import INFO, Port, crc, imposter, reply, request_in, stuffed

pytestmark = pytest.mark.usefixtures("short_waits")

BOARD, SOCKET, SIM = "/dev/fake", "socket://localhost:1", "sim:elf=mine.elf"
NAMED = INFO | {"board": "my\nboard", "build": "a build with a long and printable name " * 2}
DAMAGED = reply(error=1)
ONES = 0xFFFF_FFFF
LOG = b"\x1b[32mI (312) boot: ESP-IDF\x1b[0m\r\n"


def mpeg2(data):
    value = ONES
    for byte in data:
        value ^= byte << 24
        for _ in range(8):
            value = (value << 1 ^ 0x04C11DB7 * (value >> 31)) & ONES
    return value


def with_checksum(function, size=4, order="little"):
    return lambda good, _: stuffed(good + (function(good) % 256**size).to_bytes(size, order))


def under_id(function):
    return lambda _, number: frames.encode(reply(id=function(number), info=NAMED))


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


# What a device makes of the right message and the request's id, and the words that name that.
MISTAKES = {
    "big-endian CRC": (with_checksum(zlib.crc32, order="big"), "CRC is in the wrong byte order"),
    "and so it refuses": (lambda *_: stuffed(DAMAGED + crc(DAMAGED, "big")), "wrong byte order"),
    "no final XOR": (with_checksum(lambda good: zlib.crc32(good) ^ ONES), "final XOR"),
    "nor the order": (with_checksum(lambda good: zlib.crc32(good) ^ ONES, 4, "big"), "final XOR"),
    "CRC from zero": (with_checksum(lambda good: zlib.crc32(good, ONES)), "initial value"),
    "MPEG-2": (with_checksum(mpeg2), "not reflected"),
    "BZIP2": (with_checksum(lambda good: mpeg2(good) ^ ONES, 4, "big"), "not reflected"),
    "Adler-32": (with_checksum(zlib.adler32), "CRC does not match"),
    "refuses, with Adler-32": (lambda *_: with_checksum(zlib.adler32)(DAMAGED, 0), "not match"),
    "16 bits": (with_checksum(zlib.crc32, 2), "shorter than a CRC-32"),
    "no CRC": (lambda good, _: stuffed(good), "has no CRC"),
    "no COBS": (lambda good, _: b"\0" + good + crc(good) + b"\0", "not COBS-encoded"),
    "no framing": (lambda good, _: good, "not COBS-encoded"),
    "short frame": (lambda good, _: frames.encode(good)[:-20] + b"\0", "not valid COBS"),
    "CRC outside": (lambda good, _: stuffed(good)[:-1] + b"\xc1\xc2\xc3\xc4\0", "not valid COBS"),
    "no zeros": (lambda good, _: frames.encode(good)[1:-1], "no closing zero"),
    "a line": (lambda good, _: frames.encode(good)[:-1] + b"\n", "no closing zero"),
    "cut short": (lambda good, _: frames.encode(good)[:64], "no closing zero"),
    "log first": (lambda good, _: LOG + frames.encode(good)[1:], "no opening zero"),
    "cooked": (lambda good, _: frames.encode(good).replace(b"\n", b"\r\n"), "0x0D 0x0A"),
    "delimited": (lambda good, _: frames.encode(varint(len(good)) + good), "a length comes"),
    "two-byte length": (lambda good, _: frames.encode(len(good).to_bytes(2) + good), "a length"),
    "bare Info": (lambda *_: frames.encode(reply(info=INFO)[2:]), "not a Reply"),
    "JSON": (lambda *_: frames.encode(b'{"board": "mine"}'), "not a Reply"),
    "no id": (under_id(lambda _: None), "has no id"),
    "id 0": (under_id(lambda _: 0), "has no id"),
    "swapped id": (under_id(lambda n: int.from_bytes(n.to_bytes(4, "little"))), "id is in the"),
    "varint id": (lambda good, n: frames.encode(b"\x08" + varint(n) + good[5:]), "is a varint"),
    "its own id": (under_id(lambda n: n + 1), "id is not the request's"),
    "refuses all": (lambda *_: frames.encode(DAMAGED), "DAMAGED_FRAME to every attempt"),
    "console": (lambda *_: b"unknown command\r\nuart:~$ ", "sends text"),
}


def making(mistake):
    def far_end(frame):
        number = request_in(frame).id
        return MISTAKES[mistake][0](reply(id=number, info=NAMED), number)

    return far_end


@pytest.fixture(autouse=True)
def first_id(monkeypatch):
    def choose(number):
        monkeypatch.setattr(channel.secrets, "randbelow", lambda _: number - 1)

    choose(0x1234_5678)
    return choose


def failure(far_end, spec=BOARD):
    with pytest.raises(DeviceError) as caught:
        Conversation(Port(far_end), parse(spec)).channel.call("done", describe_store={})
    return str(caught.value), caught.value.hints


def test_the_unreflected_crc_is_the_catalogued_one():
    assert mpeg2(b"123456789") == 0x0376E6E7


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named(mistake, first_id):
    # A zero in the id moves COBS's codes into it.
    for spec, number in (BOARD, 0x1234_5678), (SOCKET, 0x9900_AB00), (SIM, 0x00FE_0A0D):
        first_id(number)
        message, hints = failure(making(mistake), spec)
        assert message.startswith(f"{spec} gives no valid reply: ")
        assert MISTAKES[mistake][1] in message
        assert len(hints) == 2 and hints[0] and "--trace" in hints[1]
        assert "wir" not in hints[0]


@pytest.mark.parametrize("before", [LOG, b"\xf8\0\x80\xfe\0", frames.encode(reply(id=7, done={}))])
@pytest.mark.parametrize("mistake", ["big-endian CRC", "Adler-32", "no id"])
def test_a_boot_or_a_stale_reply_does_not_hide_a_mistake(mistake, before):
    calls = itertools.count()
    message, _ = failure(lambda frame: before if next(calls) < 6 else making(mistake)(frame))
    assert MISTAKES[mistake][1] in message


def test_a_stale_reply_is_not_a_wrong_id():
    stale = [frames.encode(reply(id=7, done={})) * 3]
    message, hints = failure(lambda _: stale.pop() if stale else b"")
    assert message.endswith("does not answer")
    assert "powered" in hints[0] and "another program" in hints[1]


@pytest.mark.parametrize("seed", range(20))
def test_a_line_that_damages_replies_is_not_the_firmware_s_mistake(seed):
    rng = random.Random(seed)

    def far_end(frame):
        answer = bytearray(imposter(NAMED)(frame))
        at = rng.randrange(1, len(answer) - 1)
        answer[at : at + 1] = rng.choice([b"", bytes([answer[at] ^ 1 << rng.randrange(8)])])
        return bytes(answer)

    message, hints = failure(far_end)
    assert "damaged or in pieces" in message
    assert "wiring" in hints[0] and "another program" in hints[1]


@pytest.mark.parametrize(
    "noise", [lambda _: b"\xf8\x80\0\xfe\x80\0", lambda _: bytes(9), random.Random(1).randbytes]
)
@pytest.mark.parametrize(
    ("spec", "lead"), [(BOARD, f"{Port.baudrate} baud"), (SOCKET, "its server"), (SIM, "the image")]
)
def test_noise_suggests_what_fits_the_link(noise, spec, lead):
    message, hints = failure(lambda _: noise(40), spec)
    assert "sends noise" in message and lead in hints[0]
    assert ("wiring" in str(hints)) == (spec == BOARD)


def test_a_device_that_took_the_hello_has_the_right_crc():
    def far_end(frame):
        return imposter()(frame) if request_in(frame).HasField("hello") else frames.encode(DAMAGED)

    message, hints = failure(far_end)
    assert "DAMAGED_FRAME" in message
    assert "max_chunk" in hints[0] and "CRC" not in hints[0]


def test_a_reply_without_its_empty_body():
    message, hints = failure(imposter())
    assert "nothing instead of done" in message and "even an empty done" in hints[0]


def test_a_missing_closing_zero_that_the_next_reply_supplies_is_a_warning():
    with pytest.warns(RuntimeWarning, match="after a retry.*no closing zero") as caught:
        device = Conversation(Port(lambda frame: imposter(done={})(frame)[:-1]), parse(BOARD))
        for _ in range(3):
            device.channel.call("done", describe_store={})
    assert len(caught) == 1


def test_one_lost_zero_is_only_noise():
    ends = itertools.chain([-1], itertools.repeat(None))
    with warnings.catch_warnings(action="error"):
        device = Conversation(Port(lambda frame: imposter()(frame)[: next(ends)]), parse(BOARD))
        assert device.channel.hello().max_chunk == INFO["max_chunk"]


@given(st.lists(st.binary() | st.binary().map(frames.encode) | st.binary().map(stuffed)))
def test_any_bytes_lead_to_a_next_step(attempts):
    evidence = Evidence(Asked(1, b"request"))
    for data in attempts:
        evidence.hear(data)
        evidence.end_attempt()
    for kind, answered in itertools.product(Kind, (False, True)):
        hints = no_answer(Endpoint("board", kind), 9600, evidence.flaw(), answered).hints
        assert hints and all(hints)
