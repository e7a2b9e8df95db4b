import subprocess

import pytest
from cryptography.hazmat.primitives.serialization import pkcs12

from gold448 import InputError, PasswordError
from gold448.formats import der, pbes2
from gold448.formats.der import element
from gold448.keys.encoding import find_key, public_half, read_key
from support import dialects, needs
from support.dialects import AUTHORITY, ED, PASSWORD, integer, key_bag, oid, sequence, store

pytestmark = pytest.mark.filterwarnings("error")
STORES = dialects.stores()


@pytest.mark.parametrize("kind", STORES)
def test_a_store_opens_with_its_password_alone(kind):
    found = find_key(STORES[kind], PASSWORD)
    assert found.key == (public_half(ED) if kind == "certificates only" else ED)
    assert found.decrypted
    for password, cause in (None, "no password"), (b"", "empty password"), (b"no", "not decrypt"):
        with pytest.raises(PasswordError, match=cause):
            read_key(STORES[kind], password)


@pytest.mark.parametrize(
    "data",
    [
        dialects.written_store(ED, None),
        store(key_bag(ED, None)),
        store(key_bag(ED, b""), password=b""),
    ],
    ids=["not encrypted", "no MAC", "the empty password"],
)
def test_a_store_without_a_password(data):
    assert read_key(data, b"") == ED
    found = find_key(data)
    assert (found.key, found.decrypted) == (ED, False)


def test_several_keys_are_chosen_by_name():
    bags = key_bag(AUTHORITY, PASSWORD, "old"), key_bag(ED, PASSWORD, "new")
    data = store(*bags, password=PASSWORD)
    assert read_key(data, PASSWORD, kid="new") == ED
    with pytest.raises(InputError, match="several keys") as caught:
        read_key(data, PASSWORD)
    assert "'old', 'new'" in caught.value.hints[0]


def test_a_store_that_fails_its_mac_is_refused():
    data = store(key_bag(ED, PASSWORD, "mine"), password=PASSWORD)
    with pytest.raises(InputError, match=r"password is right, but .* MAC"):
        read_key(data.replace("mine".encode("utf-16-be"), "mind".encode("utf-16-be")), PASSWORD)


def test_a_key_under_another_password_than_its_store_is_told_from_a_wrong_password(monkeypatch):
    data = store(key_bag(ED, b"other"), password=PASSWORD, safes=aes_safe(monkeypatch, PASSWORD))
    with pytest.raises(InputError, match="its key has another"):
        read_key(data, PASSWORD)


def costly_bag(iterations):
    derivation = sequence(
        oid("2a864886f70d01050c"), sequence(element(4, b"s"), integer(iterations))
    )
    cipher = sequence(oid("60864801650304012a"), element(4, bytes(16)))
    scheme = sequence(oid("2a864886f70d01050d"), sequence(derivation, cipher))
    shrouded = sequence(scheme, element(4, bytes(80)))
    return sequence(oid("2a864886f70d010c0a0102"), element(0xA0, shrouded))


def safe(scheme, encrypted):
    info = sequence(oid(dialects.DATA), scheme, element(0x80, encrypted))
    return sequence(oid("2a864886f70d010706"), element(0xA0, sequence(integer(0), info)))


def aes_safe(monkeypatch, password, *bags):
    monkeypatch.setattr(pbes2, "_ITERATIONS", 1)
    scheme, encrypted = der.elements(der.split(pbes2.encrypt(sequence(*bags), password))[1])
    return safe(scheme, der.octets(encrypted))


def old_safe(iterations):
    parameters = sequence(element(4, b"salt"), integer(iterations))
    return safe(sequence(oid("2a864886f70d010c0103"), parameters), bytes(8))


@pytest.mark.parametrize(
    "data",
    [
        store(key_bag(ED, None), password=PASSWORD, iterations=10_000_001),
        store(costly_bag(10_000_001)),
        store(*[costly_bag(9_000_000)] * 4),
        store(safes=old_safe(10_000_001)),
    ],
    ids=["MAC", "key", "many keys", "certificates"],
)
def test_the_cost_is_refused_before_the_password_is_asked_for(data):
    with pytest.raises(InputError, match="cost is too high") as caught:
        read_key(data)
    assert "openssl pkcs12" in caught.value.hints[0]


def test_the_cost_of_a_key_inside_an_encrypted_part_is_checked(monkeypatch):
    with pytest.raises(InputError, match="cost is too high"):
        read_key(store(safes=aes_safe(monkeypatch, b"", costly_bag(10_000_001))))


def test_without_a_password_no_rsa_key_has_its_primes_tested(monkeypatch):
    key = sequence(integer(0), sequence(oid("2a864886f70d010101")), element(4, sequence()))
    rsa = sequence(oid("2a864886f70d010c0a0101"), element(0xA0, key))
    monkeypatch.delattr(pkcs12, "load_key_and_certificates")
    with pytest.raises(InputError, match="algorithm is RSA"):
        read_key(store(rsa))
    with pytest.raises(PasswordError, match="no password"):
        read_key(store(rsa, key_bag(ED, None)))


@pytest.mark.parametrize(
    ("options", "password"),
    [("", ""), ("-legacy", "sésame"), ("-legacy", ""), ("-keypbe camellia-128-cbc", "sesame")],
)
def test_openssls_stores(tmp_path, options, password):
    bundle = dialects.armour("PRIVATE KEY", dialects.pkcs8(ED))
    bundle += b"".join(dialects.armour("CERTIFICATE", each) for each in dialects.CHAIN)
    (tmp_path / "in").write_bytes(bundle)
    line = f"pkcs12 -export -in in -passout pass:{password} {options}"
    data = subprocess.check_output([needs.program("openssl"), *line.split()], cwd=tmp_path)
    assert read_key(data, password.encode()) == ED
    if options == "-legacy":  # What its old cipher hides cannot be costed, so it is not tried.
        with pytest.raises(PasswordError, match="no password"):
            read_key(data)
