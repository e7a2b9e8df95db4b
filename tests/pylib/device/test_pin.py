"""A device's PIN, as a Python program meets it."""

import hashlib
import io
import itertools
import logging
import multiprocessing
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

import gold448
from gold448.device import conversation, pin
from gold448.link import frames
from support import leaks, scripted, store_format
from support.boards import STM32_CASES
from support.store_format import TRY, Key, Store
from support.token import NEW, PORT, RIGHT, WRONG, stored_pin

KEYS = {0: Key(bytes(range(57))), 1: Key(bytes(range(56))), 2: Key(bytes(range(32)))}
PEER = gold448.X25519PrivateKey.from_private_bytes(bytes(32)).public_key()
SHARED = KEYS[2].private_key.exchange(PEER)


@pytest.fixture
def board(line):
    line.board.load(Store(KEYS, stored_pin()))
    return line.board


@pytest.mark.parametrize("board_name", STM32_CASES)
def test_a_pin_is_set_changed_and_removed(line):
    line.board.load(Store({2: KEYS[2]}))
    with gold448.connect(PORT) as device:
        assert device.pin_tries_left() is None
        device.set_pin(RIGHT)
        assert device.key(2).exchange(PEER) == SHARED
    assert not leaks.shows(line.board.machine.flash.snapshot().decode("latin-1"), KEYS[2].secret)
    with gold448.connect(PORT, pin=RIGHT.encode()) as device:
        device.set_pin(NEW)
        line.board.reset()
        assert device.key(2).exchange(PEER) == SHARED
    with pytest.raises(gold448.PinError, match=r"wrong PIN .* 7 tries are left"):
        gold448.connect(PORT, pin=RIGHT)
    with gold448.connect(PORT, pin=NEW) as device:
        assert device.pin_tries_left() == 8
        device.remove_pin()
        with pytest.raises(gold448.InputError, match="has no PIN"):
            device.remove_pin()
    assert store_format.read(line.board.machine.flash.snapshot()).keys == {2: KEYS[2]}
    with pytest.raises(gold448.InputError, match="has no PIN"):
        gold448.connect(PORT, pin=NEW)


def test_without_the_pin_keys_are_only_listed(board):
    before = board.machine.flash.snapshot()
    with gold448.connect(PORT) as device:
        listed = device.keys()
        assert [key.public_key for key in listed] == [k.public_key for k in KEYS.values()]
        for call in [
            lambda: device.key(0).sign(b"m"),
            lambda: device.key(2).exchange(PEER),
            lambda: device.generate_key(3),
            lambda: device.import_key(0, KEYS[1].private_key, replace=True),
            lambda: device.delete_key(0),
            lambda: device.set_pin(NEW),
            device.remove_pin,
        ]:
            with pytest.raises(gold448.PinError, match="needs its PIN") as caught:
                call()
            assert caught.value.tries_left == 8
    assert board.machine.flash.snapshot() == before


@pytest.mark.parametrize("board_name", STM32_CASES)
def test_eight_wrong_tries_lock_it_until_it_is_erased(board):
    for left in reversed(range(8)):
        with pytest.raises(gold448.PinError) as caught:
            gold448.connect(PORT, pin=WRONG)
        assert caught.value.tries_left == left
    assert "now locked" in str(caught.value)
    with pytest.raises(gold448.StoreError, match="is locked"):
        gold448.connect(PORT, pin=RIGHT)
    with gold448.connect(PORT) as device:
        assert (device.pin_tries_left(), len(device.keys())) == (0, 3)
        device.erase_keys()
        assert (device.pin_tries_left(), device.keys()) == (None, [])
        assert device.import_key(0, KEYS[2].private_key).exchange(PEER) == SHARED


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("cause", ["idle", "reset"])
def test_a_device_unlocks_again_by_itself(board, cause):
    message = bytes(3000)
    signature = KEYS[0].private_key.sign(message)
    with gold448.connect(PORT, pin=RIGHT) as device:
        for work, expected in [
            (lambda: device.key(0).sign(Pipe(message)), signature),
            (lambda: device.key(2).exchange(PEER), SHARED),
            (lambda: device.import_key(3, KEYS[2].private_key).exchange(PEER), SHARED),
            (lambda: device.delete_key(3), None),
            (device.remove_pin, None),
        ]:
            board.reset() if cause == "reset" else board.clock.sleep(11)
            assert not device._device.request("pin", describe_pin={}).pin.unlocked
            assert work() == expected


def test_threads_share_one_unlock(board):
    with gold448.connect(PORT, pin=RIGHT) as device, ThreadPoolExecutor(4) as pool:
        key = device.key(2)
        board.reset()
        assert list(pool.map(key.exchange, [PEER] * 8)) == [SHARED] * 8
    assert board.machine.flash.snapshot()[store_format.LOG].count(TRY) == 2


def in_forks(work, count=4):
    """Start them, and return what lets them all work at once and returns their results."""
    context = multiprocessing.get_context("fork")
    go, results = context.Event(), context.Queue()

    def child():
        go.wait()
        try:
            results.put(work())
        except Exception as error:
            results.put(error)

    children = [context.Process(target=child, daemon=True) for _ in range(count)]
    for each in children:
        each.start()

    def finish():
        go.set()
        found = [results.get(timeout=60) for _ in children]
        for each in children:
            each.join()
        return found

    return finish


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forks_unlock_again_and_do_not_guess_at_a_new_pin(tmp_path, cheap_scrypt):
    with gold448.connect(f"sim:store={tmp_path / 'flash'}") as device:
        key = device.import_key(2, KEYS[2].private_key)
        device.set_pin(RIGHT)
        device._device.channel.hello()  # locks it
        assert in_forks(lambda: key.exchange(PEER))() == [SHARED] * 4
        finish = in_forks(lambda: key.exchange(PEER))
        device.set_pin(NEW)
        assert all("has a new PIN" in str(error) for error in finish())
        assert device.pin_tries_left() == 8


