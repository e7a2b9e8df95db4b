"""OpenSSL's command line reads what we write, and the reverse."""

import contextlib
import subprocess
from pathlib import Path

import pytest

from support import needs, qemu


@pytest.fixture
def openssl():
    program = needs.program("openssl")
    return lambda line: subprocess.check_output([program, *line.split()])


def test_openssl_accepts_ours(run, openssl, where):
    run(f"keygen -o k {where}")
    run(f"sign -k k m {where}")
    assert openssl("pkey -in k -pubout") == Path("k.pub").read_bytes()
    openssl("pkeyutl -verify -rawin -pubin -inkey k.pub -in m -sigfile m.sig")
    with pytest.raises(subprocess.CalledProcessError):
        openssl("pkeyutl -verify -rawin -pubin -inkey ed.pub -in m -sigfile m.sig")
    run(f"keygen --type x448 -o x {where}")
    ours = run(f"derive -k bob --peer x.pub {where}").stdout.strip()
    assert openssl("pkeyutl -derive -inkey x -peerkey bob.pub").hex() == ours


@pytest.mark.parametrize("form", ["PEM", "DER"])
def test_we_accept_openssls(run, openssl, where, form):
    for name in ("ed448", "x448"):
        openssl(f"genpkey -algorithm {name} -outform {form} -out {name}")
        openssl(f"pkey -inform {form} -in {name} -pubout -outform {form} -out {name}.pub")
    openssl(f"pkeyutl -sign -rawin -keyform {form} -inkey ed448 -in m -out m.sig")
    run(f"verify -k ed448.pub m {where}")
    assert run(f"sign -k ed448 m -o - {where}").stdout_bytes == Path("m.sig").read_bytes()
    theirs = openssl(f"pkeyutl -derive -keyform {form} -inkey x448 -peerkey bob.pub").hex()
    assert run(f"derive -k bob --peer x448.pub {where}").stdout.strip() == theirs
    assert run(f"derive -k x448 --peer bob.pub {where}").stdout.strip() == theirs


@pytest.mark.parametrize("place", ["host", "sim", pytest.param("qemu", marks=pytest.mark.slow)])
def test_each_derives_the_same_x25519_secret_from_the_others_keys(run, openssl, place):
    with qemu.serve() if place == "qemu" else contextlib.nullcontext(place) as device:
        where = "" if place == "host" else f"--device {device} --no-cross-check"
        run(f"keygen --type x25519 -o ours {where}")
        openssl("genpkey -algorithm x25519 -out theirs")
        run(f"pubkey theirs -o theirs.pub {where}")
        for key in "ours", "theirs":
            assert openssl(f"pkey -in {key} -pubout") == Path(f"{key}.pub").read_bytes()
        for key, peer in ("ours", "theirs.pub"), ("theirs", "ours.pub"):
            secret = openssl(f"pkeyutl -derive -inkey {key} -peerkey {peer}")
            assert run(f"derive -k {key} --peer {peer} {where}").stdout == secret.hex() + "\n"


def test_encrypted_keys_both_ways(run, openssl):
    Path("pw").write_text("sesame\n")
    run("keygen -o ours --new-password-file pw")
    assert b"ENCRYPTED" in Path("ours").read_bytes()
    assert openssl("pkey -in ours -passin file:pw -pubout") == Path("ours.pub").read_bytes()
    openssl("pkey -in ed -aes256 -passout file:pw -out theirs")
    assert run("pubkey theirs --password-file pw").stdout == Path("ed.pub").read_text()


def test_verify_takes_a_certificate(run, openssl):
    openssl("req -new -x509 -key ed -subj /CN=test -out crt")
    run("sign -k ed m")
    assert run("verify -k crt m").stdout == "m: OK\n"
