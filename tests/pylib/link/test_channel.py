"""The host against a link that misbehaves, and against devices that do."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

from gold448.algorithms import X448
from gold448.device.conversation import Conversation
from gold448.device.spec import parse
from gold448.errors import DeviceError
from support.relay import SimBoard
from support.scripted import INFO, Port, imposter, request_in

SEED = bytes(range(57))
ORACLE = Ed448PrivateKey.from_private_bytes(SEED)
MESSAGE = bytes(range(256)) * 5

pytestmark = pytest.mark.usefixtures("short_waits")


@pytest.fixture
def firmware():
    with contextlib.closing(SimBoard()) as board:
        yield board.exchange


def connect(far_end):
    return Conversation(Port(far_end), parse("/dev/fake"))


FAULTS = {
    "lost request": lambda send, data: b"",
    "lost reply": lambda send, data: send(data)[:0],
    "damaged request": lambda send, data: send(data[:4] + data[5:]),
    "damaged reply": lambda send, data: send(data)[:-2] + b"\0",
    "cut request": lambda send, data: send(data[:-3]),
    "repeated request": lambda send, data: send(data * 2),
    "noise first": lambda send, data: b"boot\r\n" + send(b"AT\r" + data),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_every_first_attempt_may_fail(firmware, fault):
    seen = set()

    def far_end(data):
        first = data not in seen
        seen.add(data)
        return FAULTS[fault](firmware, data) if first else firmware(data)

    assert connect(far_end).signer(SEED).sign(MESSAGE) == ORACLE.sign(MESSAGE)


def test_an_abandoned_operation_and_a_close_end_with_a_hello(firmware):
    class Unreadable:
        def chunks(self):
            yield b"abc"
            raise KeyboardInterrupt

    sent = []
    device = connect(
        lambda data: sent.append(request_in(data).WhichOneof("body")) or firmware(data)
    )
    with pytest.raises(KeyboardInterrupt):
        device.signer(SEED).sign(Unreadable())
    device.signer(SEED).public()
    device.close()
    assert sent == ["hello", "load_signer", "sign", "chunk", "hello", "ed448_public", "hello"]
    with pytest.raises(DeviceError, match="closed"):
        device.signer(SEED).public()


def test_threads_take_turns(firmware):
    signer = connect(firmware).signer(SEED)
    texts = [MESSAGE + bytes([n]) for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(signer.sign, texts)) == [ORACLE.sign(text) for text in texts]


def unplugged(data):
    raise OSError("gone")


@pytest.mark.parametrize(
    ("far_end", "text"),
    [
        (lambda data: b"", "does not answer"),
        (lambda data: b"\xf8\x00\x80", "no valid reply"),
        (unplugged, "lost the link"),
        (imposter(INFO | {"protocol_version": 2}), "protocol version 2"),
        (imposter(INFO | {"max_chunk": 0}), "chunk size"),
    ],
)
def test_a_failed_hello_is_explained_and_frees_the_port(far_end, text):
    port = Port(far_end)
    with pytest.raises(DeviceError, match=text) as caught:
        Conversation(port, parse("/dev/fake"))
    assert caught.value.hints
    assert port.closed


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ({"shared_secret": b"\x01" * 55}, "55 bytes"),
        ({"shared_secret": bytes(56)}, "zeros"),
        ({"done": {}}, "done instead of shared_secret"),
        ({"id": 0, "error": 2}, "could not decode"),
        ({"error": 99}, "UNKNOWN_99"),
    ],
)
def test_a_reply_of_the_wrong_form(body, text):
    with pytest.raises(DeviceError, match=text):
        connect(imposter(**body)).exchanger(X448, bytes(56)).exchange(bytes(56))


def test_an_unset_verdict_is_not_an_answer():
    with pytest.raises(DeviceError, match="verdict"):
        connect(imposter(verdict=0)).verifier(bytes(57)).verify(bytes(114), b"")


def test_a_missing_capability_is_named():
    with pytest.raises(DeviceError, match="does not offer ed448ph"):
        connect(imposter()).signer(SEED).sign_digest(bytes(64))


def test_nothing_unsafe_is_printed():
    device = connect(imposter(INFO | {"board": "a\x1b[2Jb"}))
    assert device.info.board == "a?[2Jb"
    assert "hunter2" not in repr([device.signer(b"hunter2"), device.exchanger(X448, b"hunter2")])
