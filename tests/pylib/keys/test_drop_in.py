"""Code for `cryptography`'s keys works with ours, and other libraries accept what they make."""

import copy
import datetime
import hashlib
import io
import subprocess

import jwt
import pytest
from Crypto.Hash import SHAKE256
from Crypto.Signature import eddsa
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed448 as their_ed448
from cryptography.hazmat.primitives.asymmetric import x448 as their_x448
from cryptography.hazmat.primitives.asymmetric import x25519 as their_x25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from gold448 import ed448, x448, x25519
from support import needs

SEED, PLAIN = bytes(range(57)), serialization.NoEncryption()
PrivateFormat = serialization.PrivateFormat
SPKI = Encoding.PEM, PublicFormat.SubjectPublicKeyInfo

# Each runs with `ed`, `x` and `y` as either library's modules for Ed448, X448 and X25519, and with
# `key`, `alice` and `carol` as their private keys.
PROGRAMS = """
key.sign(b"m"), key.sign(bytearray(b"m")), key.sign(memoryview(b"amb")[1:2]), key.sign(b"")
key.sign(data=b"m")
key.sign("text")
key.sign(None)
key.public_key().verify(key.sign(b"m"), b"m")
key.public_key().verify(bytearray(key.sign(b"m")), bytearray(b"m"))
key.public_key().verify(signature=key.sign(b"m"), data=b"m")
key.public_key().verify(key.sign(b"m"), b"n")
key.public_key().verify(b"short", b"m")
key.public_key().verify("text", b"m")
key.public_key().verify(key.sign(b"m"), "m")
ed.Ed448PrivateKey.from_private_bytes(bytes(56))
ed.Ed448PrivateKey.from_private_bytes("a" * 57)
ed.Ed448PrivateKey.from_private_bytes(bytearray(57)).private_bytes_raw()
ed.Ed448PublicKey.from_public_bytes(bytes(58))
ed.Ed448PublicKey.from_public_bytes(b"\\xff" * 57).verify(bytes(114), b"m")
ed.Ed448PublicKey.from_public_bytes(key.public_key().public_bytes_raw()) == key.public_key()
key.public_key() == 1, key.public_key() != ed.Ed448PrivateKey.generate().public_key()
key.public_key() < key.public_key()
copy.copy(key).sign(b"m"), copy.copy(key.public_key()) == key.public_key()
isinstance(key, ed.Ed448PrivateKey), isinstance(key.public_key(), ed.Ed448PublicKey)
key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, PLAIN)
key.private_bytes(Encoding.Raw, PrivateFormat.Raw, PLAIN)
key.private_bytes(Encoding.PEM, PrivateFormat.Raw, PLAIN)
key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, None)
key.public_key().public_bytes(*SPKI), key.public_key().public_bytes(Encoding.Raw, PublicFormat.Raw)
key.public_key().public_bytes(Encoding.PEM, PublicFormat.PKCS1)
alice.exchange(alice.public_key()), alice.public_key().public_bytes(*SPKI)
alice.exchange(peer_public_key=alice.public_key())
alice.exchange(x.X448PublicKey.from_public_bytes(bytes(56)))
alice.exchange(key.public_key())
alice.exchange(bytes(56))
alice.private_bytes_raw(), alice.private_bytes(Encoding.DER, PrivateFormat.PKCS8, PLAIN)
x.X448PrivateKey.from_private_bytes(bytes(57))
isinstance(x.X448PrivateKey.generate().public_key(), x.X448PublicKey)
carol.exchange(peer_public_key=carol.public_key()), carol.public_key().public_bytes(*SPKI)
carol.exchange(y.X25519PublicKey.from_public_bytes(b"\\xff" * 32))
carol.exchange(y.X25519PublicKey.from_public_bytes(bytes(32)))
carol.exchange(alice.public_key())
alice.exchange(carol.public_key())
carol.private_bytes_raw(), carol.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, PLAIN)
copy.copy(carol).private_bytes_raw(), copy.copy(carol.public_key()) == carol.public_key()
y.X25519PrivateKey.from_private_bytes(bytes(56))
isinstance(y.X25519PrivateKey.generate().public_key(), y.X25519PublicKey)
"""


def outcome(program, ed, x, y):
    key = ed.Ed448PrivateKey.from_private_bytes(SEED)
    alice = x.X448PrivateKey.from_private_bytes(SEED[1:])
    carol = y.X25519PrivateKey.from_private_bytes(SEED[:32])
    names = {"copy": copy, "ed": ed, "x": x, "y": y, "key": key, "alice": alice, "carol": carol}
    try:
        return eval(program, globals() | names)
    except (ValueError, TypeError, InvalidSignature) as error:
        return next(
            kind for kind in (ValueError, TypeError, InvalidSignature) if isinstance(error, kind)
        )


@pytest.mark.parametrize("program", PROGRAMS.strip().splitlines())
def test_same_result_or_same_exception(program):
    assert outcome(program, ed448, x448, x25519) == outcome(
        program, their_ed448, their_x448, their_x25519
    )


def test_openssl_accepts_a_certificate_from_the_sim(sim, tmp_path):
    authority, leaf = (ed448.Ed448PrivateKey.generate(backend=sim) for _ in range(2))

    def issue(file, subject, key, signer):
        now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
        issuer, name = map(x509.Name.from_rfc4514_string, ("CN=authority", f"CN={subject}"))
        serial = x509.random_serial_number()
        builder = x509.CertificateBuilder(issuer, name, None, serial, now - day, now + day)
        builder = builder.public_key(key.public_key())
        builder = builder.add_extension(
            x509.BasicConstraints(key is authority, None), critical=True
        )
        (tmp_path / file).write_bytes(builder.sign(signer, None).public_bytes(Encoding.PEM))

    def accepted(file):
        command = [needs.program("openssl"), "verify", "-CAfile", "root.pem", file]
        return subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0

    issue("root.pem", "authority", authority, authority)
    issue("leaf.pem", "leaf", leaf, authority)
    issue("forged.pem", "leaf", leaf, leaf)
    assert (accepted("leaf.pem"), accepted("forged.pem")) == (True, False)


def test_pyjwt_signs_and_verifies_with_a_key_on_the_sim(sim):
    key = ed448.Ed448PrivateKey.generate(backend=sim)
    token = jwt.encode({"sub": "board"}, key, algorithm="EdDSA")
    for verifier in key.public_key().public_bytes(*SPKI), key.public_key():
        assert jwt.decode(token, verifier, algorithms=["EdDSA"]) == {"sub": "board"}
    with pytest.raises(jwt.InvalidSignatureError):
        jwt.decode(token, ed448.Ed448PrivateKey.generate().public_key(), algorithms=["EdDSA"])


@pytest.mark.parametrize("context", [b"", b"c", bytes(range(255))], ids=len)
def test_contexts_and_ed448ph_agree_with_pycryptodome(backend, context):
    key, message = ed448.Ed448PrivateKey.from_private_bytes(SEED, backend=backend), bytes(1500)
    theirs = eddsa.new(eddsa.import_private_key(SEED), "rfc8032", context=context)
    pure, prehashed = theirs.sign(message), theirs.sign(SHAKE256.new(message))
    digest = hashlib.shake_256(message).digest(64)
    assert key.sign(message, context=context) == pure
    assert key.sign(io.BytesIO(message), context=context, prehash=True) == prehashed
    assert key.sign_digest(digest, context=context) == prehashed
    key.public_key().verify(pure, message, context=context)
    key.public_key().verify_digest(prehashed, digest, context=context)
    with pytest.raises(InvalidSignature):
        key.public_key().verify(prehashed, message, context=context)
