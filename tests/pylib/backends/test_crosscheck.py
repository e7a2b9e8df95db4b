import io

import pytest

import gold448
from gold448 import CrossCheckError, Ed448PrivateKey, Ed448PublicKey, InvalidSignature
from gold448.algorithms import X448, X25519
from gold448.backends import native, reference
from gold448.backends.base import Verdict
from gold448.backends.crosscheck import CrossCheckBackend
from gold448.keys import sources

MODES = [{}, {"context": b"c"}, {"prehash": True}]


class Contrary(native.NativeBackend):
    """Uses another key than the one it was given, and turns each verdict round."""

    def signer(self, seed):
        return super().signer(seed[::-1])

    def exchanger(self, algorithm, secret):
        return super().exchanger(algorithm, secret[::-1])

    def verifier(self, public):
        honest = super().verifier(public)

        def turned(verdict):
            return Verdict.MISMATCH if verdict is Verdict.VALID else Verdict.VALID

        class Verifier:
            def verify(self, *claim):
                return turned(honest.verify(*claim))

            def verify_digest(self, *claim):
                return turned(honest.verify_digest(*claim))

        return Verifier()


WRONG = CrossCheckBackend(Contrary())
RIGHT = CrossCheckBackend(native.NATIVE)


@pytest.mark.parametrize("mode", MODES)
def test_a_wrong_signature_is_withheld(mode):
    with pytest.raises(CrossCheckError, match="signature"):
        Ed448PrivateKey.generate(backend=WRONG).sign(b"m", **mode)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("message", [b"signed", b"forged"])
def test_a_wrong_verdict_is_withheld(mode, message):
    key = Ed448PrivateKey.generate()
    public = Ed448PublicKey.from_public_bytes(key.public_key().public_bytes_raw(), backend=WRONG)
    with pytest.raises(CrossCheckError, match="verdict"):
        public.verify(key.sign(b"signed", **mode), message, **mode)


def test_a_stream_too_large_for_the_reference_is_still_checked(monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_SIZE", 100)
    monkeypatch.setattr(reference, "_STREAM_MAX", 200)
    key = Ed448PrivateKey.generate(backend=RIGHT)
    key.public_key().verify(key.sign(io.BytesIO(bytes(500))), io.BytesIO(bytes(500)))
    with pytest.raises(CrossCheckError, match="own code"):
        Ed448PrivateKey.generate(backend=WRONG).sign(io.BytesIO(bytes(500)))


def test_order_four_is_a_refusal_and_not_a_disagreement():
    with pytest.raises(InvalidSignature, match="small order"):
        Ed448PublicKey.from_public_bytes(bytes(57), backend=RIGHT).verify(bytes(114), b"m")
    with pytest.raises(CrossCheckError):
        Ed448PublicKey.from_public_bytes(bytes(57), backend=WRONG).verify(bytes(114), b"m")


@pytest.mark.parametrize("algorithm", [X448, X25519], ids=str)
def test_a_wrong_secret_is_withheld_and_a_zero_one_is_a_refusal(algorithm):
    value = bytes(range(algorithm.key_size))
    with pytest.raises(CrossCheckError, match="public key"):
        WRONG.exchanger(algorithm, value).public()
    with pytest.raises(CrossCheckError, match="shared secret"):
        WRONG.exchanger(algorithm, value).exchange(value)
    with pytest.raises(gold448.ZeroSecretError):
        RIGHT.exchanger(algorithm, value).exchange(bytes(algorithm.key_size))


def test_a_closed_device_never_falls_back_to_the_host():
    with gold448.connect("sim") as device:
        key = Ed448PrivateKey.generate(backend=device)
        key.public_key().verify(key.sign(b"m"), b"m")
    with pytest.raises(gold448.DeviceError):
        key.sign(b"m")
