"""The server on the host, without our library or a board, and over tables with gaps."""

import pytest
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey
from elftools.elf.elffile import ELFFile

import buildsys
from buildsys import toolchain
from buildsys.device import server_objects
from buildsys.library import BARE
from gold448.link import messages
from support.patching import patched_tree
from support.raw_host import outcome
from support.small_port import CHUNK, SmallPort, Status, built

SECRET, PEER, BASE = bytes(range(56)), b"\x09" * 56, b"\x05".ljust(56, b"\0")
SEED = bytes(range(100, 157))
SIGNING_STEPS = ("begin", "update", "rewind", "finish")
VERIFYING_STEPS = ("begin", "update", "finish")
POSITION = {"operation": 1}
CLAIM = {"public_key": bytes(57), "signature": b"abc".ljust(114)}


def oracle(secret, peer):
    return X448PrivateKey.from_private_bytes(secret).exchange(X448PublicKey.from_public_bytes(peer))


def exchange(call):
    try:
        return call.give(oracle(call.read("secret", 56), call.read("public_key", 56)))
    except ValueError:
        return Status.ZERO_SECRET


def compare(call):
    """Take a signature for valid if it starts with the message, to show which bytes came."""
    if call.context_size:
        return Status.UNSUPPORTED
    return Status.OK if call.read("signature", 3) == call.whole_message() else Status.INVALID


def verdict(reply):
    return messages.enum_name("Verdict", reply.verdict)


X448 = {
    "x448.public_key": lambda call: call.give(oracle(call.read("secret", 56), BASE)),
    "x448.exchange": exchange,
}
VERIFIER = {"ed448.verify": compare}
SIGNER = {
    "ed448.public_key": lambda call: call.give(bytes(57)),
    "ed448.sign": lambda call: call.give(call.read("secret", 57) + call.whole_message().ljust(57)),
}


def test_a_table_of_x448_offers_and_computes_it():
    device = SmallPort(X448)
    assert device.offers() == ["X448"]
    info = device.ask(hello={}).info
    assert (info.board, info.max_chunk, info.clock_hz, info.slots) == ("small", CHUNK, 0, 0)

    key = {"secret": SECRET}
    assert device.ask(x448_public=key).public_key == oracle(SECRET, BASE)
    reply = device.ask(exchange={"key": key, "peer": PEER}, count_cycles=True)
    assert (reply.shared_secret, reply.HasField("cycles")) == (oracle(SECRET, PEER), False)
    assert outcome(device.ask(exchange={"key": key, "peer": bytes(56)})) == "ZERO_SECRET"


def test_every_other_request_is_unsupported():
    device = SmallPort(X448)
    bodies = messages.message_class("Request").DESCRIPTOR.oneofs_by_name["body"].fields
    requests = [{each.name: {} if each.message_type else 115200} for each in bodies]
    requests += [
        {"ed448_public": {"secret": bytes(57)}},
        {"load_signer": {"secret": bytes(57)}},
        {"verify": {**CLAIM, "content": {"message": b"abc"}}},
        {"x448_public": {"slot": 0}},
        {"x448_public": {"secret": SECRET}, "hardened": True},
    ]
    requests.remove({"hello": {}})
    assert {outcome(device.ask(**request)) for request in requests} == {"UNSUPPORTED"}


def test_a_verifier_alone_offers_only_what_it_has():
    device = SmallPort(VERIFIER)
    assert device.offers() == ["ED448_VERIFY"]
    for message, expected in (b"abc", "VALID"), (b"abd", "MISMATCH"), (b"", "MISMATCH"):
        assert verdict(device.ask(verify={**CLAIM, "content": {"message": message}})) == expected
    for request in [
        {"verify": {**CLAIM, "content": {"message": b"abc", "context": b"c"}}},
        {"verify": {**CLAIM, "content": {"digest": bytes(64)}}},
        {"verify": {**CLAIM, "content": {"stream": {}}}},
        {"x448_public": {"secret": SECRET}},
        {"ed448_public": {"secret": SEED}},
        {"load_signer": {"secret": SEED}},
        {"sign": {**POSITION, "content": {"message": b""}}},
    ]:
        assert outcome(device.ask(**request)) == "UNSUPPORTED", request


def test_a_one_shot_signer_is_given_the_seed_again_and_needs_no_state():
    device = SmallPort(SIGNER)
    assert outcome(device.ask(load_signer={"secret": SEED})) == "public_key"
    assert device.holds(SEED)
    signature = device.ask(sign={**POSITION, "content": {"message": b"abc"}}).signature
    assert signature == SEED + b"abc".ljust(57)
    device.ask(hello={})
    assert not device.holds(SEED)


def test_the_seed_does_not_stay_for_a_stream():
    steps = {f"ed448.sign_{step}": lambda _: Status.OK for step in SIGNING_STEPS}
    device = SmallPort(SIGNER | steps)
    device.ask(load_signer={"secret": SEED})
    assert outcome(device.ask(sign={**POSITION, "content": {"stream": {}}})) == "done"
    assert not device.holds(SEED)


