"""Each item of a batch gets what the single call gives."""

import io
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.asymmetric import ed448, x448

import gold448
from gold448.algorithms import X448, X25519
from gold448.backends.base import Verdict

as_peer = gold448.X448PublicKey.from_public_bytes


def comparable(result):
    return (type(result), str(result)) if isinstance(result, Exception) else result


def outcome(call, *args, **options):
    try:
        return call(*args, **options)
    except Exception as error:
        return comparable(error)


def claims(count, backend=None, **options):
    """Valid items and every kind of bad one, in no order."""
    draw, off_curve = random.Random(count), (2).to_bytes(57, "little")
    for _ in range(count):
        key, data = gold448.Ed448PrivateKey(draw.randbytes(57)), draw.randbytes(draw.randrange(300))
        public, good = key.public_key().public_bytes_raw(), key.sign(data, **options)
        r, s = good[:57], good[57:]
        public = draw.choice([public] * 12 + [bytes(57), off_curve, b"\xff" * 57])
        bad = [bytes(57) + s, b"\xff" * 57 + s, off_curve + s, r + b"\xff" * 57, r + bytes(57), r]
        signature = draw.choice([good] * 12 + [bytearray(good), "text", *bad])
        data = draw.choice([data] * 6 + [bytearray(data), memoryview(data), data + b"!", "text"])
        yield gold448.Ed448PublicKey(public, backend=backend), signature, data


def pairs(count, backend=None):
    draw = random.Random(count)
    classes = {X448: gold448.X448PrivateKey, X25519: gold448.X25519PrivateKey}
    for _ in range(count):
        ours = draw.choice(list(classes))
        theirs = draw.choice([ours] * 8 + list(classes))
        size, p = theirs.key_size, theirs.prime
        edges = [u.to_bytes(size, "little") for u in (0, 1, p - 1, p, p + 5, 256**size - 1)]
        peer = theirs.standard_public.from_public_bytes(
            draw.choice([draw.randbytes(size)] * 14 + edges)
        )
        key = classes[ours](draw.randbytes(ours.key_size), backend=backend)
        yield key, draw.choice([peer] * 20 + [b"raw"])


def check_claims(items, threads=None, **options):
    results = gold448.verify_many(iter(items), threads=threads, return_exceptions=True, **options)
    expected = [outcome(key.verify, *rest, **options) for key, *rest in items]
    assert list(map(comparable, results)) == expected
    return expected


def check_pairs(items, threads=None):
    results = gold448.exchange_many(iter(items), threads=threads, return_exceptions=True)
    assert list(map(comparable, results)) == [outcome(key.exchange, peer) for key, peer in items]


@pytest.mark.parametrize("count", [0, 1, 2, 7, 8, 9, 17, 70])
@pytest.mark.parametrize("threads", [1, 3])
def test_items_match_single_calls(count, threads):
    check_claims(list(claims(count)), threads)
    check_pairs(list(pairs(count)), threads)


@pytest.mark.parametrize("prehash", [False, True])
def test_context_and_prehash(prehash):
    options = {"context": b"label", "prehash": prehash}
    kinds = set(check_claims(list(claims(150, **options)), **options))
    assert None in kinds and len(kinds) == 10  # six verdicts, a length and two types


@pytest.mark.parametrize("prehash", [False, True])
def test_a_keys_first_verification_is_like_any_other(prehash):
    """It takes another path, which must leave the key whole whatever the verdict."""
    options, verdicts = {"context": b"label", "prehash": prehash}, set()
    signer, off_curve = gold448.Ed448PrivateKey(bytes(57)), (2).to_bytes(57, "little")
    good = signer.sign(b"m", **options)
    r, s = good[:57], good[57:]
    signatures = [good, r + bytes(57), r + b"\xff" * 57, bytes(57) + s, off_curve + s]
    for public in signer.public_key().public_bytes_raw(), bytes(57), off_curve:
        # Only a batch decodes a key by itself.
        items = [(gold448.Ed448PublicKey(public), each, b"m") for each in signatures]
        expected = check_claims(items, **options)
        verdicts |= set(expected)
        for signature, verdict in zip(signatures, expected, strict=True):
            key = gold448.Ed448PublicKey(public)
            assert outcome(key.verify, signature, b"m", **options) == verdict
            assert check_claims([(key, good, b"m")], **options) == expected[:1]
    assert len(verdicts) == len(Verdict)


def test_more_items_than_one_share():
    items = list(claims(5)) * 60
    check_claims(items, threads=1)


def test_devices_mix_with_the_host(sim):
    check_claims([*claims(3), *claims(6, sim), *claims(4)])
    check_pairs([*pairs(3), *pairs(6, sim), *pairs(4)])


def test_files_and_a_reused_buffer():
    key, buffer = gold448.Ed448PrivateKey.generate(), bytearray(1)

    def items():
        for buffer[0] in range(3):
            yield key.public_key(), key.sign(buffer), buffer
        yield key.public_key(), key.sign(b"file"), io.BytesIO(b"file")

    assert gold448.verify_many(items()) == [None] * 4


def test_the_first_error_is_raised_with_its_index():
    key = gold448.Ed448PrivateKey.generate()
    items = [(key.public_key(), key.sign(b"a"), data) for data in (b"a", b"b", "text")]
    with pytest.raises(gold448.InvalidSignature) as caught:
        gold448.verify_many(items)
    assert caught.value.__notes__ == ["in item 1"]
    with pytest.raises(gold448.ZeroSecretError):
        gold448.exchange_many([(gold448.X448PrivateKey.generate(), as_peer(bytes(56)))])


def test_bad_arguments():
    with pytest.raises(gold448.InputError, match="threads"):
        gold448.verify_many([], threads=0)
    with pytest.raises(gold448.InputError, match="context"):
        gold448.verify_many([], context=bytes(256))
    with pytest.raises(TypeError, match="gold448's"):
        gold448.exchange_many([(x448.X448PrivateKey.generate(), as_peer(bytes(56)))])


def test_threads_may_race_for_a_new_key():
    def use(key, public):
        public.verify(signature := key.sign(b"race"), b"race")
        return signature

    with ThreadPoolExecutor(4) as pool:
        for seed in (bytes([n]) * 57 for n in range(20)):
            oracle = ed448.Ed448PrivateKey.from_private_bytes(seed)
            public = gold448.Ed448PublicKey(oracle.public_key().public_bytes_raw())
            results = pool.map(use, [gold448.Ed448PrivateKey(seed)] * 4, [public] * 4)
            assert set(results) == {oracle.sign(b"race")}
