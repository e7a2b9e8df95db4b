"""The store suite's cases for keys: what they catch, and what they leave behind."""

import contextlib
import dataclasses
import json
import re
from pathlib import Path

import pytest

import buildsys
from gold448.conformance import runner
from gold448.device.conversation import Conversation
from gold448.link.channel import RefusedError
from support.campaigns import sampled
from support.patching import patched_tree

SLOT = 3
RUN = f"--suite store --scratch-slot {SLOT} --seed 1"
WRITES = {"store_key", "delete_slot"}
LOOKS = {"describe_slot", "describe_pin", "refused"}
NEIGHBOUR = {"slot": 2, "type": "KEY_TYPE_X448", "secret": bytes(range(56))}


def held(device, slot=SLOT):
    return device.request("slot", describe_slot=slot).slot.public_key


@pytest.fixture
def requests(device, record):
    """Every request from now on, after a key went into slot 2."""
    device.request("slot", store_key=NEIGHBOUR)
    return record()


def test_beside_a_key_it_writes_little_and_only_to_its_slot(conform, device, requests):
    output = conform(RUN, 0, device)
    assert "11 passed, 0 failed, 9 skipped" in output
    assert "only on a store with no key and no PIN: use an erased board" in output
    others = [each for each in requests if "describe_slot" not in each]
    assert set(re.findall(r"slot': (\d+)", str(others))) == {str(SLOT)}
    assert not any({"set_pin", "unlock", "erase_store"} & set(each) for each in requests)
    writes = [each for each in requests if WRITES & set(each) and "refused" not in each]
    assert len(writes) == 25  # as docs/conformance.md says
    assert not held(device) and held(device, 2)


def test_it_runs_in_the_hardened_mode(conform):
    with contextlib.closing(Conversation.open("sim", hardened=True)) as device:
        for case in "replacement", "keys that do not fit":  # The second tries an X25519 key.
            conform(f"{RUN} --case '{case}'", 0, device)


def test_without_a_slot_it_is_skipped(conform, device, requests):
    assert "no empty slot was lent with --scratch-slot" in conform("--suite store", 1, device)
    assert not requests


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--scratch-slot 2", "slot 2 on emulated stm32f407 holds a key"),
        ("--scratch-slot 8", "has no slot 8"),
        ("--scratch-slot 3 --suite rfc", "add --suite store"),
        ("--scratch-slot 3 --case x448", "has no case 'x448'"),
    ],
)
def test_a_slot_that_cannot_be_used_is_a_usage_error(conform, device, requests, options, message):
    assert message in conform(options, 2, device)
    assert all(set(fields) <= LOOKS for fields in requests)


def test_so_is_one_without_a_key_store(conform, device):
    assert "the host has none" in conform(RUN, 2)
    device.info = dataclasses.replace(device.info, capabilities=frozenset({"x448"}))
    assert "stm32f407 has none" in conform(f"{RUN} --json report", 2, device)
    assert json.loads(Path("report").read_text())["device"]["build"] == device.info.build


@pytest.mark.parametrize(
    ("code", "status"), [("SLOT_NEWER", 2), ("STORE_DAMAGED", 2), ("FAULT", 1)]
)
def test_a_slot_that_cannot_be_seen_is_never_written(conform, device, plant, code, status):
    def refuse(_real, _body, **fields):
        assert set(fields) <= LOOKS
        raise RefusedError("sim", code)

    plant(device.channel, "call", refuse)
    conform(RUN, status, device)


def storing(change):
    """A device that stores something other than it was asked to."""

    def bug(real, body, **fields):
        if "store_key" in fields:
            fields["store_key"] = fields["store_key"] | change(fields["store_key"])
        return real(body, **fields)

    return bug


def weak_generator(real, body, **fields):
    request = dict(fields.get("store_key", {}))
    if entropy := request.pop("entropy", None):
        reply = real(body, store_key=request | {"secret": (2 * entropy)[:56]})
    else:
        reply = real(body, **fields)
    if reply.HasField("slot") and reply.slot.type:
        reply.slot.generated = True
    return reply


def exchange_with_another_key(real, body, **fields):
    for name, size in ("exchange", 56), ("x25519_exchange", 32):
        if name in fields:
            fields[name] = fields[name] | {"key": {"secret": bytes(size)}}
    return real(body, **fields)


