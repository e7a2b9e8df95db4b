"""The command line's guards know other programs' keys too."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from Crypto.IO import PEM

from support import dialects, needs
from support.dialects import ED, PASSWORD, public
from support.terminal import on_terminal

PUBLIC_HEX = public(ED).hex() + "\n"


def test_a_pasted_key_is_not_repeated(run):
    files = dialects.private_files(ED) | dialects.stores()
    files["encrypted PuTTY"] = dialects.unread_files()["encrypted PuTTY"]
    for name, data in files.items():
        text = data.decode() if data.isascii() else dialects.b64(data)
        error = run(f"sign --key={shlex.quote(text)} m", 2).stderr
        assert "looks like a key" in error and text[40:60] not in error, name


def test_a_joined_key_that_looks_like_a_signature_is_not_replaced(run):
    seeds = (ED._replace(value=number.to_bytes(57, "little")) for number in range(99))
    key = next(each for each in seeds if public(each)[55] < 0x40 and public(each)[56] == 0)
    for data in key.value + public(key), (key.value + public(key)).hex().encode():
        Path("m.sig").write_bytes(data)
        assert "already exists" in run("sign -k ed m", 2).stderr
        assert Path("m.sig").read_bytes() == data


def test_a_joined_key_is_not_sent_to_a_device_as_a_signature(run, monkeypatch):
    monkeypatch.setattr("gold448_cli.arguments.devices.is_outside", lambda device: True)
    Path("m.sig").write_bytes(ED.value + public(ED))
    assert "private key, not a signature" in run("verify -k ed.pub m", 2).stderr


def test_a_store_is_not_decrypted_unasked(run):
    Path("store").write_bytes(dialects.stores()["AES"])
    result = run("convert store --password-env PW -o plain", 2, env={"PW": PASSWORD.decode()})
    assert "the result would not be" in result.stderr


@pytest.mark.parametrize("saved", [b"", b"\n", "\r\n".encode("utf-8-sig")])
def test_the_empty_password_in_a_file(run, saved):
    Path("locked").write_bytes(dialects.encrypted(ED, b""))
    Path("pw").write_bytes(saved)
    result = run("pubkey locked --format hex --password-file pw")
    assert (result.stdout, result.stderr) == (PUBLIC_HEX, "")


def test_the_empty_password_in_a_variable_and_at_the_prompt(run):
    Path("locked").write_bytes(dialects.encrypted(ED, b""))
    assert run("pubkey locked --format hex --password-env PW", env={"PW": ""}).stdout == PUBLIC_HEX
    assert "not set" in run("pubkey locked --password-env PW", 2, env={"PW": None}).stderr
    assert PUBLIC_HEX.strip() in on_terminal("pubkey locked --format hex", 0, ("Password for", ""))


@pytest.mark.parametrize(("hint", "result"), [(0, "NEW"), (1, "COPY")])
def test_the_ways_out_of_dek_info(run, hint, result):
    needs.program("openssl")
    Path("KEY").write_text(PEM.encode(dialects.pkcs8(ED), "PRIVATE KEY", PASSWORD))
    command = re.findall(r" with: (.*)", run("pubkey KEY", 2).stderr)[hint]
    command += (" -passin env:PW -passout env:PW", " -pass env:PW")[hint]
    subprocess.run(f"PW={PASSWORD.decode()}; export PW; {command}", shell=True, check=True)
    line = f"pubkey {result} --format hex --password-env PW"
    assert run(line, env={"PW": PASSWORD.decode()}).stdout == PUBLIC_HEX
