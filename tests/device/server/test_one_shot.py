"""The host before a library that cannot stream."""

import contextlib
import itertools
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from gold448.backends.base import Verdict
from gold448.backends.reference import REFERENCE
from gold448.device.conversation import Conversation
from gold448.errors import InputError
from gold448_cli.main import main
from support.small_port import SmallPort, Status

LIMIT = 5000  # long enough for the CLI to pass a file as a stream
SEED = bytes(range(57))


def signer(call):
    return REFERENCE.signer(call.read("secret", 57))


def verify(call):
    verifier = REFERENCE.verifier(call.read("public_key", 57))
    verdict = verifier.verify(call.read("signature", 114), call.whole_message())
    return Status.OK if verdict is Verdict.VALID else Status.INVALID


ONE_SHOT = {
    "ed448.public_key": lambda call: call.give(signer(call).public()),
    "ed448.sign": lambda call: call.give(signer(call).sign(call.whole_message())),
    "ed448.verify": verify,
}
DIGESTS = dict.fromkeys(["ed448.sign_digest", "ed448.verify_digest"], lambda _: Status.FAILED)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key = Ed448PrivateKey.from_private_bytes(SEED)
    Path("key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))

    def run(line, status=0):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    run("pubkey key -o key.pub")
    return run


@pytest.mark.parametrize("size", [0, LIMIT])
def test_a_file_within_the_limit_is_signed_and_verified(run, size):
    Path("m").write_bytes(message := b"m" * size)
    with SmallPort(ONE_SHOT, LIMIT).on_pty() as path:
        run(f"sign --device {path} -k key m")
        run(f"verify --device {path} -k key.pub m")
    assert Path("m.sig").read_bytes() == Ed448PrivateKey.from_private_bytes(SEED).sign(message)


def test_a_stream_within_the_limit_goes_in_one_request():
    class Pieces:
        def chunks(self):
            yield from (b"a" * (LIMIT - 1), b"", b"b")

    with (
        SmallPort(ONE_SHOT, LIMIT).on_pty() as path,
        contextlib.closing(Conversation.open(path)) as device,
    ):
        assert device.signer(SEED).sign(Pieces()) == REFERENCE.signer(SEED).sign(Pieces())


def test_bytes_and_endless_streams_over_the_limit_are_refused():
    class Endless:
        def chunks(self):
            return itertools.repeat(b"abc")

    port = SmallPort(ONE_SHOT, LIMIT)
    with port.on_pty() as path, contextlib.closing(Conversation.open(path)) as device:
        for message in bytes(LIMIT + 1), Endless():
            with pytest.raises(InputError, match=f"signs messages of up to {LIMIT} bytes"):
                device.signer(SEED).sign(message)


@pytest.mark.parametrize(
    ("entries", "size"), [(ONE_SHOT, 3 << 20), (ONE_SHOT | DIGESTS, LIMIT + 1)], ids=["pure", "ph"]
)
def test_a_longer_one_is_refused_before_the_key_is_sent(run, entries, size):
    Path("m").write_bytes(bytes(size))
    keys = []
    device = SmallPort(entries | {"ed448.public_key": lambda call: keys.append(1) or 1}, LIMIT)
    with device.on_pty() as path:
        signing = run(f"sign --device {path} -k key m", 2)
        assert not Path("m.sig").exists()
        run("sign -k key m")
        verifying = run(f"verify --device {path} -k key.pub m", 2)
    assert keys == []
    for output in signing, verifying:
        assert f"up to {LIMIT} bytes" in output and "on the host" in output
        assert ("--prehash" in output) == (entries is not ONE_SHOT)


def test_device_info_shows_the_limits_and_the_serial_number(run):
    with SmallPort({"ed448.verify": verify}, LIMIT, "SN-7").on_pty() as path:
        text = " ".join(run(f"device info --device {path}").split())
        fields = json.loads(run(f"device info --json --device {path}"))
    assert "serial number: SN-7" in text and f"verifies: up to {LIMIT} bytes" in text
    assert "signs:" not in text
    shown = [fields[key] for key in ("serial_number", "max_signed_message", "max_verified_message")]
    assert shown == ["SN-7", 0, LIMIT]
