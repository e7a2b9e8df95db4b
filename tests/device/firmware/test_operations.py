"""The four operations through the whole link, on the sim and on QEMU."""

import contextlib
import hashlib
import itertools
import time

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

from gold448.algorithms import X448, X25519
from gold448.backends.base import Verdict
from gold448.conformance import vectors
from gold448.device.conversation import Conversation
from gold448.errors import DeviceError, MessageChangedError, ZeroSecretError
from support import qemu

SEED = bytes(range(57))
ORACLE = Ed448PrivateKey.from_private_bytes(SEED)
PUBLIC = ORACLE.public_key().public_bytes_raw()


@pytest.fixture(scope="module", params=["sim", pytest.param("qemu", marks=pytest.mark.slow)])
def device(request):
    place = qemu.serve() if request.param == "qemu" else contextlib.nullcontext("sim")
    with place as spec, contextlib.closing(Conversation.open(spec)) as backend:
        yield backend


class Passes:
    """A stream that gives each of these messages in turn."""

    def __init__(self, *messages):
        self.messages = itertools.cycle(messages)

    def chunks(self):
        message = next(self.messages)
        yield from (message[:1], b"", message[1:])


def test_info(device):
    assert (device.info.protocol_version, device.info.board) == (1, "stm32f407")
    assert device.info.capabilities >= {"x448", "ed448_sign", "ed448_verify", "ed448ph"}
    assert device.info.build


@pytest.mark.parametrize("case", vectors.ED448, ids=lambda case: case.name)
def test_rfc_8032(device, case):
    signer, verifier = device.signer(case.seed), device.verifier(case.public)
    assert signer.public() == case.public
    if case.prehash:
        assert signer.sign_digest(case.digest, case.context) == case.signature
        assert verifier.verify_digest(case.signature, case.digest, case.context) is Verdict.VALID
        assert verifier.verify(case.signature, case.digest, case.context) is Verdict.MISMATCH
        return
    for message in (case.message, Passes(case.message)):
        assert signer.sign(message, case.context) == case.signature
        assert verifier.verify(case.signature, message, case.context) is Verdict.VALID


@pytest.mark.parametrize("algorithm", [X448, X25519], ids=str)
def test_rfc_7748(device, algorithm):
    for case in vectors.agreement(algorithm).exchanges:
        assert device.exchanger(algorithm, case.secret).exchange(case.peer) == case.shared
    for pair in vectors.agreement(algorithm).key_pairs:
        assert device.exchanger(algorithm, pair.secret).public() == pair.public


@pytest.mark.parametrize("size", [0, 1023, 1024, 1025, 2048, 2049])
def test_messages_around_the_chunk_size(device, size):
    message = hashlib.shake_256(b"message").digest(size)
    signature, verifier = ORACLE.sign(message), device.verifier(PUBLIC)
    assert device.signer(SEED).sign(message) == signature
    assert verifier.verify(signature, message) is Verdict.VALID
    assert verifier.verify(signature, message + b"!") is Verdict.MISMATCH


def test_the_largest_request_agrees_with_a_stream(device):
    message, context = b"\xff" * device.info.max_chunk, b"\xff" * 255
    signature = device.signer(SEED).sign(message, context)
    assert device.signer(SEED).sign(Passes(message), context) == signature
    assert device.verifier(PUBLIC).verify(signature, message, context) is Verdict.VALID
    assert device.verifier(PUBLIC).verify(signature, Passes(message), context) is Verdict.VALID


@pytest.mark.parametrize("message", [b"", Passes(b"")], ids=["whole", "stream"])
def test_refusals_have_their_reason(device, message):
    r, s = ORACLE.sign(b"")[:57], ORACLE.sign(b"")[57:]
    for key, signature, verdict in [
        (b"\xff" * 57, r + s, Verdict.KEY_ENCODING),
        (bytes(57), r + s, Verdict.KEY_SMALL_ORDER),
        (PUBLIC, b"\xff" * 57 + s, Verdict.R_ENCODING),
        (PUBLIC, bytes(57) + s, Verdict.R_SMALL_ORDER),
        (PUBLIC, r + b"\xff" * 57, Verdict.S_RANGE),
    ]:
        assert device.verifier(key).verify(signature, message) is verdict


def test_a_message_that_changes_is_not_signed(device):
    with pytest.raises(MessageChangedError):
        device.signer(SEED).sign(Passes(b"pay 1", b"pay 9"))
    assert device.signer(SEED).sign(Passes(b"pay 1")) == ORACLE.sign(b"pay 1")


def test_a_zero_secret_is_refused(device):
    with pytest.raises(ZeroSecretError):
        device.exchanger(X448, SEED[:56]).exchange(bytes(56))


def test_a_stalled_operation_times_out(device):
    wait = device.channel.port.machine.idle if device.spec.is_sim else time.sleep

    class Stalls:
        def __init__(self, fraction):
            self.pauses = [0, fraction * device.info.idle_timeout_ms / 1000]

        def chunks(self):
            wait(self.pauses.pop())
            yield b"abc"

    assert device.signer(SEED).sign(Stalls(0.15)) == ORACLE.sign(b"abc")
    with pytest.raises(DeviceError, match="no such operation"):
        device.signer(SEED).sign(Stalls(1.3))
