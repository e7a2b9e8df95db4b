"""The shared sample files give the results that their manifests state."""

import pytest

from gold448 import Ed448PublicKey, InputError, load_private_key, load_public_key
from gold448.conformance.suites import acvp
from gold448.formats import read_signature
from support import manifests


def verify(folder, entry, data):
    key = Ed448PublicKey.from_public_bytes(bytes.fromhex(entry["public_key"]))
    signature, context = read_signature(data), bytes.fromhex(entry.get("context") or "")
    message = (folder / entry["message"]).read_bytes()
    key.verify(signature, message, context=context, prehash=bool(entry.get("prehash")))
    if "digest" in entry:
        key.verify_digest(signature, (folder / entry["digest"]).read_bytes(), context=context)
    return key


def use(folder, entry):
    if entry["kind"] == "vectors":  # The command line's test runs their cases.
        return acvp.load(folder / entry["file"])
    data = (folder / entry["file"]).read_bytes()
    if entry["kind"] == "signature":
        return verify(folder, entry, data)
    password = None if entry["password"] is None else entry["password"].encode()
    private = entry["kind"] in ("private-key", "bundle")
    hints = {"private": private, "algorithm": entry["algorithm"]} if entry.get("needs_hint") else {}
    key = load_public_key(data, password, kid=entry.get("kid"), **hints)
    if private:
        assert load_private_key(data, password).public_key() == key
    elif entry["expect"] == "accept" and entry["file"] == "public-key.h":
        with pytest.raises(InputError, match="public key"):
            load_private_key(data)
    return key


def check(folder, entry):
    if entry["expect"] == "refuse":
        try:
            use(folder, entry)
        except InputError as error:
            return manifests.check_refusal(entry, str(error))
        raise AssertionError("accepted")
    if entry["kind"] == "vectors":
        assert use(folder, entry)
    elif entry["kind"] != "message":
        assert use(folder, entry).public_bytes_raw().hex() == entry["public_key"]


@pytest.mark.parametrize("name", manifests.FOLDERS)
def test_every_entry_gives_its_result(name):
    manifests.check_every_entry(name, check)
