"""A device's PIN, as a user of the command line meets it."""

import json
from pathlib import Path

import pytest

from gold448.device import conversation, spec
from gold448.firmware.shipped import firmware_path
from gold448.formats import pbes2
from support import leaks
from support.boards import STM32_CASES
from support.terminal import on_terminal
from support.token import NEW, RIGHT, WRONG

SIM = "--device sim:store=flash"
PIN = "--pin-file pin"
USES = [
    "sign -k slot:0 m ed.pub",
    "derive -k slot:1 --peer bob.pub",
    "keygen -o slot:2",
    "convert bob -o slot:1 --force",
    "device delete slot:0 --force",
    "device pin change --new-pin-file pin",
    "device pin remove",
]


@pytest.fixture
def token(run, cheap_scrypt, monkeypatch):
    monkeypatch.setenv("WRONG", WRONG)
    Path("pin").write_text(f"{RIGHT}\n")
    run(f"convert ed {SIM} -o slot:0")
    run(f"convert alice {SIM} -o slot:1")
    run(f"device pin set --new-pin-file pin {SIM}")
    return run


def tries_left(run, device=SIM):
    return json.loads(run(f"device info --json {device}").stdout)["pin_tries_left"]


@pytest.mark.parametrize("board", STM32_CASES)
def test_a_pin_from_first_to_last(run, cheap_scrypt, monkeypatch, board):
    monkeypatch.setenv("GOLD448_DEVICE", f"sim:board={board},store=flash")
    monkeypatch.setenv("NEW", NEW)
    Path("pin").write_text(RIGHT)
    assert "PIN:           none\n" in run("device info").stdout
    run("convert ed -o slot:0")
    said = run("--trace device pin set --new-pin-file pin").stderr
    assert "already has a PIN" in run("device pin set --new-pin-env NEW", 2).stderr
    run(f"convert alice -o slot:1 {PIN}")
    said += run("--trace device pin change --pin-file - --new-pin-env NEW", input=RIGHT).stderr
    said += run(f"--trace sign -k slot:0 m {PIN}", 2).stderr
    assert "PIN:           set; tries left: 7\n" in run("device info").stdout
    run("sign -k slot:0 m --pin-env NEW")
    run("verify -k ed.pub m")
    shared = run("derive -k slot:1 --peer bob.pub --pin-env NEW").stdout
    assert shared == run("derive -k bob --peer alice.pub").stdout
    run("device delete slot:1 --force --pin-env NEW")
    run("device pin remove --pin-env NEW")
    run("sign -k slot:0 m")
    assert "has no PIN" in run("sign -k slot:0 m --pin-env NEW", 2).stderr
    assert "unlock{" in said and not any(leaks.shows(said, each.encode()) for each in (RIGHT, NEW))


def test_a_missing_pin_costs_no_try_and_a_wrong_one_costs_one(token, folder):
    before = folder()
    for line in USES:
        result = token(f"{line} {SIM}", 2)
        assert "needs its PIN" in result.stderr and "--pin-file or --pin-env" in result.stderr
        assert (result.stdout, folder()) == ("", before), line
    for left, line in zip(range(7, 0, -1), USES, strict=True):
        result = token(f"{line} {SIM} --pin-env WRONG", 2)
        assert result.stderr.count("wrong PIN") == 1 and f"flash; {left} tr" in result.stderr
        assert (result.stdout, folder().keys()) == ("", before.keys())

    assert "now locked" in token(f"{USES[0]} {SIM} --pin-env WRONG", 2).stderr
    for option in PIN, "":
        assert "device erase" in token(f"{USES[0]} {SIM} {option}", 3).stderr
    assert "locked out until it is erased" in token(f"device info {SIM}").stdout
    assert "device erase" in token(f"device pin set {SIM} --new-pin-env WRONG", 2).stderr
    assert "is locked" in token(f"device keys {SIM}").stderr
    token(f"device erase --force {SIM}")
    assert tries_left(token) is None


@pytest.mark.slow
def test_listing_verifying_and_erasing_need_no_pin(token):
    assert len(json.loads(token(f"device keys --json {SIM}").stdout)) == 2
    assert token(f"pubkey slot:0 {SIM}").stdout == Path("ed.pub").read_text()
    token(f"sign -k ed m {SIM}")
    token(f"verify -k slot:0 m {SIM}")
    assert "2 keys and a PIN" in token(f"device erase {SIM}", 2).stderr
    token(f"device erase --force {SIM}")


