"""The rules of docs/protocol.md, frame by frame, on the shipped image."""

import hashlib

import pytest
import unicorn
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey

from support.raw_host import RawHost, outcome

SEED = hashlib.shake_256(b"seed").digest(57)
KEY = {"secret": SEED}
ORACLE = Ed448PrivateKey.from_private_bytes(SEED)
PREFIX = hashlib.shake_256(SEED).digest(114)[57:]
OPERATION = 0xABCD


class Host(RawHost):
    def begin(self):
        self.ask(id=OPERATION, load_signer=KEY)
        assert self.tell(**sign(stream={})) == "done"


@pytest.fixture
def host():
    return Host()


def at(offset, operation=OPERATION):
    return {"operation": operation, "offset": offset}


def chunk(offset, data=b"abc", operation=OPERATION):
    return {"chunk": {"position": at(offset, operation), "data": data}}


def sign(**content):
    return {"sign": {"operation": OPERATION, "content": content}}


def finish_abc(host):
    """Complete a signature whose first pass has taken b"abc"."""
    host.ask(rewind=at(3))
    host.ask(**chunk(3))
    return host.ask(finish=at(6)).signature


def test_a_repeated_chunk_is_hashed_once(host):
    host.begin()
    first, second = host.raw(host.frame(**chunk(0)) * 2)
    assert first == second
    assert finish_abc(host) == ORACLE.sign(b"abc")


def test_a_repeated_finish_gets_the_stored_signature(host):
    host.begin()
    host.ask(**chunk(0))
    finish_abc(host)
    assert host.ask(id=host.id, finish=at(6)).signature == ORACLE.sign(b"abc")
    assert host.tell(finish=at(6)) == "STATE"


def test_the_same_id_with_other_content_is_a_new_request(host):
    host.ask(id=7, hello={})
    assert host.tell(id=7, ed448_public=KEY) == "public_key"


def test_a_first_pass_chunk_is_refused_in_the_second(host):
    host.begin()
    late = host.frame(**chunk(0))
    host.raw(late)
    host.ask(rewind=at(3))
    assert outcome(*host.raw(late)) == "OFFSET"


@pytest.mark.parametrize("second", [b"abd", b"ab", b"abcd", b""])
def test_a_changed_second_pass_gives_no_signature(host, second):
    host.begin()
    host.ask(**chunk(0))
    host.ask(rewind=at(3))
    host.ask(**chunk(3, second))
    assert host.tell(finish=at(3 + len(second))) == "MESSAGE_CHANGED"
    assert not host.holds(PREFIX)


def test_damaged_frames_change_nothing(host):
    host.begin()
    good = host.frame(**chunk(0))
    host.raw(good)
    flips = [good[:i] + bytes([good[i] ^ 0x10]) + good[i + 1 :] for i in range(1, len(good) - 1)]
    for bad in [*flips, good[:-3] + b"\0", b"\x01\0", b"\x02\x01\0", b"\x55" * 3000 + b"\0"]:
        assert {(r.id, outcome(r)) for r in host.raw(bad)} == {(0, "DAMAGED_FRAME")}
    assert outcome(*host.raw(good)) == "done"
    assert finish_abc(host) == ORACLE.sign(b"abc")


