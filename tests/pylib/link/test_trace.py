"""The log of frames: what it shows, and what it must not."""

import contextlib
import itertools
import logging
import random
import re

import pytest

from gold448.algorithms import X448
from gold448.bench.conditions import flash_timing
from gold448.device.conversation import Conversation
from gold448.device.spec import parse
from gold448.errors import DeviceError
from gold448.link import frames, messages, redaction
from support.leaks import shows
from support.scripted import INFO, Port, crc, imposter, reply, request_in, stuffed

pytestmark = pytest.mark.usefixtures("short_waits")

SECRET = bytes(random.Random(1).choices(range(1, 256), k=56))
MESSAGES = messages.message_class("Request").DESCRIPTOR.file.message_types_by_name


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.DEBUG, "gold448.link")
    return caplog


def connect(far_end):
    return Conversation(Port(far_end), parse("/dev/fake"))


def lines(log):
    """Without the time and the ids."""
    return [re.sub(r"^ *\d+\.\d{3} |id=0x\w{8} ", "", text) for text in log.messages]


def test_unless_the_logger_is_on_the_port_is_left_alone(caplog):
    assert type(connect(imposter()).channel.port) is Port
    assert not caplog.records


def test_bench_still_reaches_the_sim_behind_the_port(log, monkeypatch):
    monkeypatch.undo()  # The sim needs the real clock.
    with contextlib.closing(Conversation.open("sim")) as device:
        assert flash_timing(device).waits > 0
    assert "board='stm32f407'" in log.text


def test_retries_and_damage_are_shown(log):
    def far_end(frame):
        good = imposter(done={})(frame)
        return next(answers, lambda good: good)(good)

    answers = iter([])
    device = connect(far_end)
    assert log.records[0].device == "/dev/fake"
    log.clear()
    answers = iter(
        [
            lambda good: b"",
            lambda good: frames.encode(reply(error=1)),
            lambda good: stuffed(reply(id=1, done={}) + b"\1\2\3\4") + b"panic!\r\n",
            lambda good: frames.encode(reply(id=1, done={})) + good,
        ]
    )
    device.channel.call("done", delete_slot=3)
    assert lines(log) == [
        "-> delete_slot=3",
        "-> delete_slot=3 (retry 1)",
        "<- error=DAMAGED_FRAME",
        "-> delete_slot=3 (retry 2)",
        "<- <12 bytes> (the CRC does not match)",
        "<- <8 bytes> (it sends text, such as a boot log or a console's)",
        "-> delete_slot=3 (retry 3)",
        "<- <8 bytes> (it sends text, such as a boot log or a console's)",
        "<- done{} (the id is not the request's)",
        "<- done{}",
    ]


def test_a_failed_hello_is_shown_in_hex(log):
    def far_end(frame):
        good = reply(id=request_in(frame).id, info=INFO)
        seen[:] = frame, stuffed(good + crc(good, "big"))
        return seen[1]

    seen = []
    with pytest.raises(DeviceError) as caught:
        connect(far_end)
    assert f"(retry 1): {seen[0].hex(' ')}\n" in log.text
    assert f"wrong byte order): {seen[1][1:-1].hex(' ')}\n" in log.text
    assert "--trace" not in str(caught.value.hints)


# Ways in which a secret may come back, given the id of the request.
CARRIERS = {
    "right": lambda n: frames.encode(reply(id=n, shared_secret=SECRET)),
    "wrong field": lambda n: frames.encode(reply(id=n, public_key=SECRET)),
    "signature": lambda n: frames.encode(reply(id=n, signature=SECRET)),
    "unknown field": lambda n: frames.encode(reply(id=n, done={}) + b"\x7a\x38" + SECRET),
    "inside": lambda n: frames.encode(reply(id=n) + b"\x2a\x3a\x0a\x38" + SECRET),
    "wrong CRC": lambda n: stuffed(reply(id=n, shared_secret=SECRET) + b"\1\2\3\4"),
    "no framing": lambda n: reply(id=n, shared_secret=SECRET),
    "no message": lambda n: frames.encode(SECRET),
    "its tail": lambda n: SECRET[20:] + b"\0",
    "printed": lambda n: b"key: " + SECRET.hex().encode() + b"\r\n",
}


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_secret_is_hidden_however_it_comes_back(log, carrier):
    def far_end(frame):
        request = request_in(frame)
        if request.HasField("hello"):
            return imposter()(frame)
        return frame + CARRIERS[carrier](request.id)  # with an echo of the private key

    errors = []
    try:
        connect(far_end).exchanger(X448, SECRET).exchange(bytes(56))
    except DeviceError as error:
        errors = [str(error), *error.hints]
    assert "secret=<56 bytes>" in log.text and "echo" in log.text
    assert not shows(log.text + str(errors), SECRET)


@pytest.mark.parametrize("carrier", CARRIERS)
def test_so_is_an_earlier_host_s_during_the_first_hello(log, carrier):
    # Without its zeros, it runs into the answer to the hello.
    for cut in None, -1:
        stale = itertools.chain([CARRIERS[carrier](7)[:cut]], itertools.repeat(b""))
        connect(lambda frame, stale=stale: next(stale) + imposter()(frame)[1:])
    assert log.text.count("<-") > 2
    assert not shows(log.text, SECRET)


def test_raw_frames_show_no_bytes(log):
    port = connect(lambda frame: imposter()(frame) if len(frame) < 20 else b"").channel.port
    log.clear()
    frame = frames.encode(messages.encode_request(id=1, x448_public={"secret": SECRET}))
    for data in frame[:-9], frame[:-9] + b"\0", stuffed(SECRET), frames.encode(b"\xff" + SECRET):
        port.write(data)
    assert [re.sub(r"\d+", "N", line) for line in lines(log)] == [
        "-> <N bytes> (the frame has no closing zero)",
        "-> <N bytes> (the frame is not valid COBS)",
        "-> <N bytes> (the CRC does not match)",
        "-> <N bytes> (the frame is intact, but its message is not a Request)",
    ]


def test_only_listed_fields_are_shown_and_none_of_bytes():
    listed = {(name, each) for name, text in redaction.SHOWN.items() for each in text.split()}
    fields = {(name, each.name): each for name in MESSAGES for each in MESSAGES[name].fields}
    assert listed <= fields.keys()
    for (name, field_name), field in fields.items():
        assert field.type != field.TYPE_BYTES or (name, field_name) not in listed
        if field.message_type or (name, field_name) in listed:
            continue
        value = {field.TYPE_BYTES: SECRET, field.TYPE_STRING: "text"}.get(field.type, 1)
        message = messages.message_class(name)()
        with contextlib.suppress(AttributeError):
            getattr(message, field_name).append(value)
        if not message.ListFields():
            setattr(message, field_name, value)
        assert redaction.describe(message) in (f"{field_name}=<56 bytes>", f"{field_name}=<hidden>")


def test_a_field_that_nobody_has_listed_is_hidden(monkeypatch):
    monkeypatch.delitem(redaction.SHOWN, "Info")
    info = messages.message_class("Info")(board="b", slots=8, capabilities=[1])
    assert redaction.describe(info) == "board=<hidden> capabilities=<hidden> slots=<hidden>"


def test_a_device_s_text_cannot_steer_the_terminal(log):
    connect(imposter(INFO | {"board": "a\x1b[2J\x9b\r\n\u202eb"}))
    assert r"board='a\x1b[2J\x9b\r\n\u202eb'" in log.text
    assert all(text.isprintable() for text in log.messages)
