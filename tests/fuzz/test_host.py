"""The host's decoders: of frames and replies from a device, and of key files."""

import contextlib
import itertools
from functools import partial

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gold448.algorithms import X448
from gold448.device.conversation import Conversation
from gold448.device.diagnostics import representation
from gold448.device.pin import Lock
from gold448.device.slots import Slots
from gold448.device.spec import parse
from gold448.errors import DeviceError, InputError, PinError, StoreError
from gold448.formats import der, ssh
from gold448.keys.encoding import public_value, read_key
from gold448.link import frames, messages
from support import dialects

Reply = messages.message_class("Reply")
INFO = {"protocol_version": 1, "max_chunk": 1024, "capabilities": range(1, 8)}

numbers = st.integers(0, 12) | st.integers(0, 2**31 - 1)
blobs = st.sampled_from([0, 1, 55, 56, 57, 58, 113, 114, 115]).flatmap(
    lambda size: st.binary(min_size=size, max_size=size)
)
infos = st.fixed_dictionaries(
    {"protocol_version": st.just(1) | numbers, "board": st.text(), "build": st.text()},
    optional={"max_chunk": numbers, "capabilities": st.lists(numbers), "clock_hz": numbers},
)
forms = st.fixed_dictionaries(dict.fromkeys(["limbs", "limb_bytes", "radix_bits"], numbers))
pins = st.fixed_dictionaries(
    {"salt": st.just(bytes(16)) | blobs, "tries_left": numbers},
    optional={"attempt": numbers, "unlocked": st.booleans()},
)
slots = st.fixed_dictionaries(
    {"type": numbers, "public_key": blobs | st.binary(min_size=32, max_size=32)},
    optional={"label": st.binary(), "require_touch": st.booleans()},
)
BODIES = {
    **dict.fromkeys(["public_key", "shared_secret", "signature", "result"], blobs),
    **{"error": numbers, "verdict": numbers, "info": infos, "representation": forms},
    **{"done": st.just({}), "pin": pins, "slot": slots, "store": numbers},
}
replies = st.one_of([st.fixed_dictionaries({name: body}) for name, body in BODIES.items()]).map(
    lambda fields: Reply(**fields).SerializeToString()
)


@st.composite
def mangled(draw, originals):
    data = draw(originals)
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(st.binary(max_size=3)) + data[at + draw(st.integers(0, 3)) :]


framed = st.binary(max_size=600).map(frames.encode)
streams = st.lists(framed | mangled(framed) | st.binary(), max_size=5).map(b"".join)


@given(streams, st.lists(st.integers(0, 600)))
def test_how_a_stream_is_cut_makes_no_difference(stream, cuts):
    reader, edges = frames.Reader(), [0, *sorted(cuts), None]
    pieces = [stream[start:end] for start, end in itertools.pairwise(edges)]
    assert [p for piece in pieces for p in reader.feed(piece)] == frames.Reader().feed(stream)


@given(streams)
def test_only_what_was_framed_comes_out_and_the_reader_recovers(stream):
    *payloads, last = frames.Reader().feed(stream + frames.encode(b"next"))
    assert last == b"next"
    for payload in payloads:
        # The code after a final full run is optional.
        assert payload is None or frames.encode(payload)[1:-2] in stream


@settings(max_examples=300)
@given(st.binary() | mangled(replies))
def test_a_payload_is_a_reply_or_nothing(payload):
    reply = messages.decode_reply(payload)
    if reply is not None:
        assert messages.decode_reply(reply.SerializeToString()) == reply
        assert messages.enum_name("Error", reply.error).isidentifier() or reply.error < 0


class ScriptedPort:
    """Answers with the given payloads, under the right ids, and is then unplugged."""

    baudrate = 115200
    in_waiting = 0

    def __init__(self, payloads):
        self.payloads, self.pending = list(payloads), b""

    def write(self, data):
        for request in filter(None, frames.Reader().feed(data)):
            if self.payloads:
                header = Reply(id=messages.message_class("Request").FromString(request).id)
                self.pending += frames.encode(header.SerializeToString() + self.payloads.pop(0))

    def read(self, size):
        if not self.pending:
            raise OSError("unplugged")
        data, self.pending = self.pending, b""
        return data

    def close(self):
        pass


@given(infos.map(lambda info: Reply(info=info).SerializeToString()) | mangled(replies))
def test_any_greeting_gives_printable_facts_or_a_device_error(payload):
    try:
        info = Conversation(ScriptedPort([payload]), parse("mock")).info
    except DeviceError as error:
        assert str(error).isprintable()
    else:
        assert (info.board + info.build).isprintable() and info.max_chunk > 0


