"""Key files laid out as other programs write them, around keys of our own."""

import base64
import datetime
import hashlib
import hmac
import textwrap

from Crypto.IO import PKCS8
from cryptography import x509
from cryptography.hazmat.primitives import serialization as ser
from cryptography.hazmat.primitives.serialization import pkcs12

from gold448.algorithms import ALGORITHMS, ED448
from gold448.formats import RawKey
from gold448.formats.der import element

PASSWORD = b"sesame"
KEYS = [RawKey(each, bytes(range(150, 150 + each.key_size)), True) for each in ALGORITHMS]
ED = KEYS[0]
AUTHORITY = RawKey(ED448, bytes(range(57)), True)
DATA = "2a864886f70d010701"


def standard(key):
    return key.algorithm.standard_private.from_private_bytes(key.value)


def public(key):
    return standard(key).public_key().public_bytes_raw()


def shows_secret(text):
    forms = (ED.value.hex(), b64(ED.value))
    return any(form[at : at + 16] in text for form in forms for at in range(len(form) - 16))


def b64(value):
    return base64.b64encode(value).decode()


def lines(value):
    return textwrap.fill(b64(value), 64)


def armour(label, document, headers=""):
    return f"-----BEGIN {label}-----\n{headers}{lines(document)}\n-----END {label}-----\n".encode()


def sequence(*parts):
    return element(0x30, *parts)


def oid(digits):
    return element(6, bytes.fromhex(digits))


