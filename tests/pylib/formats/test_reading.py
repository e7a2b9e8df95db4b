"""Files of each kind, made here, saved as people save them, and damaged."""

import base64
import contextlib
import datetime
import json
import textwrap

import cbor2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization as ser
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, x448
from hypothesis import given, settings
from hypothesis import strategies as st

from gold448 import InputError, PasswordError, load_private_key, load_public_key
from gold448.formats import pbes2, read_signature
from gold448.formats.der import element
from gold448.keys.encoding import read_key

SEED = bytes(range(100, 157))
KEY = ed448.Ed448PrivateKey.from_private_bytes(SEED)
OTHER = ed448.Ed448PrivateKey.from_private_bytes(bytes(57))
PUBLIC = KEY.public_key().public_bytes_raw()
OTHER_PUBLIC = OTHER.public_key().public_bytes_raw()
SIGNATURE = KEY.sign(b"")
PEM, DER = ser.Encoding.PEM, ser.Encoding.DER


def b64(value):
    return base64.b64encode(value).decode()


def pkcs8(key, encoding=PEM):
    return key.private_bytes(encoding, ser.PrivateFormat.PKCS8, ser.NoEncryption())


def version2(public):
    return element(0x30, b"\2\1\1", pkcs8(KEY, DER)[5:], element(0x81, b"\0", public))


def name(text):
    return x509.Name.from_rfc4514_string(f"CN={text}")


def certificate(key, subject, issuer):
    day = datetime.datetime(2020, 1, 1)
    builder = x509.CertificateBuilder(name(issuer), name(subject), key.public_key(), 1, day, day)
    return builder.sign(OTHER, None)


def jwk(public, **more):
    x = base64.urlsafe_b64encode(public).decode()
    return {"kty": "OKP", "crv": "Ed448", "x": x, **more}