@pytest.mark.parametrize(
    ("entries", "limits"),
    [
        (X448, (0, 0)),
        (SIGNER, (CHUNK, 0)),
        (SIGNER | VERIFIER, (CHUNK, CHUNK)),
        (SIGNER | VERIFIER | {"ed448.sign_begin": compare}, (CHUNK, CHUNK)),
        (SIGNER | VERIFIER | {f"ed448.verify_{s}": compare for s in VERIFYING_STEPS}, (CHUNK, 0)),
    ],
)
def test_what_cannot_stream_announces_its_limit(entries, limits):
    info = SmallPort(entries).ask(hello={}).info
    assert (info.max_signed_message, info.max_verified_message) == limits


@pytest.mark.parametrize("refusing", VERIFYING_STEPS)
def test_a_refusal_at_any_step_is_the_verdict_at_the_end(refusing):
    taken = []

    def entry(step):
        def take(call):
            taken.append(step)
            assert step != "update" or call.message is not None
            return Status.S_RANGE if step == refusing else Status.OK

        return take

    device = SmallPort(VERIFIER | {f"ed448.verify_{s}": entry(s) for s in VERIFYING_STEPS})
    assert outcome(device.ask(verify={**CLAIM, "content": {"stream": {}}})) == "done"
    assert outcome(device.ask(chunk={"position": POSITION})) == "done"
    assert verdict(device.ask(finish=POSITION)) == "S_RANGE"
    assert taken[-1] == refusing


@pytest.mark.parametrize("status", [-1, Status.FAILED, Status.INVALID, 99])
def test_a_status_that_does_not_suit_the_entry_releases_nothing(status):
    device = SmallPort(X448 | {"x448.exchange": lambda call: call.give(PEER) or status})
    assert outcome(device.ask(exchange={"key": {"secret": SECRET}, "peer": PEER})) == "INTERNAL"
    assert not device.holds(PEER)


@pytest.mark.parametrize(
    ("given", "sent"), [(None, ""), ("A1", "A1"), ("7" * 40, "7" * 32), ("7" * 31 + "é", "7" * 31)]
)
def test_the_serial_number_is_cut_between_characters(given, sent):
    assert SmallPort(X448, serial=given).ask(hello={}).info.serial_number == sent


def test_a_buffer_too_small_for_a_digest_is_refused():
    assert SmallPort(X448, chunk=64).started
    assert not SmallPort(X448, chunk=63).started


@pytest.mark.parametrize("ticks", [[9_999, 1], [7_000, 65_535], [50] * 200])
def test_the_stored_reply_goes_once_the_ticks_add_up_to_the_timeout(ticks):
    device = SmallPort(X448)
    shared = device.ask(exchange={"key": {"secret": SECRET}, "peer": PEER}).shared_secret
    assert not device.holds(SECRET)
    for milliseconds in ticks:
        assert device.holds(shared)
        device.library.gold448_server_tick(milliseconds)
    assert not device.holds(shared)


@pytest.mark.parametrize("chunk", [CHUNK, 70_000])
@pytest.mark.parametrize(
    ("excess", "expected"), [(0, "verdict"), (1, "MALFORMED"), (16, "DAMAGED_FRAME")]
)
def test_a_frame_holds_the_largest_request(chunk, excess, expected):
    device = SmallPort({"ed448.verify": lambda _: Status.OK}, chunk=chunk)
    content = {"message": bytes(chunk + excess), "context": bytes(255)}
    flags = {"count_cycles": True, "hardened": True}
    assert outcome(device.ask(verify={**CLAIM, "content": content}, **flags)) == expected


@pytest.mark.parametrize(
    ("field", "expected"),
    [("12 01 07", "UNSUPPORTED"), ("10 07", "MALFORMED"), ("15 07070707", "MALFORMED")],
    ids=["bytes", "varint", "fixed32"],
)
def test_a_chunk_is_bytes_and_not_a_number(field, expected):
    data = bytes.fromhex(field)
    payload = messages.encode_request(id=1) + bytes([10 << 3 | 2, len(data)]) + data
    assert outcome(SmallPort(X448).raw(payload)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("header", ["gold448.h", "board.h"])
def test_the_server_cannot_include_the_library_or_a_board(header, tmp_path):
    root = patched_tree(tmp_path, "server/server.c", "^", f'#include "{header}"\n')
    with pytest.raises(buildsys.BuildError, match=f"'{header}' file not found"):
        built(root=root)


@pytest.mark.slow
def test_it_compiles_without_warnings_where_an_int_has_16_bits():
    compiler = (toolchain.zig(), "cc", "-target", "msp430-freestanding", "-ffreestanding", "-Os")
    flags = ("-std=c11", "-g0", "-Wall", "-Wextra", "-Werror")
    tools = toolchain.Toolchain(buildsys.Variant(), (*compiler, *flags), ())
    with server_objects(tools, includes=[BARE])[0].open("rb") as file:
        assert ELFFile(file)["e_machine"] == "EM_MSP430"
