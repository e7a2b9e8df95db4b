import copy
import datetime
import pickle
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization as ser
from cryptography.hazmat.primitives.asymmetric import ed448, x448, x25519

import gold448
from gold448 import Ed448PrivateKey, Ed448PublicKey, InvalidSignature, X448PrivateKey, X448PublicKey
from gold448.backends import kernel, native

SEED = bytes(range(57))


def test_every_public_name_exists():
    assert all(getattr(gold448, name) for name in gold448.__all__)
    assert not hasattr(gold448, "nothing")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Ed448PrivateKey, ed448.Ed448PrivateKey),
        (Ed448PublicKey, ed448.Ed448PublicKey),
        (X448PrivateKey, x448.X448PrivateKey),
        (gold448.X25519PrivateKey, x25519.X25519PrivateKey),
    ],
)
def test_classes_implement_cryptographys(ours, theirs):
    assert issubclass(ours, theirs)
    assert theirs.__abstractmethods__ <= {name for kind in ours.__mro__[:-1] for name in vars(kind)}


def test_keys_behave_as_cryptographys(backend):
    ours = Ed448PrivateKey.from_private_bytes(bytearray(SEED), backend=backend)
    theirs = ed448.Ed448PrivateKey.from_private_bytes(SEED)
    form = ser.Encoding.PEM, ser.PrivateFormat.PKCS8, ser.NoEncryption()
    assert ours.private_bytes(*form) == theirs.private_bytes(*form)
    assert ours.public_key() == theirs.public_key()
    assert ours.public_key() != Ed448PrivateKey.generate().public_key()
    assert copy.deepcopy(ours).sign(b"m") == theirs.sign(b"m")

    for kind in X448PrivateKey, gold448.X25519PrivateKey:
        alice, bob = kind.generate(backend=backend), kind._ALGORITHM.standard_private.generate()
        assert copy.deepcopy(alice).exchange(bob.public_key()) == bob.exchange(alice.public_key())


def test_a_key_issues_a_certificate(backend):
    key = Ed448PrivateKey.generate(backend=backend)
    name = x509.Name.from_rfc4514_string("CN=test")
    start = datetime.datetime(2020, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, start, start)
    certificate = builder.sign(key, None)
    certificate.verify_directly_issued_by(certificate)
    assert gold448.load_public_key(certificate.public_bytes(ser.Encoding.PEM)) == key.public_key()


@pytest.mark.parametrize("kind", [Ed448PrivateKey, X448PrivateKey, gold448.X25519PrivateKey])
def test_secrets_stay_out_of_reprs_and_pickles(kind):
    key = kind.generate()
    assert repr(key) == f"<{kind.__name__} on the host>"
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(key)


def test_bad_values_are_refused_before_c_sees_them():
    key = Ed448PrivateKey.from_private_bytes(SEED)
    for call in (
        lambda: Ed448PrivateKey.from_private_bytes(SEED[:56]),
        lambda: Ed448PublicKey.from_public_bytes(SEED + b"\0"),
        lambda: X448PrivateKey.from_private_bytes(SEED),
        lambda: key.sign(b"", context=bytes(256)),
        lambda: key.sign_digest(bytes(63)),
        lambda: key.public_key().verify_digest(bytes(114), bytes(65)),
    ):
        with pytest.raises(ValueError, match="bytes"):
            call()
    for call in (
        lambda: Ed448PrivateKey.from_private_bytes(57),
        lambda: key.sign("text"),
        lambda: key.sign(b"", context="text"),
        lambda: X448PrivateKey.generate().exchange(bytes(56)),
    ):
        with pytest.raises(TypeError):
            call()
    with pytest.raises(InvalidSignature, match="114 bytes"):
        key.public_key().verify(key.sign(b"")[:-1], b"")


def test_small_order_keys_are_refused(backend):
    with pytest.raises(InvalidSignature, match="small order"):
        Ed448PublicKey.from_public_bytes(bytes(57), backend=backend).verify(bytes(114), b"any")
    with pytest.raises(gold448.ZeroSecretError):
        X448PrivateKey.generate(backend=backend).exchange(
            X448PublicKey.from_public_bytes(bytes(56))
        )


def test_a_peer_of_another_curve_or_size_is_refused():
    class Short:
        def public_bytes_raw(self):
            return bytes(31)

    x25519.X25519PublicKey.register(Short)
    alice, carol = X448PrivateKey.generate(), gold448.X25519PrivateKey.generate()
    with pytest.raises(TypeError, match="must be an X25519PublicKey, not X448PublicKey"):
        carol.exchange(alice.public_key())
    with pytest.raises(gold448.InputError, match="public key is 32 bytes long, not 31"):
        carol.exchange(Short())


def test_an_expanded_key_is_wiped_with_its_object(monkeypatch):
    memory = kernel.ffi.new("gold448_ed448_key *")

    def new(kind):
        return memory if kind is kernel.ffi.typeof(memory) else kernel.ffi.new(kind)

    monkeypatch.setattr(native, "ffi", SimpleNamespace(new=new, gc=kernel.ffi.gc))
    key = Ed448PrivateKey(SEED)
    key.public_key()
    assert any(kernel.ffi.buffer(memory)[:])
    del key
    assert not any(kernel.ffi.buffer(memory)[:])