def encrypted(kdf_oid, *costs):
    numbers = (element(2, cost.to_bytes(cost.bit_length() // 8 + 1)) for cost in costs)
    parameters = element(0x30, element(4, b"salt"), *numbers)
    kdf = element(0x30, element(6, bytes.fromhex(kdf_oid)), parameters)
    cipher = element(0x30, element(6, bytes.fromhex("60864801650304012a")), element(4, bytes(16)))
    scheme = element(
        0x30, element(6, bytes.fromhex("2a864886f70d01050d")), element(0x30, kdf, cipher)
    )
    return element(0x30, scheme, element(4, bytes(80)))


PBKDF2, SCRYPT = "2a864886f70d01050c", "2b06010401da47040b"
LEAF = certificate(KEY, "leaf", "root")
REQUEST = x509.CertificateSigningRequestBuilder(name("leaf")).sign(KEY, None)
SSH = b64(b"\0\0\0\x09ssh-ed448\0\0\0\x39" + PUBLIC)
KEY_SET = json.dumps({"keys": [jwk(OTHER_PUBLIC, kid="old"), jwk(PUBLIC, kid="new")]}).encode()
TEXTS = {
    "pem": pkcs8(KEY).decode(),
    "pem in json": json.dumps({"key": pkcs8(KEY).decode()}),
    "pem in base64": b64(pkcs8(KEY)),
    "der in base64": b64(pkcs8(KEY, DER)),
    "quoted mail": textwrap.indent(pkcs8(KEY).decode(), "> "),
    "bundle": (pkcs8(KEY) + LEAF.public_bytes(PEM)).decode(),
    "chain": (
        LEAF.public_bytes(PEM) + certificate(OTHER, "root", "root").public_bytes(PEM)
    ).decode(),
    "request": REQUEST.public_bytes(PEM).decode(),
    "jwk": "My key:\n" + json.dumps(jwk(PUBLIC, d=b64(SEED)), indent=1),
    "jwk beside rsa": json.dumps({"keys": [{"kty": "RSA"}, jwk(PUBLIC)]}),
    "authorized_keys": f'no-pty,from="a" ssh-ed448 {SSH} me@home\n',
    "dnskey": f"a. IN DNSKEY 257 3 16 (\n{b64(PUBLIC)[:40]}\n{b64(PUBLIC)[40:]} ) ; KSK\n",
    "dig +short": f"257 3 16 {b64(PUBLIC)}\n",
    "dnskey by mnemonic": f"a. DNSKEY 257 3 Ed448 {b64(PUBLIC)}\n",
    "hex": PUBLIC.hex(":"),
    "base64": textwrap.fill(b64(PUBLIC), 64),
}
BINARIES = {
    "version 2": version2(PUBLIC),
    "der and a line end": pkcs8(KEY, DER) + b"\n",
    "certificate": LEAF.public_bytes(DER),
    "request": REQUEST.public_bytes(DER),
    "cose": cbor2.dumps({1: 1, 3: -8, 4: [2], -1: 7, -2: PUBLIC}),
    "private cose set": cbor2.dumps([{1: 1, 2: b"a", -1: 7, -4: SEED}]),
    "raw and a line end": PUBLIC + b"\r\n",
}
SAVINGS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without bom": lambda text: text.encode("utf-16-be"),
    "utf-32 without bom": lambda text: text.encode("utf-32-le"),
    "indented": lambda text: textwrap.indent(text, "\t  ").encode(),
    "one line": lambda text: text.replace("\n", " ").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", TEXTS)
def test_text_files(kind, saving):
    assert load_public_key(SAVINGS[saving](TEXTS[kind]), private=False) == KEY.public_key()


@pytest.mark.parametrize("kind", BINARIES)
def test_binary_files(kind):
    assert load_public_key(BINARIES[kind], private=False) == KEY.public_key()


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    "text", [SIGNATURE.hex(), textwrap.fill(b64(SIGNATURE))], ids=["hex", "64"]
)
def test_signatures(text, saving):
    assert read_signature(SAVINGS[saving](text)) == SIGNATURE


@pytest.mark.parametrize(
    "data", [b"", SIGNATURE[:-1], PUBLIC.hex().encode(), bytes(2 << 20)], ids=len
)
def test_other_files_are_not_signatures(data):
    with pytest.raises(InputError, match=r"empty|wrong length|1 MiB"):
        read_signature(data)


@pytest.mark.parametrize("data", [SEED, PUBLIC, SEED.hex().encode(), b64(SEED).encode()], ids=len)
def test_bare_bytes_are_never_assumed_public(data):
    with pytest.raises(InputError, match="private or a public"):
        load_public_key(data, algorithm="Ed448")
    with pytest.raises(InputError, match="private key is needed"):
        read_key(data, private=False, need_private=True)


@pytest.mark.parametrize(
    "start", [b"0", b"{", b"\xa3", b"\xff\xfe", b"\xef\xbb\xbf", b" ", b"\0", b"a\0", b"\0\0"]
)
def test_a_raw_key_may_start_like_another_format(start):
    seed = (start + PUBLIC)[:57]
    assert load_private_key(seed).private_bytes_raw() == seed


def test_a_final_line_end_is_not_guessed_at():
    data = PUBLIC[:56] + b"\n"
    with pytest.raises(InputError, match="line end"):
        load_private_key(data)
    assert load_private_key(data, algorithm="x448").private_bytes_raw() == data[:56]
    assert load_private_key(data, algorithm="ed448").private_bytes_raw() == data


@pytest.mark.parametrize(
    ("sound", "flawed"),
    [
        (b"\x0c\4leaf", b"\x13\4le_f"),
        (b"\x0c\4leaf", b"\x14\4l\xe9af"),
        (b"\xa0\3\2\1\2", b"\xa0\3\2\1\0"),
        (b"\2\1\1", b"\2\1\xff"),
    ],
    ids=[
        "underscore in a PrintableString",
        "Latin-1 name",
        "explicit version 1",
        "negative serial",
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_flaw_beside_a_certificates_key_does_not_matter(sound, flawed):
    data = BINARIES["certificate"]
    assert sound in data
    assert load_public_key(data.replace(sound, flawed, 1)) == KEY.public_key()


def test_kid_picks_a_key():
    assert load_public_key(KEY_SET, kid="new") == KEY.public_key()
    with pytest.raises(InputError, match="no key here") as caught:
        load_public_key(KEY_SET, kid="newer")
    assert "'old', 'new'" in caught.value.hints[0]


@pytest.mark.parametrize("kind", ["pem", "jwk", "bundle", "hex"])
def test_a_key_without_an_id_does_not_have_the_one_asked_for(kind):
    with pytest.raises(InputError, match="no key here has the id 'new'"):
        load_public_key(TEXTS[kind].encode(), private=False, kid="new")


def locked(key):
    return key.private_bytes(PEM, ser.PrivateFormat.PKCS8, ser.BestAvailableEncryption(b"pw"))


def test_an_encrypted_key_and_its_own_certificate_are_one_key():
    bundle = locked(KEY) + LEAF.public_bytes(PEM)
    assert load_private_key(bundle, b"pw").private_bytes_raw() == SEED
    assert load_public_key(bundle, b"pw") == load_public_key(bundle) == KEY.public_key()


@pytest.mark.parametrize("load", [load_private_key, load_public_key])
def test_an_encrypted_key_and_another_keys_certificate_are_two(load):
    with pytest.raises(InputError, match="several keys"):
        load(locked(OTHER) + LEAF.public_bytes(PEM), b"pw")


def test_an_encrypted_key_beside_another_algorithm():
    foreign = ec.generate_private_key(ec.SECP256R1())
    bundle = locked(KEY) + certificate(foreign, "root", "root").public_bytes(PEM)
    assert load_public_key(bundle, b"pw") == KEY.public_key()
    with pytest.raises(PasswordError):
        load_public_key(bundle)
    bundle = locked(foreign) + LEAF.public_bytes(PEM)
    assert load_public_key(bundle, b"pw") == KEY.public_key()
    with pytest.raises(InputError, match="P-256"):
        load_private_key(bundle, b"pw")


def test_an_attached_key_is_checked_under_encryption(monkeypatch):
    monkeypatch.setattr(pbes2, "_ITERATIONS", 1)
    assert read_key(pbes2.encrypt(version2(PUBLIC), b"pw"), b"pw").value == SEED
    with pytest.raises(InputError, match="does not match"):
        read_key(pbes2.encrypt(version2(OTHER_PUBLIC), b"pw"), b"pw")


ED25519 = ed25519.Ed25519PrivateKey.generate()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (version2(OTHER_PUBLIC), "does not match"),
        (json.dumps(jwk(OTHER_PUBLIC, d=b64(SEED))).encode(), "does not match"),
        (cbor2.dumps({1: 1, -1: 7, -2: OTHER_PUBLIC, -4: SEED}), "does not match"),
        (KEY_SET, "several keys"),
        (pkcs8(OTHER) + LEAF.public_bytes(PEM), "several keys"),
        (KEY_SET[:-9], "truncated"),
        (pkcs8(KEY, DER)[:57], "truncated"),
        (BINARIES["cose"][:57], "truncated"),
        (BINARIES["cose"][:64], "truncated COSE"),
        (BINARIES["certificate"][:32], "truncated, or is not DER"),
        (f"ssh-ed448 {SSH[:60]}".encode(), "truncated"),
        (pkcs8(ec.generate_private_key(ec.SECP256R1())), "P-256"),
        (ED25519.private_bytes(PEM, ser.PrivateFormat.OpenSSH, ser.NoEncryption()), "Ed25519"),
        (
            ED25519.public_key().public_bytes(ser.Encoding.OpenSSH, ser.PublicFormat.OpenSSH),
            "Ed25519",
        ),
        (cbor2.dumps({1: 1, -1: 6, -2: bytes(32)}), "algorithm is Ed25519"),
        (b"a. DNSKEY 257 3 8 AwEAAQ==", "RSA"),
        (bytes(57), "small order"),
        (b"\1" + bytes(55), "small order"),
        (b"\xff" * 57, "not a point"),
        (b'{"kty":' + b"[" * 500_000, "nested"),
        (b"\x81" * 500_000 + b"\1", "nested"),
        (encrypted(PBKDF2, 2**31), "cost"),
        (encrypted(SCRYPT, 2**20, 8, 1), "cost"),
        (encrypted(SCRYPT, 2**14, 8, 2**20), "cost"),
        (encrypted(PBKDF2, 9_000_000) + encrypted(PBKDF2, 9_000_001), "several keys"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause) as caught:
        load_public_key(data, b"pw", private=False)
    assert caught.value.hints


def test_a_key_of_the_other_algorithm_is_refused():
    with pytest.raises(InputError, match="X448 key, not an Ed448"):
        load_private_key(pkcs8(x448.X448PrivateKey.generate()), algorithm="Ed448")


SAMPLES = [*map(str.encode, TEXTS.values()), *BINARIES.values(), encrypted(SCRYPT, 2, 1, 1)]


@settings(max_examples=1000)
@given(st.sampled_from(SAMPLES), st.integers(0, 999), st.integers(0, 9), st.binary(max_size=3))
def test_damage_gives_a_result_or_an_input_error(data, position, cut, patch):
    position %= len(data)
    mangled = data[:position] + patch + data[position + cut :]
    with contextlib.suppress(InputError):
        assert len(load_public_key(mangled, b"pw", private=False).public_bytes_raw()) in (
            32,
            56,
            57,
        )
    with contextlib.suppress(InputError):
        assert len(read_signature(mangled)) == 114
