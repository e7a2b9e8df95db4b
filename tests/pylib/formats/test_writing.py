"""What we write is read back by us and by others, and we read what they write."""

import base64
import hashlib
import subprocess
import sys

import asyncssh
import pytest
from jwcrypto.jwk import JWK

from gold448 import InputError
from gold448.algorithms import ED448, X448, X25519
from gold448.formats import FORMATS, RawKey
from gold448.keys.encoding import fingerprint, read_key, write_key
from gold448.keys.loading import public_half
from support import needs

ED = RawKey(ED448, bytes(range(57)), private=True)
X = RawKey(X448, bytes(range(56)), private=True)
SMALL = RawKey(X25519, bytes(range(200, 232)), private=True)
KEYS = [ED, X, public_half(ED), public_half(X), SMALL, public_half(SMALL)]


def openssl(command, data):
    arguments = [needs.program("openssl"), *command.split()]
    return subprocess.run(arguments, input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("key", KEYS, ids=repr)
def test_round_trip(key, format):
    if (key.private and format in ("ssh", "c")) or (format == "ssh" and key.algorithm is not ED448):
        with pytest.raises(InputError, match=r"only public|no format"):
            write_key(key, format)
    else:
        stated = X25519 if key.algorithm is X25519 else None
        assert read_key(write_key(key, format), private=key.private, algorithm=stated) == key


@pytest.mark.parametrize(
    ("key", "format", "password"), [(ED, "jwk", b"pw"), (KEYS[2], "pem", b"pw"), (ED, "pem", b"")]
)
def test_a_password_is_never_dropped(key, format, password):
    with pytest.raises(InputError, match=r"cannot be encrypted|empty"):
        write_key(key, format, password)


@pytest.mark.parametrize("format", ["pem", "der"])
@pytest.mark.parametrize("key", KEYS, ids=repr)
def test_openssl_reads_ours(key, format):
    command = f"pkey -inform {format}" + ("" if key.private else " -pubin")
    assert openssl(command, write_key(key, format)) == write_key(key, "pem")


def test_openssl_decrypts_ours():
    assert openssl("pkey -passin pass:pw", write_key(ED, "pem", b"pw")) == write_key(ED, "pem")


def encrypted_by_openssl(scheme):
    command = f"pkcs8 -provider default -provider legacy -topk8 -passout pass:pw {scheme}"
    return openssl(command, write_key(ED, "pem"))


@pytest.mark.parametrize(
    "scheme",
    [
        "-v2 aes128 -v2prf hmacWithSHA1",
        "-scrypt",
        "-v2 des3",
        "-v2 rc2-cbc",
        "-v1 PBE-MD5-DES",
        "-v1 PBE-SHA1-RC4-128",
        "-v1 PBE-SHA1-3DES",
        "-v1 PBE-SHA1-RC2-40",
    ],
)
def test_we_decrypt_openssls(scheme):
    data = encrypted_by_openssl(scheme)
    assert read_key(data, b"pw") == ED
    with pytest.raises(InputError, match="does not decrypt"):
        read_key(data, b"other")


@pytest.mark.parametrize(
    "scheme", ["-v2 camellia128", "-v2 id-aes256-wrap-pad", "-v1 PBE-SHA1-2DES"]
)
def test_an_unsupported_cipher_is_not_called_a_wrong_password(scheme):
    try:
        assert read_key(encrypted_by_openssl(scheme), b"pw") == ED  # with cryptography before 45
    except InputError as error:
        assert "cipher or KDF is not supported" in str(error)


@pytest.mark.parametrize("key", KEYS, ids=repr)
def test_jwcrypto_agrees(key):
    theirs = JWK.from_json(write_key(key, "jwk"))
    assert theirs.export_to_pem(key.private, None) == write_key(key, "pem")
    assert read_key(theirs.export(key.private).encode()) == key


def test_asyncssh_agrees():
    public = public_half(ED)
    theirs = asyncssh.import_public_key(write_key(public, "ssh"))
    assert theirs.export_public_key("pkcs8-der") == write_key(public, "der")
    theirs.set_comment("me")
    for format in ("openssh", "rfc4716"):
        assert read_key(theirs.export_public_key(format)) == public


def test_the_fingerprint_is_of_the_public_key_info():
    digest = hashlib.sha256(openssl("pkey -pubout -outform der", write_key(ED, "pem"))).digest()
    expected = "SHA256:" + base64.b64encode(digest).decode()[:-1]
    assert fingerprint(public_half(ED)) == fingerprint(ED) == expected


def test_plain_pem_imports_no_other_format_and_no_backend():
    script = (
        "import sys; from gold448.formats import find_key;"
        "find_key(sys.stdin.buffer.read(), public_value=None); print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], input=write_key(ED, "pem"))
    unwanted = b"cryptography gold448.backends gold448.formats.jwk gold448.formats.ssh"
    assert not set(unwanted.split()) & set(output.split())
