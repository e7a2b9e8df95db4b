"""Seed sessions for harness.c, and a way to run it. `make fuzz` calls this with FOLDER SECONDS."""

import subprocess
import sys
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

import buildsys
from gold448.link import frames, messages

HARNESS = Path(__file__).with_name("harness.c")
SEPARATOR = b"\xfe\xa7"
FRAMED, RAW, REPEAT, PAUSE, OVERRUN, UNLOCK, BUTTON, RESET = (bytes([kind]) for kind in range(8))
PRESS, HOLD = BUTTON + bytes([0, 0, 1, 0]), BUTTON + bytes([1, 1, 1, 1])
ELEMENT = bytes(range(56)) + bytes(4)  # in the 32-bit kernel's form


def session(*requests, kind=FRAMED):
    """Requests with the ids 1, 2, ...; a step given as bytes goes in as it is."""

    def encoded(number, step):
        if isinstance(step, bytes):
            return step
        return (UNLOCK if "unlock" in step else kind) + messages.encode_request(id=number, **step)

    return SEPARATOR.join(encoded(*each) for each in enumerate(requests, 1))


def pin_and_touch_seeds():
    """These use X25519 keys where they can, since those cost the least."""
    key, new = b"k" * 32, b"n" * 32
    agree = {"x25519_exchange": {"key": {"slot": 1}, "peer": b"\x09" * 32}}

    def store(**fields):
        return {"store_key": {"slot": 1, "type": "KEY_TYPE_X25519", "secret": b"s" * 32, **fields}}

    def set_pin(key):
        return {"set_pin": {"salt": key[:16], "key": key, "entropy": b"e" * 32}}

    def unlock(key):
        return {"unlock": {"key": key, "attempt": 1}}  # The harness corrects the attempt.

    signer = store(slot=0, type="KEY_TYPE_ED448", secret=b"s" * 57, require_touch=True)
    load = {"load_signer": {"slot": 0}}
    return {
        "pin": session(
            set_pin(key), {"describe_pin": {}}, RESET, unlock(key), set_pin(new), {"remove_pin": {}}
        ),
        "sealed": session(
            set_pin(key), store(), {"hello": {}}, {"describe_slot": 1}, unlock(key), agree
        ),
        "sealed_later": session(store(), set_pin(key), unlock(key), {"delete_slot": 1}),
        "full_log": session(set_pin(key), *[unlock(key)] * 4, unlock(new), unlock(key)),
        "blocked": session(set_pin(key), *[unlock(new)] * 8, unlock(key), {"erase_store": {}}),
        "touch": session(store(require_touch=True), agree, HOLD, agree, PRESS, agree),
        "touch_and_pin": session(signer, set_pin(key), load, PRESS, load),
    }


def seeds():
    """Sessions by name. Only the PIN and the button refuse anything in them."""
    seed, x448 = bytes(range(57)), {"secret": bytes(range(56))}
    key = Ed448PrivateKey.from_private_bytes(seed)
    signed = {"public_key": key.public_key().public_bytes_raw(), "signature": key.sign(b"abc")}
    load = {"load_signer": {"secret": seed}}

    def sign(**content):
        return {"sign": {"operation": 1, "content": content}}

    def verify(**content):
        return {"verify": {**signed, "content": content}}

    def at(offset):
        return {"operation": 1, "offset": offset}

    def chunk(offset, data=b"abc"):
        return {"chunk": {"position": at(offset), "data": data}}

    passes = (load, sign(stream={}), chunk(0), {"rewind": at(3)}, chunk(3), {"finish": at(6)})
    return {
        **pin_and_touch_seeds(),
        "hello": session({"hello": {}}),
        "raw": RAW + frames.encode(messages.encode_request(id=1, hello={})),
        "x448_public": session({"x448_public": x448, "count_cycles": True}),
        "exchange": session({"exchange": {"key": x448, "peer": b"\x05" * 56}}),
        "x25519": session(
            {"x25519_public": {"secret": seed[:32]}},
            {"x25519_exchange": {"key": {"secret": seed[:32]}, "peer": b"\x09" * 32}},
            {"diagnose": {"routine": "ROUTINE_P25519_FIELD_SQR", "a": seed[:32]}},
        ),
        "ed448_public": session({"ed448_public": {"secret": seed}}),
        "sign": session(load, sign(message=b"abc", context=b"c")),
        "sign_digest": session(load, sign(digest=b"d" * 64, context=b"c" * 255)),
        "sign_stream": session(*passes),
        "repeats": session(*passes, kind=REPEAT),
        "verify": session(verify(message=b"abc")),
        "verify_digest": session(verify(digest=b"d" * 64)),
        "verify_largest": session(verify(message=b"m" * 1024, context=b"c" * 255)),
        "verify_stream": session(verify(stream={}), chunk(0), PAUSE + b"\x05", {"finish": at(3)}),
        "abandoned": session(verify(stream={}), chunk(0, b"m" * 1024), PAUSE + b"\xff"),
        "slots": session(
            {"store_key": {"slot": 1, "type": "KEY_TYPE_X448", "label": b"l", **x448}},
            {"store_key": {"slot": 2, "type": "KEY_TYPE_ED448", "entropy": seed[:32]}},
            {"x448_public": {"slot": 1}},
            {"delete_slot": 1},
            {"describe_slot": 1},
        ),
        "hardened": session(*({**step, "hardened": True} for step in passes)),
        "hardened_slot": session(
            {"store_key": {"type": "KEY_TYPE_X448", **x448}, "hardened": True},
            {"exchange": {"key": {"slot": 0}, "peer": b"\x05" * 56}},
        ),
        "store": session({"describe_store": {}}, {"erase_store": {}}),
        "describe": session({"diagnose": {"routine": "ROUTINE_DESCRIBE"}}),
        "reduce": session({"diagnose": {"routine": "ROUTINE_SCALAR_REDUCE", "a": b"\xff" * 114}}),
        "mul_add": session(
            {"diagnose": {"routine": "ROUTINE_SCALAR_MUL_ADD", **dict.fromkeys("abc", seed[:56])}}
        ),
        "multiply": session(
            {"diagnose": {"routine": "ROUTINE_FIELD_MUL", **dict.fromkeys("ab", ELEMENT)}}
        ),
    }


def command(program, folder, *options, only=()):
    """Writes the seeds, or `only` those named, into `folder`. Returns the command that fuzzes."""
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for name, data in seeds().items():
        if name in only or not only:
            (corpus / name).write_bytes(data)
    limits = ["-max_len=4096", "-timeout=60", "-reload=0"]
    return [program, corpus, f"-artifact_prefix={folder}/", *limits, *options]


def main(folder, seconds):
    program = buildsys.fuzzer(HARNESS)
    status = subprocess.call(command(program, Path(folder), f"-max_total_time={int(seconds)}"))
    if status:
        print(f"To replay an input that was saved above: {program} FILE", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
