"""Keys as other programs write them are read, or else named for what they are."""

import datetime
import re
import subprocess
import textwrap
from functools import partial

import asyncssh
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization as ser
from cryptography.hazmat.primitives.asymmetric import ec

from gold448 import InputError, PasswordError, load_private_key, load_public_key
from gold448.algorithms import ED448, X448
from gold448.formats.der import element
from gold448.keys.encoding import holds_private_key, public_half, read_key
from support import dialects, needs
from support.dialects import AUTHORITY, ED, KEYS, PASSWORD, armour, pkcs8, public

each_key = pytest.mark.parametrize("key", KEYS, ids=lambda key: key.algorithm.name)
LEAF = armour("CERTIFICATE", dialects.CHAIN[1])


def savings(data):
    yield data
    if data.isascii() and data.decode().replace("\n", "").isprintable():
        text = data.decode()
        yield text.replace("\n", "\r\n").encode("utf-16")
        yield textwrap.indent(text, "\t ").encode("utf-8-sig")
        yield text.replace("\n", " ").encode()


@each_key
def test_private_keys(key):
    for name, data in dialects.private_files(key).items():
        for saved in savings(data):
            assert read_key(saved, PASSWORD) == key, name
            assert holds_private_key(saved), name


@each_key
def test_a_stated_public_key_must_match(key):
    other = public(key._replace(value=bytes(len(key.value))))
    for name, data in dialects.paired_files(key, other).items():
        if name != "joined, with a line end":
            with pytest.raises(InputError, match="not match"):
                read_key(data)


@each_key
def test_a_dump_whose_secret_was_cut_out_is_only_a_public_key(key):
    data = f"{key.algorithm} Private-Key:\npub:\n{public(key).hex(':')}\n".encode()
    assert read_key(data) == public_half(key)
    with pytest.raises(InputError, match="this is a public key"):
        load_private_key(data)


def test_public_keys():
    for name, data in dialects.public_files().items():
        for saved in savings(data):
            assert read_key(saved, private=False) == public_half(ED), name
        with pytest.raises(InputError, match="this is a public key"):
            load_private_key(data)


