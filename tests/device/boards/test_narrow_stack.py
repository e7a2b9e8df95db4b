"""On AVR and MSP430 nothing guards the stack, so the deepest request must fit in it."""

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

import buildsys
from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from gold448.link import messages
from gold448.sim.errors import CrashError
from support.boards import NARROW
from support.patching import patched_tree
from support.raw_host import RawHost, outcome

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("board", NARROW)]

# An interrupt may come at the deepest point. Handlers do not nest, call nothing and have no frame,
# so one pushes at most the return address, the status and every register.
INTERRUPT = 3 + 1 + 32

SEED, MESSAGE = bytes(range(57)), b"m" * 128
KEY = Ed448PrivateKey.from_private_bytes(SEED)
SIGNED = {"public_key": KEY.public_key().public_bytes_raw(), "signature": KEY.sign(MESSAGE)}
DEEPEST = {"verify": {**SIGNED, "content": {"message": MESSAGE}}}
# The sizes of each routine's operands.
ROUTINES = {
    **{f"FIELD_{name}": (56, 56) for name in ("MUL", "ADD", "SUB", "ADD_SCALED")},
    **{f"FIELD_{name}": (56,) for name in ("SQR", "INVERT", "ENCODE")},
    **{f"P25519_FIELD_{name}": (32, 32) for name in ("MUL", "ADD", "SUB")},
    **{f"P25519_FIELD_{name}": (32,) for name in ("SQR", "INVERT", "ENCODE")},
    **dict.fromkeys(("DESCRIBE", "P25519_DESCRIBE", "NOTHING"), ()),
    "FIELD_MUL_WORD": (56, 4),
    "SCALAR_REDUCE": (114,),
    "SCALAR_MUL_ADD": (56, 56, 56),
    "SCALAR_FRACTION": (56,),
    "BYTES_EQUAL": (64, 64, 1),
    "POINT_DOUBLE": (56, 56, 56),
}


def requests():
    """Every kind that the boards carry out."""

    def at(offset):
        return {"operation": 99, "offset": offset}

    def chunk(offset):
        return {"chunk": {"position": at(offset), "data": MESSAGE}}

    yield {"hello": {}}
    yield {"x448_public": {"secret": SEED[:56]}}
    yield {"exchange": {"key": {"secret": SEED[:56]}, "peer": SEED[1:]}}
    yield {"x25519_public": {"secret": SEED[:32]}}
    yield {"x25519_exchange": {"key": {"secret": SEED[:32]}, "peer": SEED[1:33]}}
    yield {"ed448_public": {"secret": SEED}}
    for form in {"message": MESSAGE}, {"digest": bytes(64)}, {"stream": {}}:
        yield {"id": 99, "load_signer": {"secret": SEED}}
        yield {"sign": {"operation": 99, "content": {"context": b"c" * 255, **form}}}
    yield from (chunk(0), {"rewind": at(128)}, chunk(128), {"finish": at(256)})
    yield DEEPEST
    yield {"verify": {**SIGNED, "content": {"digest": bytes(64)}}}
    yield {"id": 99, "verify": {**SIGNED, "content": {"stream": {}}}}
    yield from (chunk(0), {"finish": at(128)})
    for name, sizes in ROUTINES.items():
        operands = {each: b"\x11" * size for each, size in zip("abc", sizes, strict=False)}
        yield {"diagnose": {"routine": f"ROUTINE_{name}", **operands}}


def spare_stack(board, elf, requests):
    """The bytes of stack that these requests, and refusals, leave unused."""
    host = RawHost(board, elf)
    cpu = host.machine.cpu
    info = host.ask(hello={}).info
    cpu.state.lowest_sp = 0xFFFF
    for request in requests:
        reply = host.ask(**request, count_cycles=True)
        assert not reply.HasField("error"), (outcome(reply), request)
        assert reply.cycles / info.clock_hz < info.max_work_ms / 1000  # as the board promises
    assert host.tell(store_key={"slot": 1}) == "UNSUPPORTED"
    assert outcome(*host.raw(b"\0noise\0")) == "DAMAGED_FRAME"
    (stack,) = [section for section in Elf(elf, None).sections if section.name == ".stack"]
    return cpu.state.lowest_sp - (stack.address - cpu.DATA)


def test_the_deepest_request_leaves_room_for_an_interrupt(board):
    everything = list(requests())
    routines = {each["diagnose"]["routine"] for each in everything if "diagnose" in each}
    enum = messages.message_class("Diagnose").DESCRIPTOR.fields_by_name["routine"].enum_type
    assert routines == {*enum.values_by_name} - {"ROUTINE_UNSPECIFIED"}
    spare = spare_stack(board, firmware_path(board), everything)
    assert spare >= INTERRUPT


def test_an_overflow_is_caught(board, tmp_path):
    """A byte of chunk takes a byte from the stack."""
    facts = buildsys.board.load(board)
    chunk = facts.chunk + spare_stack(board, firmware_path(board), [DEEPEST]) + 16
    path = f"boards/{facts.processor.name}/{board}/board.toml"
    root = patched_tree(tmp_path, path, r"chunk = .*?stack = \d+", f"chunk = {chunk}\nstack = 0")
    elf = buildsys.firmware(board, buildsys.Variant(root=root))
    assert spare_stack(board, elf, [{"hello": {}}]) > INTERRUPT
    with pytest.raises(CrashError):
        spare_stack(board, elf, [DEEPEST])
