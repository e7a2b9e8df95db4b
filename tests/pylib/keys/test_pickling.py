"""What crosses between processes: public keys and errors."""

import pickle
import subprocess
import sys

import pytest

import gold448
from gold448.errors import Gold448Error
from gold448.formats.rawkey import NoIdError, OtherAlgorithmError
from gold448.link.channel import RefusedError

KEY = gold448.Ed448PrivateKey.from_private_bytes(bytes(57))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_public_key_pickles_before_and_after_use(protocol):
    public = gold448.Ed448PublicKey.from_public_bytes(KEY.public_key().public_bytes_raw())
    for _ in range(2):
        copy = pickle.loads(pickle.dumps(public, protocol))
        assert copy == public
        gold448.verify_many([(each, KEY.sign(b"m"), b"m") for each in (copy, public)])


def test_a_key_on_a_device_does_not_come_back_on_the_host():
    with gold448.connect("sim") as device, pytest.raises(TypeError, match="verifies on a device"):
        pickle.dumps(gold448.Ed448PublicKey.from_public_bytes(bytes(57), backend=device))


def family(kind):
    return {kind}.union(*map(family, kind.__subclasses__()))


def test_every_error_comes_back_whole():
    info = gold448.KeyInfo(1, "Ed448", "label", True, bytes(57))
    special = [
        RefusedError("sim", "STATE"),
        OtherAlgorithmError("RSA"),
        NoIdError("a"),
        gold448.StoreError("damaged", "a hint", intact=[info]),
        gold448.PinError("wrong", "a hint", tries_left=3),
    ]
    others = family(Gold448Error) - set(map(type, special))
    for error in [*special, *(kind("cause", "one", "two") for kind in others)]:
        error.add_note("in item 3")
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_the_modules_come_with_the_package_but_not_with_a_star():
    code = """import gold448
assert gold448.ed448.Ed448PrivateKey is gold448.Ed448PrivateKey
assert "x448" in dir(gold448) and gold448.x448.X448PrivateKey is gold448.X448PrivateKey
from gold448 import *
assert "ed448" not in globals()"""
    subprocess.run([sys.executable, "-c", code], check=True)
