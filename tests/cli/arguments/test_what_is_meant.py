"""A command uses the message and the key that were meant, or says why it cannot."""

import datetime
import json
import os
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization as ser

from gold448 import load_private_key
from support import needs


@pytest.mark.parametrize(
    "script",
    [
        "cat ed m | gold448 sign -k /dev/stdin - -o out",
        "cat ed m | gold448 sign -k - /dev/fd/0 -o out",
        "ln -s /dev/stdin link; cat ed m | gold448 sign -k link - -o out",
        "cat m m | gold448 sign -k ed --password-file /dev/stdin - -o out",
        "gold448 sign -k /dev/stdin - -o out < ed",
        "gold448 sign -k /dev/fd/3 /dev/fd/4 -o out 3< <(cat ed m) 4<&3",
        "mkfifo pipe; gold448 sign -k pipe ./pipe -o out",
        "cat ed.pub m | gold448 verify -k /dev/stdin -s empty.sig -",
        "cat empty.sig m | gold448 verify -k ed.pub -s /dev/stdin -",
        "cat alice bob.pub | gold448 derive -k - --peer /dev/stdin -o out",
        "cat ed m | gold448 convert - --new-password-file /dev/stdin -o out",
    ],
)
def test_two_names_for_one_stream_are_refused(run, shell, script):
    run("sign -k ed - -o empty.sig", input=b"")
    done = shell(script, 2)
    assert "one stream" in done.stderr
    assert done.stdout == "" and not os.path.exists("out")


def test_separate_streams_are_each_read(run, shell):
    shell("cat m | gold448 sign -k <(cat ed) /dev/stdin -o m.sig")
    run("verify -k ed.pub m")


@pytest.fixture
def signers(run):
    run("keygen -o other")
    run("keygen -o third")
    run("sign -k ed m")
    return run


def test_verify_accepts_any_of_its_keys_and_says_which(signers, where):
    for keys in "-k ed.pub -k other.pub", "-k other.pub -k third --key ed.pub":
        assert signers(f"verify {keys} m {where}").stdout == "m: OK, by ed.pub\n"
    assert "for all 2 keys" in signers(f"verify -k other.pub -k third m {where}", 1).stderr


def test_each_file_may_have_another_signer(signers):
    Path("n").write_text("another")
    signers("sign -k other n")
    lines = signers("verify -k ed.pub -k other.pub m n --json").stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        {"file": "m", "valid": True, "key": "ed.pub", "mode": "pure", "context_hex": ""},
        {"file": "n", "valid": True, "key": "other.pub", "mode": "pure", "context_hex": ""},
    ]
    assert "leave out --prehash" in signers("verify -k ed -k other n --prehash", 1).stderr
    assert "this is an X448 key" in signers("verify -k ed.pub -k alice m", 2).stderr


@pytest.mark.parametrize("mode", ["", "--prehash"])
def test_every_key_sees_all_of_a_pipe(signers, shell, mode):
    Path("large").write_bytes(bytes(range(256)) * 9000)
    signers(f"sign -k ed large {mode}")
    signers(f"sign -k ed - -o empty.sig {mode}", input=b"")
    line = f"cat large | gold448 verify -k other.pub -k ed.pub - {mode}"
    assert shell(f"{line} -s large.sig").stdout == "stdin: OK, by ed.pub\n"
    shell(f"{line} -s empty.sig", 1)


def test_a_public_array_does_not_sign(run, folder):
    run("pubkey ed --format c -o key.h")
    before = folder()
    assert "public key" in run("sign -k key.h m", 2).stderr
    assert folder() == before
    run("sign -k ed m")
    run("verify -k key.h m")


def test_bare_bytes_in_a_file_named_public_get_a_warning(run):
    run("pubkey ed --format hex -o ed.pub.hex")
    assert "taken for a private key" in run("sign -k ed.pub.hex m").stderr
    assert "warning" not in run("sign -k ed.pub.hex m --private").stderr


def write_bundle(key_file, certified_file):
    key, certified = (load_private_key(Path(f).read_bytes()) for f in (key_file, certified_file))
    name, day = x509.Name.from_rfc4514_string("CN=a"), datetime.datetime(2020, 1, 1)
    public = ser.load_pem_public_key(Path(f"{certified_file}.pub").read_bytes())
    certificate = x509.CertificateBuilder(name, name, public, 1, day, day).sign(certified, None)
    pem, encryption = ser.Encoding.PEM, ser.BestAvailableEncryption(b"a message")
    locked = key.private_bytes(pem, ser.PrivateFormat.PKCS8, encryption)
    Path("bundle").write_bytes(locked + certificate.public_bytes(pem))


def test_a_bundle_never_gives_sign_one_key_and_verify_another(signers):
    write_bundle("ed", "ed")
    signers("sign -k bundle m --password-file m")
    assert signers("verify -k bundle m --password-file m").stderr == ""
    assert "also holds an encrypted key" in signers("verify -k bundle m").stderr
    assert signers("convert bundle --password-file m").stdout == Path("ed.pub").read_text()
    write_bundle("other", "ed")
    for line in "sign -k bundle m", "verify -k bundle m", "pubkey bundle":
        assert "belongs to another" in signers(f"{line} --password-file m", 2).stderr


def test_the_samples_of_these_faults(run):
    folder = needs.shared("dialects")
    samples = {e["file"]: e for e in json.loads((folder / "manifest.json").read_text())["files"]}
    for name in "public-key.h", "unpadded.pub.txt", "bom-password.pem", "crlf-password.pem":
        password = samples[name].get("password_file")
        flags = f"--password-file {folder / password}" if password else "--public"
        printed = run(f"pubkey {folder / name} --format hex {flags}").stdout
        assert printed.strip() == samples[name]["public_key"]
    run(f"sign -k {folder}/public-key.h m", 2)
    env = {"PW": samples["key-and-other-cert.pem"]["password"]}
    run(f"pubkey {folder}/key-and-other-cert.pem --password-env PW", 2, env=env)
    report = run(f"conform --suite acvp --vectors {folder}/acvp-several-sets.json", 1).stdout
    assert "sigVer 12" in report and "3 passed, 1 failed" in report