def test_a_refusal_names_its_cause_and_never_a_pin(token, folder, monkeypatch):
    monkeypatch.setenv("EMPTY", "")
    before = folder()
    for line, cause in [
        ("device pin hunter2", "never from an argument"),
        ("device pin set hunter2", "never from an argument"),
        ("device pin change hunter2 hunter2", "never from an argument"),
        ("device pin remove --pin=hunter2", "No such option"),
        ("sign -k slot:0 m --pin hunter2", "No such option"),
        ("sign -k slot:0 m --pin-env hunter2", "variable is not set"),
        ("sign -k slot:0 m --pin-file hunter2", "no file of the name that --pin-file gives"),
        (f"device pin change {PIN} --new-pin-file hunter2", "that --new-pin-file gives"),
        (f"device pin change {PIN} --new-pin-env EMPTY", "the new PIN is empty"),
        ("sign -k slot:0 m --pin-env EMPTY", "the PIN is empty"),
        ("sign -k slot:0 m --pin-file ed", "more than one line"),
        (f"sign -k slot:0 m {PIN} --pin-env WRONG", "not both"),
        ("sign -k slot:0 - --pin-file -", "only one input"),
        (f"sign -k ed m {PIN}", "needs -k slot:N"),
        (f"derive -k alice --peer bob.pub {PIN}", "needs -k slot:N"),
        (f"keygen -o new {PIN}", "needs -o slot:N"),
        (f"convert ed -o new {PIN}", "needs -o slot:N"),
        (f"sign -k slot:0 m {PIN} -o pin --force", "also an input"),
        (f"derive -k slot:1 --peer bob.pub {PIN} -o pin --force", "also an input"),
    ]:
        result = token(f"{line} {SIM}", 2)
        assert cause in result.stderr and "hunter2" not in result.output, line
        assert folder() == before, line
    assert "would be lost" in token("device pin set --new-pin-file pin --device sim", 2).stderr


@pytest.mark.slow
def test_a_pin_file_means_the_text_in_it_however_it_was_saved(token):
    for data in [
        RIGHT.encode(),
        f"\n {RIGHT} \r\n\r\n".encode("utf-8-sig"),
        f"{RIGHT}\r\n".encode("utf-16"),
        f"{RIGHT}\r".replace(" ", "\xa0").encode(),
    ]:
        Path("saved").write_bytes(data)
        token(f"sign -k slot:0 m {SIM} --pin-file saved")
    for data, cause in [
        (f"# the token\n{RIGHT}\n".encode(), "more than one line"),
        ("s\xe9same".encode("latin-1"), "not UTF-8"),
        (f"{RIGHT}\x1a".encode(), "printable"),
    ]:
        Path("saved").write_bytes(data)
        assert cause in token(f"sign -k slot:0 m {SIM} --pin-file saved", 2).stderr
    assert tries_left(token) == 8


def test_a_network_needs_permission(token, monkeypatch):
    """The name is only parsed: the port behind it is the sim's."""
    opened = []

    def open_port(_spec):
        opened.append(spec.open_port(spec.parse("sim:store=flash")))
        return opened[-1]

    monkeypatch.setattr(conversation, "open_port", open_port)
    remote = "--device socket://token.invalid:4000"
    for line in [*(f"{use} {PIN}" for use in USES), "device pin set", "device pin remove"]:
        assert "--insecure-link" in token(f"{line} {remote}", 2).stderr
    assert not opened
    assert "--insecure-link" in token(f"sign -k slot:0 m {remote}", 2).stderr  # before a prompt
    token(f"sign -k slot:0 m {PIN} {remote} --insecure-link")


@pytest.mark.slow
def test_an_encrypted_key_goes_unasked_only_to_a_device_with_a_pin(token, monkeypatch):
    monkeypatch.setattr(pbes2, "_ITERATIONS", 1)
    token("convert bob --new-password-env WRONG -o locked")
    line = "convert locked --password-env WRONG -o slot:2"
    token(f"{line} {SIM} {PIN}")
    assert token(f"pubkey slot:2 {SIM}").stdout == Path("bob.pub").read_text()
    other = "--device sim:store=other"
    assert f"device pin set {other}" in token(f"{line} {other}", 2).stderr


@pytest.mark.slow
def test_a_missing_core_is_not_said_to_have_stored_a_sealed_key(token):
    unwired = f"{SIM},elf={firmware_path('fpga-small')}"
    stderr = token(f"convert bob -o slot:2 {PIN} {unwired}", 3).stderr
    assert "FPGA does not answer; the key may or may not have been stored" in stderr
    assert len(json.loads(token(f"device keys --json {SIM}").stdout)) == 2


@pytest.mark.slow
def test_a_terminal_is_asked_without_an_echo(run):
    """With real processes, and so with the real scrypt."""
    run(f"convert ed {SIM} -o slot:0")
    old, new, again = "PIN for sim:store=flash (8 tries left): ", "New PIN: ", "confirmation: "
    for line, status, *dialogue in [
        ("device pin set", 0, (new, NEW), (again, WRONG), (new, RIGHT), (again, RIGHT)),
        ("device pin change", 0, (old, RIGHT), (new, NEW), (again, NEW)),
        ("sign -k slot:0 m ed.pub", 130, (old, "\x03")),
        ("sign -k slot:0 m ed.pub", 0, (old, NEW)),
        ("device pin change", 2, (old, RIGHT)),
    ]:
        shown = on_terminal(f"{line} {SIM}", status, *dialogue)
        assert not any(each in shown for each in (RIGHT, WRONG, NEW))
    assert tries_left(run) == 7
    run("verify -k ed.pub m ed.pub")