@pytest.mark.slow
def test_the_stretch_is_the_protocols():
    salt = bytes(range(16))
    expected = hashlib.scrypt(b"1234", salt=salt, n=2**17, r=8, p=1, dklen=32, maxmem=1 << 28)
    assert pin.stretch(b"1234", salt) == expected


@pytest.mark.parametrize(
    "typed",
    ["caf\xe9 12", "cafe\u0301 12", " caf\xe9\xa0\uff11\uff12\r\n", "cafe\u0301 12\n".encode()],
)
def test_a_pin_is_the_same_however_it_is_typed(typed):
    assert pin.normalized(typed) == b"caf\xc3\xa9 12"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "is empty"),
        (" e\u0301e\u0301e\u0301 ", "too short"),
        ("1234\n5678", "one line"),
        ("12\u200b34", "printable"),
        ("s\xe9same".encode("latin-1"), "UTF-8"),
        (1234, "bytes-like"),
    ],
)
def test_what_cannot_be_a_pin_costs_no_try(board, typed, cause):
    with pytest.raises((gold448.InputError, TypeError), match=cause):
        gold448.connect(PORT, pin=typed)
    assert board.spent == 0


def test_no_pin_or_key_is_shown(board, caplog, monkeypatch):
    secrets, stretch = [RIGHT.encode(), WRONG.encode(), NEW.encode()], pin.stretch

    def noted(*arguments):
        secrets.append(stretch(*arguments))
        return secrets[-1]

    monkeypatch.setattr(pin, "stretch", noted)
    caplog.set_level(logging.DEBUG, "gold448")
    with pytest.raises(gold448.PinError) as caught:
        gold448.connect(PORT, pin=WRONG)
    with gold448.connect(PORT, pin=RIGHT) as device:
        device.set_pin(NEW)
        shown = repr([device, device.key(0), vars(device._slots), vars(device._slots._pin)])
    shown += caplog.text + repr(vars(caught.value))
    shown += "".join(traceback.format_exception(caught.value))
    assert "unlock{key=<32 bytes>" in shown and "set_pin{" in shown and len(secrets) == 6
    assert not any(leaks.shows(shown, secret) for secret in secrets)


@pytest.mark.parametrize(
    ("salts", "answer", "cause", "sent"),
    [
        ([b"short"], {"done": {}}, "unusable salt", 0),
        ([bytes(16)], {"error": "ERROR_STATE"}, "does not judge its PIN", 8),
        ([bytes(16)], {"error": "ERROR_PIN_BLOCKED"}, "does not judge its PIN", 8),
        ([bytes(16)], {"done": {}}, "does not stay unlocked", 9),
        ([bytes([n]) * 16 for n in range(9)], {"done": {}}, "has a new PIN", 1),
    ],
)
def test_a_device_that_lies_ends_in_a_clear_error(
    monkeypatch, cheap_scrypt, salts, answer, cause, sent
):
    """It asks for its PIN for ever, with a fresh attempt and every try left."""
    info = scripted.INFO | {"capabilities": ["CAPABILITY_KEY_STORE", "CAPABILITY_PIN"], "slots": 1}
    salts, attempts, unlocks = itertools.cycle(salts), itertools.count(), []

    def far_end(frame):
        request = scripted.request_in(frame)
        match request.WhichOneof("body"):
            case "hello":
                body = {"info": info}
            case "describe_pin":
                body = {"pin": {"salt": next(salts), "tries_left": 8, "attempt": next(attempts)}}
            case "unlock":
                unlocks.append(request)
                body = answer
            case _:
                body = {"error": "ERROR_PIN_NEEDED"}
        return frames.encode(scripted.reply(id=request.id, **body))

    monkeypatch.setattr(conversation, "open_port", lambda _spec: scripted.Port(far_end))
    with (
        pytest.raises((gold448.DeviceError, gold448.PinError), match=cause) as caught,
        gold448.connect(PORT, pin=RIGHT) as device,
    ):
        device.delete_key(0)
    assert caught.value.hints and len(unlocks) == sent


def test_failing_flash_is_reported_with_the_try_that_it_cost(board, monkeypatch):
    cells, program = board.machine.flash, board.machine.flash.program

    def lower_halves_only(address, word):
        if (address - cells.span.start) % store_format.SECTOR < store_format.HALF:
            program(address, word)

    monkeypatch.setattr(cells, "program", lower_halves_only)
    with pytest.raises(gold448.DeviceError, match="even with the right PIN; 7 tries are left"):
        gold448.connect(PORT, pin=RIGHT)


def test_a_plain_copy_that_cannot_be_erased_is_named(line, monkeypatch):
    line.board.load(Store(KEYS))
    monkeypatch.setattr(line.board.machine.flash, "erase", lambda address, size: None)
    with gold448.connect(PORT) as device, pytest.raises(gold448.DeviceError, match="unencrypted"):
        device.set_pin(NEW)