@pytest.mark.parametrize(
    ("name", "data"),
    dialects.unread_files().items(),
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_not_read_is_named_and_not_called_damaged(name, data):
    for saved in savings(data):
        with pytest.raises(InputError, match=name) as caught:
            load_private_key(saved, PASSWORD)
        assert caught.value.hints
        assert not re.search("damaged|truncated|algorithm", str(caught.value))


@pytest.mark.parametrize("first", [0x00, 0x30, 0xA4])
def test_a_signature_is_not_a_joined_key(first):
    signature = bytes([first]) + dialects.standard(ED).sign(b"")[1:]
    with pytest.raises(InputError, match="halves do not match; it may be an Ed448 signature"):
        load_private_key(signature)


def test_a_joined_key_is_private_whatever_the_caller_says():
    assert read_key(ED.value + public(ED), private=False) == ED


@each_key
def test_a_tokens_point_is_bare_bytes(key):
    point = element(4, public(key))
    assert read_key(point, private=False, algorithm=key.algorithm) == public_half(key)
    # PKCS#8 holds a secret in the same way.
    with pytest.raises(InputError, match="private or a public"):
        read_key(element(4, key.value), algorithm=key.algorithm)


def test_a_point_that_may_be_a_raw_key_and_a_line_end_is_not_guessed_at():
    data = element(4, bytes(range(100, 155)), b"\n")
    with pytest.raises(InputError, match="CKA_EC_POINT, or a raw key"):
        read_key(data, private=False)
    assert read_key(data, private=False, algorithm=X448).value == data[2:]
    assert read_key(data, private=False, algorithm=ED448).value == data[:-1]
    assert read_key(data, need_private=True).value == data[:-1]


def test_an_inner_string_that_is_two_bytes_short_is_not_taken_for_the_key():
    short = element(4, ED.value[:55])
    with pytest.raises(InputError, match="truncated"):
        read_key(pkcs8(ED, inner=short))
    assert read_key(pkcs8(ED, inner=short, parameters=element(5))).value == short


def test_other_blocks_beside_a_key_are_passed_over():
    day = datetime.datetime(2020, 1, 1)
    revoked = x509.CertificateRevocationListBuilder(dialects.ROOT.subject, day, day)
    other = ec.generate_private_key(ec.SECP256R1())
    blocks = {
        "block is X509 CRL": revoked.sign(dialects.standard(ED), None).public_bytes(
            ser.Encoding.PEM
        ),
        "block is DH PARAMETERS": armour("DH PARAMETERS", element(0x30, b"\2\1\7\2\1\2")),
        "P-256": other.private_bytes(
            ser.Encoding.PEM, ser.PrivateFormat.TraditionalOpenSSL, ser.NoEncryption()
        ),
        "OpenPGP message": armour("PGP SIGNATURE", b"signed"),
        "EDDSA PRIVATE KEY block is truncated": armour("EDDSA PRIVATE KEY", pkcs8(ED))[:99],
        "no certificate": armour("PKCS7", dialects.bag()),
    }
    for cause, block in blocks.items():
        assert read_key(block + b"\n" + armour("PRIVATE KEY", pkcs8(ED))) == ED
        assert read_key(block + b"\n" + LEAF) == public_half(ED)
        with pytest.raises(InputError, match=cause):
            read_key(block)


def test_a_key_that_is_not_read_is_named_beside_its_certificate():
    with pytest.raises(InputError, match="DEK-Info"):
        load_private_key(dialects.unread_files()["DEK-Info"] + LEAF)


def test_a_bag_with_two_leaves_is_two_keys():
    other = dialects.certificate(AUTHORITY, "other").public_bytes(ser.Encoding.DER)
    with pytest.raises(InputError, match="several keys"):
        read_key(dialects.bag(*dialects.CHAIN, other))


@each_key
def test_the_empty_password_is_not_none(key):
    data = dialects.encrypted(key, b"")
    assert load_private_key(data, b"").private_bytes_raw() == key.value
    with pytest.raises(PasswordError, match="no password"):
        load_private_key(data)
    with pytest.raises(PasswordError, match="the empty password does not decrypt"):
        load_private_key(dialects.encrypted(key, PASSWORD), b"")
    assert read_key(pkcs8(key), b"") == key


def test_a_certificate_stands_in_for_a_key_that_the_empty_password_does_not_open():
    locked = partial(armour, "ENCRYPTED PRIVATE KEY")
    assert read_key(locked(dialects.encrypted(ED, PASSWORD)) + LEAF, b"") == public_half(ED)
    with pytest.raises(InputError, match="several keys"):
        load_public_key(locked(dialects.encrypted(AUTHORITY, b"")) + LEAF, b"")


def test_the_empty_password_is_as_none_where_it_cannot_be_tried():
    locked = partial(armour, "ENCRYPTED PRIVATE KEY")
    old = locked(dialects.encrypted(ED, PASSWORD, "PBKDF2WithHMAC-SHA1AndDES-EDE3-CBC"))
    with pytest.raises(PasswordError):
        load_private_key(old, b"")
    two = b"".join(locked(dialects.encrypted(each, PASSWORD)) for each in (ED, AUTHORITY))
    for keys in old, two:
        assert read_key(keys + LEAF, b"") == public_half(ED)


def test_asyncsshs_private_key_and_certificate():
    key, authority = (asyncssh.import_private_key(pkcs8(each)) for each in (ED, AUTHORITY))
    key.set_comment("work")
    assert read_key(key.export_private_key("openssh"), kid="work") == ED
    certificate = authority.generate_user_certificate(key, "me").export_certificate()
    assert read_key(certificate) == public_half(ED)


@pytest.mark.parametrize("form", ["", "--ppk-param version=2", "-O private-openssh-new"])
def test_puttygens_keys_and_the_way_out_of_their_encryption(tmp_path, form):
    def puttygen(line):
        subprocess.run([needs.program("puttygen"), *line.split()], cwd=tmp_path, check=True)

    (tmp_path / "pw").write_bytes(PASSWORD)
    (tmp_path / "none").touch()
    puttygen(f"-t ed448 --new-passphrase pw --ppk-param passes=1 {form} -o locked")
    with pytest.raises(InputError, match=r"encrypted (PuTTY|OpenSSH) key"):
        read_key((tmp_path / "locked").read_bytes(), PASSWORD)
    puttygen(f"locked -P --old-passphrase pw --new-passphrase none {form} -o copy")
    puttygen("copy -L -o line")
    key = read_key((tmp_path / "copy").read_bytes(), need_private=True)
    assert public_half(key) == read_key((tmp_path / "line").read_bytes())
