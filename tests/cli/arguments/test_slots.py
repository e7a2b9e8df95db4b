"""Keys that stay on the device, as a user of the command line meets them."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from gold448 import load_private_key
from support import needs
from support.boards import STM32_CASES
from support.patched_elf import patched_elf

SIM = "--device sim:store=flash"
GOLD448 = [sys.executable, "-m", "gold448_cli"]


def flash():
    return Path("flash").read_bytes()


def secret(name):
    return load_private_key(Path(name).read_bytes()).private_bytes_raw()


def listed(run, status=0):
    return json.loads(run(f"device keys {SIM} --json", status).stdout)


@pytest.fixture
def token(run):
    run(f"convert ed {SIM} -o slot:0 --label signing")
    run(f"convert alice {SIM} -o slot:1")
    return run


def test_a_generated_key_signs_in_a_later_process_and_openssl_verifies(run):
    Path("pub").write_text(run(f"keygen {SIM} -o slot:7 --label Büro").stdout)
    subprocess.run([*GOLD448, *f"sign {SIM} -k slot:7 m".split()], check=True)
    line = "pkeyutl -verify -rawin -pubin -inkey pub -in m -sigfile m.sig"
    subprocess.run([needs.program("openssl"), *line.split()], check=True)
    (key,) = listed(run)
    assert [key[name] for name in ("slot", "label", "origin")] == [7, "Büro", "generated"]
    assert key["fingerprint"] == run("pubkey pub --fingerprint").stdout.strip()


def test_imported_keys_give_what_their_files_give(token):
    for line, file, slot in [
        ("sign -k {} m -o -", "ed", 0),
        ("sign -k {} m -o - --prehash --context c", "ed", 0),
        ("derive -k {} --peer bob.pub", "alice", 1),
        ("pubkey {}", "alice", 1),
    ]:
        stored = token(f"{line.format(f'slot:{slot}')} {SIM}")
        assert (stored.stdout_bytes, stored.stderr) == (token(line.format(file)).stdout_bytes, "")
    token("sign -k ed m")
    token(f"verify -k slot:0 m {SIM}")
    token(f"verify -k slot:0 ed -s m.sig {SIM}", 1)
    assert "imported" in token(f"device keys {SIM}").stdout


@pytest.mark.parametrize("board", STM32_CASES)
def test_a_slot_takes_an_x25519_key(run, board):
    device = f"--device sim:board={board},store=flash"
    run("keygen --type x25519 -o carol")
    run(f"convert carol {device} -o slot:0")
    run("keygen --type x25519 -o dave")
    shared = run(f"derive -k slot:0 --peer dave.pub {device}").stdout
    assert shared == run("derive -k dave --peer carol.pub").stdout
    assert "holds an X25519 key" in run(f"derive -k slot:0 --peer bob.pub {device}", 2).stderr
    assert json.loads(run(f"device keys --json {device}").stdout)[0]["type"] == "x25519"


def test_refusals_explain_themselves_and_change_nothing(token, folder):
    before = folder()
    for line, *texts in [
        (f"sign -k slot:2 m {SIM}", "is empty; nothing was signed", "slot 0 holds a signing key"),
        (f"sign -k slot:1 m {SIM}", "holds an X448 key"),
        (f"derive -k slot:0 --peer bob.pub {SIM}", "slot 1 holds a key agreement key"),
        (f"derive -k slot:1 --peer bob.pub {SIM} --cross-check", "cannot be cross-checked"),
        (f"pubkey slot:8 {SIM}", "slots are 0 to 7"),
        (f"pubkey slot:-1 {SIM}", "is not a slot"),
        ("sign -k slot:0 m", "no device was named"),
        ("sign -k ed m -o slot:0", "./slot:0"),
        (f"convert slot:0 {SIM} -o copy", "cannot be exported"),
        (f"convert ed.pub {SIM} -o slot:2", "public"),
        (f"keygen {SIM} -o slot:0", '"signing"', "--force"),
        (f"convert bob {SIM} -o slot:1", "--force"),
        (f"device delete slot:0 {SIM}", "--force"),
        (f"device delete slot:5 {SIM} --force", "nothing was deleted"),
        (f"device erase {SIM}", "2 keys", "--force"),
        (f"keygen {SIM} -o slot:2 --label {'é' * 17}", "34 bytes"),
        (f"keygen {SIM} -o slot:2 --encrypt", "password"),
        ("keygen -o new --label x", "slot:N"),
        ("keygen --device sim -o slot:0", "sim:store=FILE"),
        ("convert ed --device sim -o slot:0", "sim:store=FILE"),
    ]:
        result = token(line, 2)
        assert all(text in result.stderr for text in texts), result.stderr
        assert (result.stdout, folder()) == ("", before), line


def test_replacing_deleting_and_erasing_remove_the_bytes(token):
    assert secret("ed") in flash()
    token(f"convert bob {SIM} -o slot:0 --force")
    assert [secret(name) in flash() for name in ("ed", "alice", "bob")] == [False, True, True]
    token(f"device delete slot:1 {SIM} --force")
    assert [secret(name) in flash() for name in ("alice", "bob")] == [False, True]
    token(f"device erase {SIM} --force")
    assert secret("bob") not in flash()
    assert listed(token) == []


@pytest.mark.parametrize(("answer", "status", "left"), [(b"y\n", 0, 1), (b"\n", 2, 2)])
def test_a_terminal_is_asked(token, answer, status, left):
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    words = [*GOLD448, *f"device delete slot:0 {SIM}".split()]
    done = subprocess.run(words, stdin=theirs, stderr=theirs, timeout=60)
    said = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"cannot be undone" in said
    assert (done.returncode, len(listed(token))) == (status, left)


def test_a_board_without_a_generator_offers_import(run):
    board = "--device sim:board=nucleo-f411re,store=flash"
    assert f"gold448 convert KEY {board} -o slot:3" in run(f"keygen {board} -o slot:3", 3).stderr
    run(f"convert ed {board} -o slot:3")
    assert run(f"pubkey slot:3 {board}").stdout == Path("ed.pub").read_text()


def test_a_store_is_created_only_by_its_first_key(run, folder):
    before = folder()
    for line, status in [
        ("device keys", 0),
        ("device keys --json", 0),
        ("device info", 0),
        ("device erase --force", 0),
        ("device delete slot:0 --force", 2),
        ("sign -k slot:0 m", 2),
        ("pubkey slot:0", 2),
    ]:
        assert "there is no key store flash" in run(f"{line} {SIM}", status).stderr, line
        assert folder() == before
    assert run(f"pubkey ed {SIM}").stderr == ""
    assert folder() == before
    assert "created the new key store flash" in run(f"keygen -o slot:0 {SIM}").stderr
    assert "created" not in run(f"keygen -o slot:1 {SIM}").stderr


def test_a_wrong_signature_from_a_slot_is_withheld(token, folder):
    code = bytes.fromhex("0121 0170 0020 7047")  # *sig = 1; succeed
    patched_elf(Path("wrong.elf"), {"gold448_ed448_sign": code, "gold448_ed448ph_sign": code})
    line, before = f"sign -k slot:0 m {SIM},elf=wrong.elf", folder()
    for mode in "", "--context c", "--prehash":
        assert "cross-check failed" in token(f"{line} {mode}", 3).stderr
        assert folder() == before
    token(f"{line} --no-cross-check")
    token("verify -k ed m", 1)


@pytest.mark.slow
def test_conform_leaves_the_store_untouched(token):
    before = flash()
    token(f"conform --level quick --suite rfc --suite protocol --seed 1 {SIM}")
    assert flash() == before
