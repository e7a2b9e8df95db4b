"""X25519 keys have Ed25519's size, and stand in files that version 0.1.0 could read."""

import base64
import itertools
import json

import cbor2
import pytest
from cryptography.hazmat.primitives import serialization as ser
from cryptography.hazmat.primitives.asymmetric import ed25519

from gold448 import InputError, PasswordError, ZeroSecretError, load_private_key, load_public_key
from gold448.algorithms import ED448, X448, X25519
from gold448.conformance.suites.edges import agreement
from gold448.formats import RawKey, pbes2
from gold448.keys.encoding import public_half, read_key, write_key

ED, LARGE, KEY = (
    RawKey(a, bytes(range(150, 150 + a.key_size)), True) for a in (ED448, X448, X25519)
)
PUBLIC = public_half(KEY)


@pytest.mark.parametrize(
    "data",
    [KEY.value, KEY.value + b"\r\n", KEY.value.hex().encode(), base64.b64encode(KEY.value)],
    ids=len,
)
def test_bare_bytes_need_their_algorithm_named(data):
    for read in load_private_key, lambda data: read_key(data, need_private=True, usable=[X25519]):
        with pytest.raises(InputError, match="X25519 key, or an Ed25519 key") as caught:
            read(data)
        assert "--type x25519" in caught.value.hints[0]
    with pytest.raises(InputError, match="private or a public"):
        load_public_key(data, algorithm="X25519")
    with pytest.raises(InputError, match="where X448 has 56"):
        load_private_key(data, algorithm="X448")
    assert load_private_key(data, algorithm="X25519").private_bytes_raw() == KEY.value


@pytest.mark.parametrize("start", [b"0", b"{", b"\xa3", b"\xff\xfe", b" ", b"\0", b"a\0", b"\0\0"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\0"])
def test_a_raw_key_may_start_or_end_like_something_else(start, end):
    secret = (start + PUBLIC.value)[: 32 - len(end)] + end
    assert load_private_key(secret, algorithm="X25519").private_bytes_raw() == secret


def test_ed25519_is_refused_by_name_whatever_is_asked_for():
    key = ed25519.Ed25519PrivateKey.generate()
    for encoding in ser.Encoding.PEM, ser.Encoding.DER:
        data = key.private_bytes(encoding, ser.PrivateFormat.PKCS8, ser.NoEncryption())
        with pytest.raises(InputError, match="is Ed25519, not Ed448, X448 or X25519"):
            load_private_key(data, algorithm="X25519")
    with pytest.raises(InputError, match=r"64 bytes.*Ed25519"):
        load_private_key(
            key.private_bytes_raw() + key.public_key().public_bytes_raw(), algorithm="X25519"
        )
    with pytest.raises(InputError, match="Ed25519 is not supported"):
        load_private_key(KEY.value, algorithm="ed25519")


def test_a_cose_key_is_not_taken_for_the_raw_key_of_its_length():
    for size in range(24):
        members = {1: 1, 2: b"k" * size, -1: 4, -2: PUBLIC.value}
        for order in itertools.permutations(members.items()):
            assert read_key(cbor2.dumps(dict(order)), private=False) == PUBLIC


def test_every_point_of_small_order_is_refused_in_every_encoding():
    p = X25519.prime
    points = [0, 1, p - 1, p, p + 1, *agreement._order_eight(X25519.montgomery.a, p)]
    assert len(set(points)) == 7
    for u, top in itertools.product(points, (0, 2**255)):
        with pytest.raises(ZeroSecretError):
            load_public_key((u + top).to_bytes(32, "little"), private=False, algorithm="X25519")
    kept = (9 + 2**255).to_bytes(32, "little")
    assert load_public_key(kept, private=False, algorithm="X25519").public_bytes_raw() == kept


def key_set(*keys):
    members = [json.loads(write_key(key, "jwk")) | {"kid": key.algorithm.id} for key in keys]
    return json.dumps({"keys": members}).encode()


def bundle(*keys):
    return b"".join(write_key(key, "pem") for key in keys)


@pytest.mark.parametrize("join", [key_set, bundle])
@pytest.mark.parametrize("other", [ED, LARGE], ids=repr)
def test_it_gives_way_to_the_key_that_the_release_chose(join, other):
    data = join(KEY, other)
    assert read_key(data) == read_key(data, need_private=True) == other
    assert read_key(data, algorithm=X25519) == KEY
    assert read_key(data, usable=[X448, X25519]) == (other if other is LARGE else KEY)


def test_an_id_picks_it_and_two_of_it_are_several():
    assert read_key(key_set(ED, KEY), kid="x25519") == KEY
    with pytest.raises(InputError, match="several keys"):
        read_key(bundle(KEY, KEY._replace(value=bytes(32))))


def test_the_public_key_that_it_gives_way_to_is_never_taken_for_its_secret(monkeypatch):
    monkeypatch.setattr(pbes2, "_ITERATIONS", 1)
    data = write_key(KEY, "pem", b"pw") + write_key(public_half(ED), "pem")
    assert read_key(data, b"pw") == public_half(ED)
    with pytest.raises(InputError, match="several keys"):
        load_private_key(data, b"pw")


def damaged_jwk():
    return key_set(KEY, LARGE).replace(b'"d": "', b'"d": "?', 1)


def damaged_cose():
    return cbor2.dumps([{1: 1, -1: 4, -4: 7}, {1: 1, -1: 5, -4: LARGE.value}])


def damaged_der():
    """Its secret is tagged as an INTEGER."""
    return write_key(KEY, "der").replace(b"\x04\x20", b"\x02\x20") + write_key(LARGE, "der")


@pytest.mark.parametrize("data", [damaged_jwk, damaged_cose, damaged_der])
def test_damage_to_it_matters_only_if_it_is_picked(data):
    assert read_key(data()) == LARGE
    with pytest.raises(InputError, match=r"damaged|not base64url"):
        read_key(data(), algorithm=X25519)


def test_it_stands_for_an_encrypted_key_only_if_it_is_picked(monkeypatch):
    monkeypatch.setattr(pbes2, "_ITERATIONS", 1)
    data = write_key(ED, "pem", b"pw") + write_key(PUBLIC, "pem")
    for usable in (), [ED448], [X448, X25519]:
        with pytest.raises(PasswordError):
            read_key(data, usable=usable)
    assert read_key(data, b"pw") == ED
    assert read_key(data, algorithm=X25519) == read_key(data, b"pw", algorithm=X25519) == PUBLIC
