"""A user's program, which must pass `mypy --strict`, and run."""

import datetime
import sys
from typing import assert_type

import jwt
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ed448, x448, x25519

import gold448

key = gold448.Ed448PrivateKey.generate()
name = x509.Name.from_rfc4514_string("CN=authority")
now = datetime.datetime.now(datetime.UTC)
builder = x509.CertificateBuilder(name, name, None, 1, now, now).public_key(key.public_key())
certificate = builder.sign(key, None)
key.public_key().verify(certificate.signature, certificate.tbs_certificate_bytes)

token = jwt.encode({}, key, "EdDSA")
assert jwt.decode(token, key.public_key(), ["EdDSA"]) == {}

# Ours stand wherever `cryptography`'s do.
signer: ed448.Ed448PrivateKey = key
verifier: ed448.Ed448PublicKey = key.public_key()
alice: x448.X448PrivateKey = gold448.X448PrivateKey.generate()
carol: x25519.X25519PrivateKey = gold448.X25519PrivateKey.generate()

seed = signer.private_bytes_raw()
assert gold448.load_private_key(seed, algorithm="Ed448").sign(b"m") == signer.sign(b"m")
gold448.load_public_key(seed, private=True, algorithm="ed448").verify(key.sign(b"m"), b"m")

dave = gold448.load_private_key(seed[:32], algorithm="X25519")
peer = gold448.load_public_key(carol.private_bytes_raw(), private=True, algorithm="x25519")
assert gold448.exchange_many([(dave, peer)]) == [carol.exchange(dave.public_key())]

with gold448.connect(f"sim:store={sys.argv[1]}") as device:
    assert_type(device.generate_key(0).sign(b"m", context=b"c"), bytes)
    verifier.verify(device.import_key(1, signer).sign(b"m"), b"m")

    bob = device.generate_key(2, "X448")
    shared = device.import_key(3, alice).exchange(bob.public_key())
    assert gold448.exchange_many([(bob, alice.public_key())]) == [shared]

    mixed = gold448.exchange_many([(bob, alice.public_key()), (dave, peer)])
    assert mixed == [shared, dave.exchange(peer)]

    stored = device.key(0)  # Only the device knows its type.
    assert isinstance(stored, gold448.Ed448PrivateKey)
    stored.public_key().verify(stored.sign(b"m"), b"m")

    other = device.key(3)
    if not isinstance(other, gold448.Ed448PrivateKey):  # 0.1.0 had only two kinds.
        assert other.exchange(bob.public_key()) == shared

    assert_type(device.import_key(4, carol, require_touch=True), gold448.X25519PrivateKey)
    assert_type(device.generate_key(5, "X25519").exchange(peer), bytes)
    if isinstance(third := device.key(5), gold448.X25519PrivateKey):
        assert assert_type(third.exchange(peer), bytes) == carol.exchange(third.public_key())
    assert assert_type(device.pin_tries_left(), int | None) is None
