import contextlib
import io

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed448, x448

import gold448
from gold448.algorithms import Purpose, serving
from gold448.device.conversation import Conversation
from gold448.device.spec import parse
from gold448.link import channel
from support import relay


@pytest.fixture
def device(tmp_path):
    with gold448.connect(f"sim:store={tmp_path / 'flash'}") as device:
        yield device


def test_an_imported_key_signs_as_the_original(device):
    original, message = ed448.Ed448PrivateKey.generate(), bytes(3000)
    device.import_key(2, original, label="mine")
    assert device.key(2).sign(io.BytesIO(message)) == original.sign(message)
    public = original.public_key().public_bytes_raw()
    assert device.keys() == [gold448.KeyInfo(2, "Ed448", "mine", False, public)]


@pytest.mark.parametrize("algorithm", serving(Purpose.AGREEMENT), ids=str)
def test_a_generated_key_agrees_secrets(device, algorithm):
    key, peer = device.generate_key(0, algorithm.name), algorithm.standard_private.generate()
    assert gold448.exchange_many([(key, peer.public_key())]) == [peer.exchange(key.public_key())]
    with pytest.raises(gold448.ZeroSecretError):
        key.exchange(algorithm.standard_public.from_public_bytes(bytes(algorithm.key_size)))


@pytest.mark.parametrize("algorithm", ["Ed448", "X448", "X25519"])
def test_export_is_refused(device, algorithm):
    key = device.generate_key(0, algorithm)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    for export in (
        key.private_bytes_raw,
        lambda: key.private_bytes(*form, serialization.NoEncryption()),
        lambda: device.import_key(1, key),
    ):
        with pytest.raises(gold448.InputError, match="cannot be exported"):
            export()


def test_a_key_object_does_not_follow_its_slot(device):
    old, peer = device.generate_key(0, "X448"), x448.X448PrivateKey.generate().public_key()
    with pytest.raises(gold448.InputError, match="already holds"):
        device.generate_key(0, "X448")
    assert device.generate_key(0, "X448", replace=True).public_key() != old.public_key()
    with pytest.raises(gold448.DeviceError, match="deleted or replaced"):
        old.exchange(peer)
    device.delete_key(0)
    with pytest.raises(gold448.InputError, match="is empty"):
        device.key(0)


def test_hardened_x25519_is_refused_before_any_request(tmp_path, monkeypatch):
    with gold448.connect(f"sim:store={tmp_path / 'flash'}", hardened=True) as device:
        key = gold448.X25519PrivateKey.generate(backend=device)
        peer = gold448.X25519PrivateKey.generate().public_key()
        with monkeypatch.context() as patch:
            patch.delattr(channel.Channel, "call")
            for call, cause in [
                (lambda: device.generate_key(0, "X25519"), "hardened mode does not offer X25519"),
                (lambda: device.import_key(0, key), "hardened mode does not offer X25519"),
                (key.public_key, "hardened mode does not offer X25519"),
                (lambda: key.exchange(peer), "hardened mode does not offer X25519"),
            ]:
                with pytest.raises(gold448.InputError, match=cause):
                    call()
    assert not (tmp_path / "flash").exists()


def test_plain_sim_refuses_a_key_that_it_would_forget():
    with gold448.connect("sim") as device:
        with pytest.raises(gold448.InputError, match="would be lost"):
            device.generate_key(0)
        with pytest.raises(gold448.InputError, match="would be lost"):
            device.import_key(0, gold448.Ed448PrivateKey.generate())
        assert device.keys() == []


def test_the_host_waits_for_a_board_that_erases_flash(monkeypatch):
    clock = relay.VirtualClock()
    monkeypatch.setattr(channel, "time", clock)
    with contextlib.closing(relay.SimBoard()) as board:
        line = relay.Relay(board, clock)
        line.reboot(5.0, b"")
        device = Conversation(line, parse("/dev/relay"))
        assert clock.now >= 5.0
        line.reboot(20.0, b"")  # Silent for longer than any other request is given.
        assert device.request("done", erase_store={}).HasField("done")