def cut_x25519_secret(request):
    return {"secret": request["secret"][:32]} if request["type"] == "KEY_TYPE_X25519" else {}


BUGS = {
    "replacement": (storing(lambda _: {"replace": True}), "error SLOT_OCCUPIED"),
    "ed448: import and use": (storing(lambda r: {"label": r["label"][:31]}), "store_key: KEY_TYPE"),
    "x448: import and use": (exchange_with_another_key, "exchange: shared_secret"),
    "x448: generation and use": (weak_generator, "another key from the same entropy"),
    "x25519: import and use": (exchange_with_another_key, "exchange: shared_secret"),
    "x25519: generation and use": (storing(lambda _: {"type": "KEY_TYPE_X448"}), "store_key: KEY"),
    "keys that do not fit": (storing(cut_x25519_secret), "a long X25519 secret"),
}


@pytest.mark.parametrize("case", BUGS)
def test_a_planted_bug_fails_its_case_and_the_slot_is_left_empty(conform, device, plant, case):
    bug, expected = BUGS[case]
    plant(device.channel, "call", bug)
    output = conform(f"{RUN} --case '{case}' --fail-fast", 1, device)
    assert expected in output and not held(device)
    assert expected in conform(re.search(r"replay +(.*)", output)[1], 1, device)


@pytest.mark.parametrize("during", ["store_key", "load_signer", "delete_slot"])
def test_ctrl_c_leaves_it_empty(conform, device, plant, during):
    def interrupt(real, body, **fields):
        if during in fields and pending:
            if pending.pop() != "delete_slot":  # The worst moments: after a write, before a delete.
                real(body, **fields)
            raise KeyboardInterrupt
        return real(body, **fields)

    pending = [during]
    plant(device.channel, "call", interrupt)
    conform(f"{RUN} --case 'ed448: import and use'", 130, device)
    assert not pending and not held(device)


@pytest.mark.filterwarnings("default")
def test_a_key_that_cannot_be_removed_is_named_and_nothing_more_is_written(
    conform, device, requests, plant
):
    def keep(real, body, **fields):
        return real("done", set_baud=115200) if "delete_slot" in fields else real(body, **fields)

    plant(device.channel, "call", keep)
    assert f"to remove it, run: gold448 device delete slot:{SLOT}" in conform(RUN, 1, device)
    assert sum("store_key" in each and "refused" not in each for each in requests) == 1


# The file in device/firmware, what is replaced in it and by what, and a case that must fail.
FIRMWARE_BUGS = {
    "any type of key is used": (
        "store/slots.c",
        r"record\.type != algorithm->type",
        "record.type == STORE_EMPTY",
        "x448: import and use",
    ),
    "replace is not needed": ("store/slots.c", r"&& !request->replace", "&& false", "replacement"),
    "deletion does nothing": (
        "store/slots.c",
        r"store_write\(NULL, slot\)",
        "NO_ERROR",
        "deletion",
    ),
    "the generator is ignored": (
        "store/slots.c",
        r"record->secret, drawn, size",
        "record->secret, entropy.bytes, 32",
        "x448: generation and use",
    ),
    "any attempt is taken": (
        "store/lock.c",
        r"request->attempt != tries\.attempt",
        "false",
        "pin: counting tries",
    ),
    "the tries never end": (
        "store/lock.c",
        r"tries\.left == 0",
        "false",
        "pin: lockout and erasure",
    ),
    "nothing locks": ("store/slots.c", r"lock_close\(\);", "", "pin: what locks again"),
    "a press lasts": (
        "button/touch.c",
        r"waiting\.pressed \? 0 : PATIENCE_TICKS",
        "PATIENCE_TICKS",
        "touch: one use for each press",
    ),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:slot 3 may still hold")
@pytest.mark.parametrize("bug", sampled(FIRMWARE_BUGS, "any attempt is taken"))
def test_faulty_firmware_fails(tmp_path, bug):
    path, pattern, replacement, case = FIRMWARE_BUGS[bug]
    root = patched_tree(tmp_path, f"firmware/{path}", pattern, replacement)
    elf = buildsys.firmware(variant=buildsys.Variant(root=root))
    with contextlib.closing(Conversation.open(f"sim:elf={elf},button=press")) as device:
        report = runner.run(device, runner.Plan(1, suites=["store"], case=case, scratch_slot=SLOT))
    assert report.has_failures and not report.aborted
