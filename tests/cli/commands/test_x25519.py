"""Where X25519 differs from X448 on the command line."""

import dataclasses
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from gold448.device import conversation
from gold448.link.channel import Channel
from gold448_cli.arguments import devices

TOKEN = "--device sim:store=token"


@pytest.fixture
def run(run):
    """Adds the X25519 keys carol and dave, and their bare forms c and d.pub."""
    for name in "carol", "dave":
        run(f"keygen --type x25519 -o {name}")
    run("convert carol --format base64 -o c")
    run("pubkey dave --format raw -o d.pub")
    return run


@pytest.mark.parametrize("form", ["pem", "der", "jwk", "raw", "hex", "base64"])
def test_both_sides_agree_in_every_format(run, form):
    run(f"convert carol --format {form} -o key")
    run(f"pubkey dave --format {form} -o peer")
    kind = "--type x25519" * (form in ("raw", "hex", "base64"))
    secret = run(f"derive -k key --peer peer {kind}").stdout
    assert len(bytes.fromhex(secret)) == 32
    assert secret == run("derive -k dave --peer carol.pub --cross-check").stdout
    assert run(f"convert key --private {kind}").stdout == Path("carol").read_text()
    assert json.loads(run(f"pubkey peer --public --json {kind}").stdout)["type"] == "x25519"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("derive -k alice --peer dave.pub", "alice is an X448 key and dave.pub is an X25519 key"),
        ("derive -k carol --peer bob.pub", "carol is an X25519 key and bob.pub is an X448 key"),
        ("derive -k c --peer bob.pub --type x25519", "an X448 key, and --type says X25519"),
        ("derive -k alice --peer d.pub --type x25519", "X448 and X25519 keys share no secret"),
        ("derive -k carol --peer ed.pub", "needs an X448 or X25519 key"),
        ("derive -k c --peer dave.pub", "--type x25519"),
        ("derive -k carol --peer d.pub", "--type x25519"),
        ("pubkey c --private", "--type x25519"),
        ("pubkey c --type x25519", "--private or --public"),
        ("pubkey c --private --type ed25519", "Ed25519 is not supported"),
        ("keygen --type Ed25519 -o new", "for signing, use Ed448"),
        ("pubkey carol --format ssh", "SSH has no format for an X25519 key"),
        ("sign -k carol m", "an X25519 key, and signatures need an Ed448 key"),
        ("sign -k c m", "the size of an Ed25519 or X25519 key"),
        (f"keygen --type x25519 -o slot:0 --hardened {TOKEN}", "does not offer X25519"),
        (f"derive -k slot:0 --peer dave.pub --hardened {TOKEN}", "does not offer X25519"),
        ("keygen --type x25519 -o new --encrypt --hardened --device sim", "does not offer X25519"),
        ("pubkey carol --hardened --device sim", "hardened mode does not offer X25519"),
        ("derive -k carol --peer dave.pub --hardened --device sim", "does not offer X25519"),
    ],
)
def test_a_refusal_names_its_cause_and_opens_no_device(run, folder, monkeypatch, line, cause):
    monkeypatch.delattr(conversation, "open_port")
    before = folder()
    result = run(line, 2)
    assert cause in result.stderr
    assert (result.stdout, folder()) == ("", before)


@pytest.mark.parametrize("line", ["pubkey other", "derive -k other --peer dave.pub --type x25519"])
def test_an_ed25519_file_is_refused_by_name(run, line):
    key = Ed25519PrivateKey.generate()
    Path("other").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    error = run(line, 2).stderr
    assert "algorithm is Ed25519" in error and "keygen --type" in error


def test_a_set_of_both_curves_gives_x448_unless_asked(run):
    keys = [json.loads(run(f"pubkey {name} --format jwk").stdout) for name in ("dave", "bob")]
    Path("set").write_text(json.dumps({"keys": keys}))
    assert run("derive -k alice --peer set").stdout == run("derive -k bob --peer alice").stdout
    assert "--type" in run("derive -k carol --peer set", 2).stderr
    picked = run("derive -k carol --peer set --type x25519").stdout
    assert picked == run("derive -k dave --peer carol").stdout


def test_a_raw_x448_key_with_a_line_end_still_needs_no_type(run):
    Path("a").write_bytes(run("convert alice --format raw").stdout_bytes + b"\n")
    assert run("derive -k a --peer bob.pub").stdout == run("derive -k bob --peer alice").stdout


def test_a_device_without_it_is_sent_no_key(run, folder, monkeypatch):
    def without_it(*arguments, real=conversation._read_info):
        info = real(*arguments)
        return dataclasses.replace(info, capabilities=info.capabilities - {"x25519"})

    def only_hello(self, expected, real=Channel.call, **fields):
        assert "hello" in fields
        return real(self, expected, **fields)

    monkeypatch.setattr(conversation, "_read_info", without_it)
    monkeypatch.setattr(Channel, "call", only_hello)
    monkeypatch.setattr(devices, "check_link", lambda *_: True)  # as for a real board
    before = folder()
    for line in "keygen --type x25519 -o new", "pubkey carol", "derive -k carol --peer dave.pub":
        error = run(f"{line} --device sim", 3).stderr
        assert "does not offer X25519" in error and "unencrypted" not in error
    assert folder() == before
