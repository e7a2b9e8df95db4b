"""sign and verify --digest: Ed448ph of a digest that something else has made."""

import hashlib
import io
import json
import subprocess
from pathlib import Path

import pytest

from gold448 import InputError
from gold448.algorithms import ED448
from gold448.conformance import vectors
from gold448.formats import RawKey, read_digest
from gold448.keys.encoding import write_key
from support import needs

DIGEST = hashlib.shake_256(b"a message\n").digest(64)  # of the file m
HEX = DIGEST.hex()


@pytest.mark.parametrize("vector", [v for v in vectors.ED448 if v.prehash], ids=lambda v: v.name)
def test_the_rfcs_signatures_through_stdin(run, where, vector):
    Path("rfc").write_bytes(write_key(RawKey(ED448, vector.seed, private=True), "pem"))
    digest = hashlib.shake_256(vector.message).digest(64)
    flags = f"--digest --context-hex '{vector.context.hex()}' {where}"
    assert run(f"sign -k rfc - {flags}", input=digest).stdout_bytes == vector.signature
    Path("s").write_bytes(vector.signature)
    run(f"verify -k ed -k rfc - -s s {flags}", input=digest.hex())
    run(f"verify -k rfc - -s s {flags}", 1, input=digest[::-1])


def test_a_slot_signs_a_batch_with_one_bad_digest(run):
    token = "--device sim:store=token"
    run(f"convert ed -o slot:0 {token}")
    Path("raw").write_bytes(DIGEST)
    Path("hex").write_text(HEX)
    lines = run(f"sign -k slot:0 --digest raw m hex --json {token}", 2).stdout.splitlines()
    outcomes = {each["file"]: each["signed"] for each in map(json.loads, lines)}
    assert outcomes == {"raw": True, "m": False, "hex": True}
    assert not Path("m.sig").exists()
    assert Path("hex.sig").read_bytes() == run("sign -k ed m --prehash -o -").stdout_bytes
    assert run(f"verify -k slot:0 --digest raw hex {token}").stdout == "raw: OK\nhex: OK\n"


def test_a_bad_digest_is_refused_before_the_device_is_opened(run):
    assert "--prehash" in run("sign -k slot:0 --digest m --device ./no-port", 2).stderr
    run("sign -k ed m")
    assert "--prehash" in run("verify -k ed --digest m", 2).stderr


def test_a_digest_as_it_is_saved():
    texts = [
        HEX,
        f"0x{HEX.upper()}\n",
        f' "{HEX}" \r\n\r\n',
        f"{HEX[:60]}\n{HEX[60:120]}\n{HEX[120:]}\n",  # xxd -p
        DIGEST.hex(" "),
        DIGEST.hex("-"),  # .NET's BitConverter
        f"SHAKE-256(C:\\a (1)= b\\é.bin)= {HEX}\r\n",
        f"SHAKE256(m)= {HEX}\n",  # OpenSSL 1.1
        f"(stdin)= {HEX}\n",
        f"\\{HEX} *two\\nlines\n",
    ]
    files = [text.encode(code) for text in texts for code in ("utf-8", "utf-8-sig", "utf-16")]
    files.append(f"SHAKE-256(café.bin)= {HEX}\r\n".encode("cp1252"))
    for data in *files, DIGEST, DIGEST + b"\n", DIGEST + b"\r\n":
        assert read_digest(io.BytesIO(data)) == DIGEST, data


def test_a_raw_digest_may_look_like_other_things():
    for digest in bytes(64), b"\xff\xfe" + DIGEST[2:], DIGEST[:62] + b"\r\n", b"\0" + DIGEST[1:]:
        assert read_digest(io.BytesIO(digest)) == digest


def test_what_is_no_digest_is_named():
    for data, cause in [
        (b"", "empty"),
        (HEX[:64].encode(), "default length"),  # It has a raw digest's size.
        (DIGEST[:32], "default length"),
        (DIGEST[:63], "63 bytes"),
        (HEX[:127].encode(), "not a whole digest"),
        (b"a message of just the size of a digest".ljust(64, b"."), "is text"),
        (bytes(1 << 20), "too large"),
        (f"SHA2-512(m)= {HEX}\n".encode(), "'SHA2-512'"),
        (f"BLAKE2b (m) = {HEX}\n".encode(), "'BLAKE2b'"),
        (f"{HEX}  m\n".encode(), "sha512sum"),
        (f"{HEX} *m\n{HEX} *n\n".encode(), "several"),
        (DIGEST.decode("cp437").encode("utf-16"), "PowerShell"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_digest(io.BytesIO(data))


@pytest.mark.parametrize("form", ["", "-r", "-c", "-binary"])
def test_openssls_own_output(form):
    def read(*options):
        line = [needs.program("openssl"), "dgst", *form.split(), *options]
        return read_digest(io.BytesIO(subprocess.check_output(line, input=b"a message\n")))

    assert read("-shake256", "-xoflen", "64") == DIGEST
    with pytest.raises(InputError, match="default length"):
        read("-shake256", "-xoflen", "32")


def test_a_hint_names_the_mode_that_fits(run):
    Path("d").write_text(HEX)
    for signed, verified, hint in [
        ("m --prehash", "d", "add --digest"),
        ("d --digest", "d --prehash", "add --digest"),
        ("d --digest", "m", "add --prehash"),
        ("d", "d --digest", "leave out --digest"),
        ("d --prehash", "d --digest", "--prehash in place of --digest"),
        ("d --digest", "- --digest --context c", "leave out --context"),
        ("m", "d --digest", "needs the message itself"),
    ]:
        run(f"sign -k ed {signed} -o s")
        assert hint in run(f"verify -k ed {verified} -s s", 1, input=HEX).stderr


def test_pycryptodomes_signature_verifies_from_its_digest(run):
    manifest = needs.shared("dialects/manifest.json")
    (entry,) = (each for each in json.loads(manifest.read_text())["files"] if "digest" in each)
    digest, signature = manifest.parent / entry["digest"], manifest.parent / entry["file"]
    run(f"verify -k - --digest '{digest}' -s '{signature}'", input=entry["public_key"])
