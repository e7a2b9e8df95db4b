"""The store suite's cases for the PIN: what they catch, and that they leave no PIN behind."""

import contextlib
import dataclasses
import re
from types import SimpleNamespace

import pytest

import gold448
from gold448.conformance.suites.store import pin as pin_cases
from gold448.conformance.suites.store.whole import KEYS_BY_SALT, NEXT_SALT, SALT, TEST_PIN
from gold448.device.conversation import Conversation
from gold448.device.pin import stretch
from gold448.errors import DeviceError
from gold448.link import messages
from gold448.link.channel import RefusedError

RUN = "--suite store --scratch-slot 3 --seed 1"
WRITES = {"store_key", "delete_slot", "set_pin", "remove_pin", "erase_store"}
RIGHT = KEYS_BY_SALT[SALT]


def is_blank(device):
    has_key = any(device.request("slot", describe_slot=n).slot.type for n in range(8))
    return not has_key and not device.request("pin", describe_pin={}).pin.salt


def test_an_empty_store_passes_and_is_left_blank(conform, device, record):
    requests = record()
    output = conform(f"{RUN} --require pin --require touch", 0, device)
    assert "20 passed, 0 failed, 2 skipped" in output and "only with --level long" in output
    writes = [each for each in requests if WRITES & set(each) and "refused" not in each]
    assert len(writes) == 47  # as docs/conformance.md says
    assert is_blank(device)


def test_a_store_without_a_pin_or_a_button_is_asked_for_neither(conform, device, record):
    capabilities = frozenset({"key_store", "x448"})
    device.info = dataclasses.replace(device.info, capabilities=capabilities)
    requests = record()
    for name, case in ("pin", "none is set"), ("touch", "no use without a press"):
        output = conform(f"{RUN} --case '{name}: {case}' --require {name}", 1, device)
        assert f"skipped in store: the device does not offer {name}" in output
        assert "FAIL in required" in output
    assert all(set(each) == {"describe_slot"} for each in requests)


def test_the_idle_timeout_is_waited_for(conform, device, monkeypatch):
    monkeypatch.setattr(pin_cases, "time", SimpleNamespace(sleep=device.channel.port.machine.idle))
    run = f"{RUN} --level long --case 'pin: the idle timeout'"
    conform(run, 0, device)
    device.info = dataclasses.replace(device.info, idle_timeout_ms=1000)  # It takes ten times that.
    assert "after the idle timeout: locked" in conform(run, 1, device)
    assert is_blank(device)


def done():
    return messages.message_class("Reply")(done={})


def state(real):
    return real("pin", describe_pin={}).pin


def unlock(real, key=RIGHT):
    return real("done", unlock={"key": key, "attempt": state(real).attempt})


def rewriting(name, change):
    """A device that takes one kind of request for another."""

    def bug(real, body, **fields):
        if name in fields:
            fields[name] = fields[name] | change(real, fields[name])
        return real(body, **fields)

    return bug


def upon(name, code, instead):
    """A device that does something else where it should refuse one kind of request."""

    def bug(real, body, **fields):
        try:
            return real(body, **fields)
        except RefusedError as error:
            if name not in fields or error.code != code:
                raise
        return instead(real, lambda: real(body, **fields))

    return bug


def let_through(real, again):
    unlock(real)
    return again()


def refusing(code, first=lambda _real: None):
    def instead(real, _again):
        first(real)
        raise RefusedError("sim", code)

    return instead


def comparing(part):
    return rewriting("unlock", lambda _, r: {"key": RIGHT} if r["key"][part] == RIGHT[part] else {})


def loses_the_key(name):
    def bug(real, body, **fields):
        if name in fields and state(real).unlocked:
            with contextlib.suppress(RefusedError):
                real("done", delete_slot=3)
        return real(body, **fields)

    return bug


def keeps_the_old_key(real, body, **fields):
    if fields.get("unlock", {}).get("key") == RIGHT and state(real).salt == NEXT_SALT:
        return unlock(real, KEYS_BY_SALT[NEXT_SALT])
    return real(body, **fields)