def test_a_request_gets_through_after_half_a_frame(host):
    frame = host.frame(hello={})
    assert [outcome(r) for r in host.raw(frame[:5] + frame)] == ["DAMAGED_FRAME", "info"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"hello": {}}, "info"),
        ({"x448_public": {"secret": bytes(56)}}, "public_key"),
        (chunk(1), "OFFSET"),
        (chunk(1 << 32), "OFFSET"),
        (chunk(0, operation=1), "STATE"),
        ({"finish": at(0)}, "STATE"),
        (sign(message=b""), "STATE"),
        ({}, "UNSUPPORTED"),
        ({"ed448_public": {}}, "UNSUPPORTED"),
        ({"load_signer": {"secret": b""}}, "LENGTH"),
        ({"x448_public": {"secret": bytes(57)}}, "LENGTH"),
        ({"exchange": {"key": {"secret": bytes(56)}, "peer": bytes(55)}}, "LENGTH"),
        ({"exchange": {"key": {"secret": bytes(56)}, "peer": bytes(56)}}, "ZERO_SECRET"),
        ({"verify": {"public_key": bytes(57), "signature": bytes(113)}}, "LENGTH"),
        ({"verify": {"public_key": bytes(57), "signature": bytes(114)}}, "UNSUPPORTED"),
        (chunk(0, bytes(1025)), "MALFORMED"),
        (sign(context=bytes(257), message=b""), "MALFORMED"),
        (
            {
                "verify": {
                    "public_key": bytes(57),
                    "signature": bytes(114),
                    "content": {"context": bytes(256)},
                }
            },
            "LENGTH",
        ),
        ({"id": 0, "hello": {}}, "MALFORMED"),
    ],
)
def test_any_other_request_ends_the_operation(host, fields, expected):
    host.begin()
    assert host.holds(PREFIX)
    assert outcome(*host.raw(host.frame(**fields))) == expected
    assert not host.holds(PREFIX)
    assert host.tell(**chunk(0)) == "STATE"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([chunk(0)], "STATE"),
        ([sign(digest=bytes(63))], "LENGTH"),
        ([sign(context=bytes(256), message=b"")], "LENGTH"),
        ([sign()], "UNSUPPORTED"),
        ([sign(message=b""), sign(message=b"")], "STATE"),
        ([sign(stream={}), {"rewind": at(0)}, {"rewind": at(0)}], "STATE"),
    ],
)
def test_wrong_steps_after_loading_a_key(host, steps, expected):
    host.ask(id=OPERATION, load_signer=KEY)
    assert [host.tell(**step) for step in steps][-1] == expected
    assert not host.holds(PREFIX)


def test_a_signature_leaves_no_secret(host):
    host.ask(id=OPERATION, load_signer=KEY)
    assert host.ask(**sign(message=b"abc")).signature == ORACLE.sign(b"abc")
    assert not host.holds(SEED + hashlib.shake_256(SEED).digest(114))


@pytest.mark.parametrize("ending", ["hello", "timeout", "reset"])
def test_the_stored_shared_secret_is_wiped(host, ending):
    peer = X448PrivateKey.from_private_bytes(bytes(56)).public_key().public_bytes_raw()
    shared = host.ask(exchange={"key": {"secret": SEED[:56]}, "peer": peer}).shared_secret
    assert host.holds(shared)
    assert not host.holds(SEED)
    if ending == "hello":
        host.ask(hello={})
    elif ending == "timeout":
        host.machine.idle(10.1)
    else:
        host.reset()
    assert not host.holds(shared)


def test_requests_postpone_the_timeout_and_noise_does_not(host):
    timeout = host.ask(hello={}).info.idle_timeout_ms / 1000
    host.begin()
    for offset in (0, 3):
        host.machine.idle(0.7 * timeout)
        assert host.tell(**chunk(offset)) == "done"
    for _ in range(2):
        host.raw(b"noise\0")
        host.machine.idle(0.7 * timeout)
    assert not host.holds(PREFIX)
    assert host.tell(**chunk(6)) == "STATE"


def test_half_a_frame_is_wiped_after_the_timeout(host):
    host.raw(host.frame(load_signer=KEY)[:-2])
    assert host.holds(SEED)
    host.machine.idle(10.1)
    assert not host.holds(SEED)


def test_cycles_come_only_when_asked_for(host):
    assert not host.ask(ed448_public=KEY).HasField("cycles")
    counts = [host.ask(count_cycles=True, ed448_public=KEY).cycles for _ in range(2)]
    assert 500_000 < counts[0] == counts[1] < 900_000


def test_framing_takes_one_path_whatever_the_bytes(host):
    blocks = []
    host.machine.cpu.hook_add(unicorn.UC_HOOK_BLOCK, lambda _, at, *rest: blocks.append(at))

    def path(request_id, secret):
        # The length is wrong, so no arithmetic runs. The id puts zeros into the reply.
        host.ask(hello={})
        blocks.clear()
        assert host.tell(id=request_id, load_signer={"secret": secret}) == "LENGTH"
        return list(blocks)

    expected = path(0x11223344, SEED[:56])
    assert path(0x01000000, bytes(56)) == expected
    assert path(0xFFFFFFFF, b"\xff" * 56) == expected
    assert path(0x00FF0000, b"\x00\x01" * 28) == expected
    assert path(0x11223344, SEED[:55]) != expected
