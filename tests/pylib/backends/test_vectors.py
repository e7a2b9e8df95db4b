"""The RFCs' and NIST's known answers, through the public classes, on the host and the sim."""

import json

import pytest

import gold448
from gold448 import Ed448PrivateKey, Ed448PublicKey, InvalidSignature, X448PrivateKey, X448PublicKey
from gold448.algorithms import X448
from gold448.conformance import vectors
from support import needs


def acvp(name, count):
    """Each case, merged over its group, with hex fields to be read by `raw`."""
    document = json.loads(
        (needs.shared("vectors/acvp") / name / "internalProjection.json").read_text()
    )
    cases = [{**group, **case} for group in document["testGroups"] for case in group["tests"]]
    assert len(cases) == count
    return cases


def raw(case, field):
    return bytes.fromhex(case[field])


def accepts(function, *args, refusal, **options):
    try:
        function(*args, **options)
    except refusal:
        return False
    return True


def x448(secret, peer, backend):
    key = X448PrivateKey.from_private_bytes(secret, backend=backend)
    return key.exchange(X448PublicKey.from_public_bytes(peer))


def test_rfc8032(backend):
    assert len(vectors.ED448) == 11
    for vector in vectors.ED448:
        key = Ed448PrivateKey.from_private_bytes(vector.seed, backend=backend)
        mode = {"context": vector.context, "prehash": vector.prehash}
        assert key.public_key().public_bytes_raw() == vector.public
        assert key.sign(vector.message, **mode) == vector.signature
        key.public_key().verify(vector.signature, vector.message, **mode)
        with pytest.raises(InvalidSignature):
            key.public_key().verify(vector.signature, vector.message + b"!", **mode)
        if vector.prehash:
            assert key.sign_digest(vector.digest, context=vector.context) == vector.signature
            key.public_key().verify_digest(vector.signature, vector.digest, context=vector.context)


def test_rfc7748(backend):
    for vector in vectors.agreement(X448).exchanges:
        assert x448(vector.secret, vector.peer, backend) == vector.shared
    for pair in vectors.agreement(X448).key_pairs:
        key = X448PrivateKey.from_private_bytes(pair.secret, backend=backend)
        assert key.public_key().public_bytes_raw() == pair.public


@pytest.mark.parametrize(
    "backend", ["host", pytest.param("sim", marks=pytest.mark.campaign)], indirect=True
)
def test_rfc7748_thousand_rounds(backend):
    k = u = vectors.agreement(X448).start
    for _ in range(1000):
        k, u = x448(k, u, backend), k
    assert k == vectors.agreement(X448).iterations[1000]


def test_acvp_ed448_keygen(backend):
    for case in acvp("EDDSA-KeyGen-1.0", 2):
        key = Ed448PrivateKey.from_private_bytes(raw(case, "d"), backend=backend)
        assert key.public_key().public_bytes_raw() == raw(case, "q")


def test_acvp_ed448_keyver(backend):
    signature = vectors.ED448[0].signature
    for case in acvp("EDDSA-KeyVer-1.0", 3):
        spki = bytes.fromhex("3043300506032b6571033a00") + raw(case, "q")
        assert accepts(gold448.load_public_key, spki, refusal=ValueError) == case["testPassed"]
        key = Ed448PublicKey.from_public_bytes(raw(case, "q"), backend=backend)
        reason = "does not match" if case["testPassed"] else "public key is not a point"
        with pytest.raises(InvalidSignature, match=reason):
            key.verify(signature, b"")


def test_acvp_ed448_siggen(backend):
    for case in acvp("EDDSA-SigGen-1.0", 56):
        key = Ed448PrivateKey.from_private_bytes(raw(case, "d"), backend=backend)
        mode = {"context": raw(case, "context"), "prehash": case["preHash"]}
        assert key.sign(raw(case, "message"), **mode) == raw(case, "signature"), case["tcId"]


def test_acvp_ed448_sigver(backend):
    for case in acvp("EDDSA-SigVer-1.0", 7):
        key = Ed448PublicKey.from_public_bytes(raw(case, "q"), backend=backend)
        claim = raw(case, "signature"), raw(case, "message")
        valid = accepts(key.verify, *claim, prehash=case["preHash"], refusal=InvalidSignature)
        assert valid == case["testPassed"], case["tcId"]


def test_acvp_x448_keygen(backend):
    for case in acvp("XECDH-keyGen-RFC7748", 7):
        key = X448PrivateKey.from_private_bytes(raw(case, "privateKey"), backend=backend)
        assert key.public_key().public_bytes_raw() == raw(case, "publicKey")


def test_acvp_x448_keyver(backend):
    for case in acvp("XECDH-keyVer-RFC7748", 11):
        inputs = vectors.agreement(X448).exchanges[0].secret, raw(case, "publicKey"), backend
        assert accepts(x448, *inputs, refusal=ValueError) == case["testPassed"]


def test_acvp_x448_shared_secret(backend):
    for case in acvp("XECDH-SSC-RFC7748", 17):
        assert x448(raw(case, "privateIut"), raw(case, "publicServer"), backend) == raw(case, "z")