# The case, the bug, and the step that it must fail.
BUGS = {
    "unlock needs no PIN": ("none is set", upon("unlock", "STATE", lambda *_: done()), "unlock"),
    "a short salt is padded": (
        "none is set",
        rewriting("set_pin", lambda _, r: {"salt": r["salt"].ljust(16)}),
        "set_pin with a short salt",
    ),
    **{
        f"{name} needs no PIN": ("who needs it", upon(name, "PIN_NEEDED", let_through), step)
        for name, step in {
            "store_key": "store_key while locked",
            "set_pin": "set_pin while locked",
            "delete_slot": "delete_slot while locked",
            "remove_pin": "remove_pin while locked",
            "load_signer": "Ed448 use while locked",
            "x25519_exchange": "X25519 use while locked",
        }.items()
    },
    "a try is not counted": (
        "counting tries",
        upon("unlock", "PIN_WRONG", refusing("PIN_WRONG", unlock)),
        "describe_pin after a wrong key",
    ),
    "any attempt is taken": (
        "counting tries",
        rewriting("unlock", lambda real, _: {"attempt": state(real).attempt}),
        "unlock with a past attempt",
    ),
    "the last byte is ignored": ("counting tries", comparing(slice(31)), "unlock with a short key"),
    "the first byte is ignored": ("counting tries", comparing(slice(1, 32)), "unlock with a wrong"),
    "a failed set_pin does not lock": (
        "what locks again",
        upon("set_pin", "LENGTH", refusing("LENGTH", unlock)),
        "describe_pin after a failed set_pin",
    ),
    "the old PIN works": ("change and removal", keeps_the_old_key, "unlock with a wrong key"),
    "a change loses the key": (
        "change and removal",
        loses_the_key("set_pin"),
        "Ed448 public key after the old PIN",
    ),
    "removal loses the key": (
        "change and removal",
        loses_the_key("remove_pin"),
        "describe_slot after remove_pin",
    ),
    "the touch comes first": (
        "with a touch",
        upon("load_signer", "PIN_NEEDED", refusing("TOUCH_NEEDED")),
        "use while locked",
    ),
    "a ninth try is judged": (
        "lockout and erasure",
        upon("unlock", "PIN_BLOCKED", lambda *_: done()),
        "unlock with no try left",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_fails_its_case_and_the_store_is_left_blank(conform, device, plant, name):
    case, bug, step = BUGS[name]
    plant(device.channel, "call", bug)
    assert re.search(f"expected +{step}", conform(f"{RUN} --case 'pin: {case}'", 1, device))
    assert is_blank(device)


def test_so_does_a_hello_that_does_not_lock(conform, device, plant):
    plant(device.channel, "hello", lambda *_, **__: None)
    assert "after a hello: locked" in conform(f"{RUN} --case 'pin: what locks again'", 1, device)
    assert is_blank(device)


@pytest.mark.parametrize(
    ("case", "request_name", "count"),
    [
        ("change and removal", "set_pin", 1),
        ("change and removal", "set_pin", 2),
        ("counting tries", "unlock", 1),
        ("lockout and erasure", "unlock", 16),  # the one that leaves no try
    ],
)
def test_ctrl_c_leaves_it_blank(conform, device, plant, case, request_name, count):
    def interrupt(real, body, **fields):
        try:
            return real(body, **fields)
        finally:
            seen.extend(fields)
            if request_name in fields and seen.count(request_name) == count:
                raise KeyboardInterrupt

    seen = []
    plant(device.channel, "call", interrupt)
    conform(f"{RUN} --case 'pin: {case}'", 130, device)
    assert ("erase_store" in seen) == (case == "lockout and erasure")
    assert is_blank(device)


@pytest.mark.slow
@pytest.mark.filterwarnings("default")
def test_the_documented_pin_undoes_a_run_that_lost_its_device(conform, plant, tmp_path):
    def unplug(real, body, **fields):
        if NEXT_SALT in salts:
            raise DeviceError("unplugged")
        salts.append(fields.get("set_pin", {}).get("salt"))
        return real(body, **fields)

    salts, spec = [], f"sim:store={tmp_path}/flash"
    with contextlib.closing(Conversation.open(spec)) as device:
        plant(device.channel, "call", unplug)
        output = conform(f"{RUN} --case 'pin: change and removal'", 1, device)
    advice = "the PIN is 'gold448 conform'; to remove it, run: gold448 device pin remove"
    assert advice in output and advice in conform(f"{RUN} --device {spec}", 2)
    with gold448.connect(spec, pin="gold448 conform") as opened:
        opened.remove_pin()
    assert stretch(TEST_PIN.encode(), SALT) == RIGHT