def integer(number):
    return element(2, number.to_bytes(number.bit_length() // 8 + 1))


def indefinite(tag, *parts):
    return bytes([tag, 0x80]) + b"".join(parts) + b"\0\0"


def pkcs8(key, *attached, inner=None, parameters=b""):
    identifier = sequence(element(6, key.algorithm.oid), parameters)
    return sequence(integer(0), identifier, element(4, inner or element(4, key.value)), *attached)


def encrypted(key, password, protection="PBKDF2WithHMAC-SHA256AndAES256-CBC", iterations=1):
    return PKCS8.wrap(
        element(4, key.value),
        ".".join(["1.3.101", str(key.algorithm.oid[-1])]),
        passphrase=password or b"\0",  # PyCryptodome refuses b"", which HMAC pads to the same.
        protection=protection,
        prot_params={"iteration_count": iterations},
        key_params=None,
    )


def ec_private(key, attached):
    curve, point = element(6, key.algorithm.oid), element(3, b"\0", attached)
    return sequence(integer(1), element(4, key.value), element(0xA0, curve), element(0xA1, point))


def strings(*values):
    return b"".join(len(value).to_bytes(4) + value for value in values)


def openssh(key, attached=None, cipher=b"none"):
    attached = attached or public(key)
    blob = strings(b"ssh-ed448", attached)
    private = bytes(8) + blob + strings(key.value + attached, b"me@home") + b"\1\2"
    return (
        b"openssh-key-v1\0" + strings(cipher, b"none", b"") + b"\0\0\0\1" + strings(blob, private)
    )


def putty(key, attached=None, version=3, cipher="none", headers=""):
    return (
        f"PuTTY-User-Key-File-{version}: ssh-ed448\nEncryption: {cipher}\nComment: me@home\n"
        f"Public-Lines: 2\n{lines(strings(b'ssh-ed448', attached or public(key)))}\n{headers}"
        f"Private-Lines: 2\n{lines(strings(key.value))}\nPrivate-MAC: {'0' * 64}\n"
    ).encode()


def dump(key, attached):
    secret, attached = (textwrap.fill(each.hex(":"), 45) for each in (key.value, attached))
    return (
        f"{key.algorithm.name.upper()} Private-Key:\npriv:\n{secret}\npub:\n{attached}\n".encode()
    )


def paired_files(key, attached):
    """The private key files that state a public key too."""
    ec_identifier = sequence(oid("2a8648ce3d0201"), element(6, key.algorithm.oid))
    files = {
        "wolfSSL pair": pkcs8(key, element(0x81, attached)),
        "joined in PKCS#8": pkcs8(key, inner=element(4, key.value + attached)),
        "Erlang": armour("EC PRIVATE KEY", ec_private(key, attached)),
        "EC in PKCS#8": sequence(integer(0), ec_identifier, element(4, ec_private(key, attached))),
        "OpenSSL text": dump(key, attached),
        "joined": key.value + attached,
        "joined, with a line end": key.value + attached + b"\r\n",
        "joined, public first": attached + key.value,
        "joined, big-endian": key.value[::-1] + attached[::-1],
        "joined hex": (key.value + attached).hex().encode(),
        "joined base64": lines(key.value + attached).encode(),
        "joined array": f"char k[] = {{{', '.join(map(hex, key.value + attached))}}};".encode(),
    }
    if key.algorithm is ED448:
        files["OpenSSH"] = armour("OPENSSH PRIVATE KEY", openssh(key, attached))
        files |= {f"PuTTY {version}": putty(key, attached, version) for version in (2, 3)}
    return files


def private_files(key):
    files = paired_files(key, public(key))
    files |= {
        label: armour(label, pkcs8(key)) for label in ("EDDSA PRIVATE KEY", "RSA PRIVATE KEY")
    }
    files["any label"] = armour("My thing", pkcs8(key))
    files["OpenJDK 11"] = pkcs8(key, inner=key.value, parameters=element(5))
    files["no inner string"] = pkcs8(key, inner=key.value)
    files["AES-GCM"] = encrypted(key, PASSWORD, "PBKDF2WithHMAC-SHA3-256AndAES128-GCM")
    files["PKCS#12"] = store(key_bag(key, PASSWORD), password=PASSWORD)
    if key.algorithm is ED448:
        files["DNSSEC"] = (
            f"Private-key-format: v1.3\nAlgorithm: 16 (ED448)\nPrivateKey: {b64(key.value)}\n"
            "Created: 20200101000000\n"
        ).encode()
    return files


def certificate(key, subject):
    issuer, subject = (x509.Name.from_rfc4514_string(f"CN={each}") for each in ("root", subject))
    day = datetime.datetime(2020, 1, 1)
    builder = x509.CertificateBuilder(issuer, subject, standard(key).public_key(), 1, day, day)
    return builder.sign(standard(AUTHORITY), None)


LEAF, ROOT = certificate(ED, "leaf"), certificate(AUTHORITY, "root")
CHAIN = [each.public_bytes(ser.Encoding.DER) for each in (ROOT, LEAF)]


def bag(*certificates, wrap=element):
    signed = wrap(0x30, integer(1), element(0x31), sequence(oid(DATA)), wrap(0xA0, *certificates))
    return wrap(0x30, oid("2a864886f70d010702"), wrap(0xA0, signed))


def public_files():
    blob = strings(b"ssh-ed448-cert-v01@openssh.com", b"nonce", public(ED)) + bytes(99)
    return {
        "PKCS#7": bag(*CHAIN),
        "PKCS#7 in BER": bag(*CHAIN, wrap=indefinite),
        "PKCS#7 in PEM": armour("PKCS #7 SIGNED DATA", bag(*reversed(CHAIN))),
        "PkiPath": sequence(*CHAIN),
        "Netscape": sequence(oid("6086480186f8420205"), element(0xA0, sequence(*CHAIN))),
        "CKA_EC_POINT": element(4, public(ED)),
        "CKA_EC_POINT in hex": element(4, public(ED)).hex().encode(),
        "SSH certificate": f"ssh-ed448-cert-v01@openssh.com {b64(blob)}\n".encode(),
        "SSH blob": b64(strings(b"ssh-ed448", public(ED))).encode(),
        "KEY record": f"a. IN KEY 512 3 16 {b64(public(ED))}\n".encode(),
        "OpenSSL text": f"ED448 Public-Key:\npub:\n  {public(ED).hex(':')}\n".encode(),
    }


def key_bag(key, password, name="", **options):
    kind = "2a864886f70d010c0a0101" if password is None else "2a864886f70d010c0a0102"
    value = pkcs8(key) if password is None else encrypted(key, password, **options)
    names = element(0x31, element(0x1E, name.encode("utf-16-be")))
    attributes = element(0x31, sequence(oid("2a864886f70d010914"), names)) if name else b""
    return sequence(oid(kind), element(0xA0, value), attributes)


def store(*bags, password=None, safes=b"", iterations=1, ber=False):
    """A PFX with these bags in the clear. Its MAC is right only for one iteration."""
    content = sequence(safes, sequence(oid(DATA), element(0xA0, element(4, sequence(*bags)))))
    mac = b""
    if password is not None:  # RFC 7292, appendix B
        text = f"{password.decode()}\0".encode("utf-16-be")
        key = hashlib.sha256(b"\3" * 64 + b"salt" * 16 + (text * 64)[:64]).digest()
        digest = element(4, hmac.digest(key, content, "sha256"))
        info = sequence(sequence(oid("608648016503040201"), element(5)), digest)
        mac = sequence(info, element(4, b"salt"), integer(iterations))
    wrap, string = element, element(4, content)
    if ber:
        wrap, string = (
            indefinite,
            indefinite(0x24, element(4, content[:9]), element(4, content[9:])),
        )
    return wrap(0x30, integer(3), wrap(0x30, oid(DATA), wrap(0xA0, string)), mac)


def written_store(key, password, scheme=pkcs12.PBES.PBESv2SHA256AndAES256CBC):
    """What `cryptography` writes, with the certificates encrypted too."""
    builder = ser.PrivateFormat.PKCS12.encryption_builder().kdf_rounds(1).key_cert_algorithm(scheme)
    cipher = builder.build(password) if password else ser.NoEncryption()
    return pkcs12.serialize_key_and_certificates(b"", key and standard(key), LEAF, [ROOT], cipher)


def stores():
    """Each has the key ED, and opens with PASSWORD."""
    old = pkcs12.PBES.PBESv1SHA1And3KeyTripleDESCBC
    return {
        "AES": written_store(ED, PASSWORD),
        "triple DES": written_store(ED, PASSWORD, old),
        "certificates only": written_store(None, PASSWORD),
        "BER": store(key_bag(ED, PASSWORD), password=PASSWORD, ber=True),
        "only a MAC": store(key_bag(ED, None), password=PASSWORD),
        "PEM": armour("PKCS12", written_store(ED, PASSWORD)),
        "base64": lines(written_store(ED, PASSWORD)).encode(),
    }


def unread_files():
    """By what the refusal must name."""
    packet = b"\x98\x49\x05" + bytes(4) + b"\x16\0\0\0\x3f\x03\x2b\x65\x71\x01\xc8" + public(ED)
    headers = f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{'AB' * 16}\n\n"
    camellia = encrypted(ED, PASSWORD).replace(oid("60864801650304012a"), oid("2a83088c9a4b3d0101"))
    return {
        "OpenPGP key": packet,
        "OpenPGP key, a": armour("PGP PRIVATE KEY BLOCK", packet, "Comment: me\n\n"),
        "GnuPG's agent": f"Key: (private-key (ecc (curve Ed448)(d #{ED.value.hex()}#)))".encode(),
        "GnuPG keybox": b"\0\0\0\x20\1\1\0\2KBXf" + bytes(20) + packet,
        "DEK-Info": armour("PRIVATE KEY", bytes(80), headers),
        "DEK-Info, AES-128-CBC": armour("EC PRIVATE KEY", bytes(80), headers),
        "encrypted OpenSSH": armour("OPENSSH PRIVATE KEY", openssh(ED, cipher=b"aes256-ctr")),
        "encrypted PuTTY": putty(ED, version=2, cipher="aes256-cbc"),
        "encrypted PuTTY key": putty(
            ED, cipher="aes256-cbc", headers="Key-Derivation: Argon2id\nArgon2-Memory: 8192\n"
        ),
        "Camellia": camellia,
        "JKS": b"\xfe\xed\xfe\xed\0\0\0\2" + bytes(99),
        "JCEKS": b"\xce\xce\xce\xce\0\0\0\2" + bytes(99),
        "Bouncy Castle": b"\0\0\0\2\0\0\0\x14" + bytes(99),
        "dump from puttygen": b'key_type="EdDSA"\ncurve_name="Ed448"\n',
        "dump from openssl asn1parse": b"    0:d=0  hl=2 l=  71 cons: SEQUENCE\n",
        "dump from xxd": b"00000000: 3047 0201 0030 0506  0G...0..\n",
        "dump with offsets": b"00000000  30 47 02 01 00 30 05 06  |0G...0..|\n",
        "in an HSM": b"Private-key-format: v1.3\nAlgorithm: 16 (ED448)\nLabel: cGtjczEx\n",
        '"crv" is .ed448., and must be "Ed448"': b'{"kty": "OKP", "crv": "ed448"}',
        '"kty" is .EC., and must be "OKP"': b'{"kty": "EC", "crv": "X448"}',
        "kty is 2": b"\xa3\x01\x02\x20\x07\x21\x58\x39" + public(ED),
    }