@settings(max_examples=200)
@given(replies | mangled(replies))
@example(Reply(error="ERROR_ZERO_SECRET").SerializeToString())
@example(Reply(error="ERROR_MESSAGE_CHANGED").SerializeToString())
def test_any_reply_gives_a_well_formed_result_or_our_own_error(payload):
    def device():
        return Conversation(
            ScriptedPort([Reply(info=INFO).SerializeToString(), payload]), parse("mock")
        )

    with contextlib.suppress(DeviceError, InputError):
        assert len(device().exchanger(X448, bytes(56)).exchange(bytes(56))) == 56
    with contextlib.suppress(DeviceError):
        assert len(device().signer(bytes(57)).public()) == 57
    with contextlib.suppress(DeviceError):
        assert representation(device()).limbs > 0


def serialized(name, bodies):
    return bodies.map(lambda body: Reply(**{name: body}).SerializeToString())


def device_with_a_store(payloads):
    info = INFO | {"capabilities": range(1, 17), "slots": 8}
    port = ScriptedPort([Reply(info=info).SerializeToString(), *payloads])
    return Conversation(port, parse("mock"))


@given(serialized("slot", slots) | mangled(replies))
def test_any_slot_is_described_printably_or_is_our_own_error(payload):
    with contextlib.suppress(DeviceError, InputError, StoreError):
        key = Slots(device_with_a_store([payload]), cross_check=False).describe(0)
        assert key is None or (key.label.isprintable() and len(key.public_key) in (32, 56, 57))


pin_errors = st.sampled_from(["ERROR_STATE", "ERROR_PIN_WRONG", "ERROR_PIN_BLOCKED"])
verdicts = serialized("error", pin_errors) | serialized("done", st.just({})) | mangled(replies)


@pytest.mark.usefixtures("cheap_scrypt")
@given(st.lists(st.tuples(serialized("pin", pins), verdicts), min_size=1, max_size=4))
def test_any_answers_to_unlocking_end_it_or_give_our_own_error(rounds):
    asked = []
    device = device_with_a_store(itertools.chain(*rounds))
    try:
        Lock(device, lambda left: asked.append(left) or "1234").open()
    except (DeviceError, PinError, StoreError) as error:
        assert str(error).isprintable()
    assert len(asked) <= 1 and 0 not in asked


KEY_FILES = [*dialects.private_files(dialects.ED).values(), *dialects.public_files().values()]
KEY_FILES += [*dialects.stores().values(), *dialects.unread_files().values()]
# Damage to base64 mostly ends at its decoder, so these are damaged before they are armoured.
ARMOURED = {
    "OPENSSH PRIVATE KEY": dialects.openssh(dialects.ED),
    "PKCS7": dialects.public_files()["PKCS#7"],
}
damaged_key_files = mangled(st.sampled_from(KEY_FILES)) | st.one_of(
    [mangled(st.just(data)).map(partial(dialects.armour, name)) for name, data in ARMOURED.items()]
)


@st.composite
def rewritten(draw):
    """One byte is changed and none moves, so that the lengths still lead to the inner fields."""
    data = bytearray(draw(st.sampled_from(KEY_FILES)))
    data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data)


@settings(max_examples=600)
@given(damaged_key_files | rewritten(), st.sampled_from([None, b"", dialects.PASSWORD]))
@example(dialects.armour("OPENSSH PRIVATE KEY", dialects.openssh(dialects.ED)[:60]), None)
def test_any_key_file_gives_a_key_or_a_refusal_that_shows_no_secret(data, password):
    try:
        key = read_key(data, password, private=False)
    except InputError as error:
        said = " ".join([str(error), *error.hints])
        assert said.isprintable() and error.hints and not dialects.shows_secret(said)
    else:
        assert len(public_value(key)) == key.algorithm.key_size


@given(st.binary(max_size=70_000) | st.integers(0, 70_000).map(bytes))
def test_a_der_element_of_any_size_is_read_back(content):
    assert der.split(der.element(4, content) + b"rest") == (4, content, b"rest")


def test_a_key_reader_that_trusts_a_length_is_caught(monkeypatch):
    monkeypatch.setattr(ssh, "strings", lambda data, count: [data])
    with pytest.raises(ValueError, match="unpack"):
        test_any_key_file_gives_a_key_or_a_refusal_that_shows_no_secret()


def test_a_reader_that_ignores_the_checksum_is_caught(monkeypatch):
    decode = frames.decode
    monkeypatch.setattr(frames, "decode", lambda frame: decode(frame) or frame[1:-4])
    with pytest.raises(AssertionError):
        test_only_what_was_framed_comes_out_and_the_reader_recovers()
