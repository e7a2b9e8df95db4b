import dataclasses
import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gold448.algorithms import ED448
from gold448.conformance import vectors
from gold448.device import spec
from gold448.device.conversation import Conversation
from gold448.formats import RawKey
from gold448.keys.encoding import write_key
from gold448_cli.terminal import prompts


def mode(path):
    return os.stat(path).st_mode & 0o777


def test_sign_and_verify(run, where):
    assert run(f"sign -k ed m {where}").stdout == ""
    for key in ("ed.pub", "ed"):
        assert run(f"verify -k {key} m {where}").stdout == "m: OK\n"
    for other in ("--prehash", "--context c"):
        assert run(f"verify -k ed.pub m {other} {where}", 1).stdout == ""
    Path("m").write_bytes(b"another")
    assert "invalid signature" in run(f"verify -k ed.pub m {where}", 1).stderr


@pytest.mark.parametrize("vector", [v for v in vectors.ED448 if v.context], ids=lambda v: v.name)
def test_contexts_and_prehash_through_stdin_and_stdout(run, where, vector):
    Path("rfc").write_bytes(write_key(RawKey(ED448, vector.seed, private=True), "pem"))
    flags = f"{where} --cross-check {'--prehash' * vector.prehash}"
    signed = run(f"sign -k rfc - --context foo {flags}", input=vector.message)
    assert signed.stdout_bytes == vector.signature
    Path("s").write_bytes(vector.signature)
    run(f"verify -k rfc - -s s --context-hex 666f6f {flags}", input=vector.message)


def test_derive(run, where):
    printed = run(f"derive -k alice --peer bob.pub {where}").stdout
    run(f"derive -k bob --peer alice.pub -o secret {where}")
    assert printed == Path("secret").read_bytes().hex() + "\n"
    assert mode("secret") == 0o600


def test_pubkey(run, where):
    assert run(f"pubkey ed {where}").stdout == Path("ed.pub").read_text()
    raw = run("pubkey ed.pub --format raw").stdout_bytes
    assert len(raw) == 57
    assert run("pubkey ed --format hex").stdout == raw.hex() + "\n"
    assert run("pubkey ed --format der").stdout_bytes.endswith(raw)


def test_force_replaces_a_key_and_keeps_it_private(run):
    assert mode("ed") == 0o600
    old = Path("ed").read_bytes()
    os.chmod("ed", 0o644)
    run("keygen -o ed --force")
    assert Path("ed").read_bytes() != old
    assert mode("ed") == 0o600
    assert run("pubkey ed").stdout == Path("ed.pub").read_text()


def test_a_signature_replaces_only_a_signature(run):
    run("sign -k ed m")
    run("sign -k ed m --prehash")
    run("verify -k ed m --prehash")
    Path("seed.hex").write_text("ab" * 57)
    assert "already exists" in run("sign -k ed m -o seed.hex", 2).stderr


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("keygen -o ed", 2, "already exists"),
        ("keygen -o no/key", 2, "folder does not exist"),
        ("keygen -o . --force", 2, "is a folder"),
        ("keygen -o slot:1", 2, "on a device"),
        ("keygen -o new --encrypt", 2, "password is missing"),
        ("sign -k ed m -o ed --force", 2, "also an input"),
        ("sign -k ed m -o ./m --force", 2, "also an input"),
        ("sign -k ed m -o alice", 2, "already exists"),
        ("sign -k ed missing", 2, "cannot read missing"),
        ("sign -k ed.pub m", 2, "private key is needed"),
        ("sign -k alice m", 2, "this is an X448 key"),
        ("sign -k m ed", 2, "not a key"),
        ("sign -k - -", 2, "only one input"),
        ("sign -k ed m --context-hex xyz", 2, "not hex"),
        ("sign -k ed m --context a --context-hex 61", 2, "not both"),
        ("sign -k ed m --context-hex " + "00" * 256, 2, "the most is 255"),
        ("sign -k ed m --password-env GOLD448_UNSET", 2, "not set"),
        ("sign -k ed m --device ''", 2, "does not name a device"),
        ("sign -k ed m --device ./no-port", 3, "no-port"),
        ("verify -k ed m", 2, "cannot read m.sig"),
        ("verify -k ed m", 2, "name its signature with -s"),
        ("verify -k ed m -s m", 2, "where Ed448 has 114"),
        ("verify -k ed -", 2, "with -s"),
        ("derive -k alice --peer ed.pub", 2, "this is an Ed448 key"),
        ("device info", 2, "no device"),
        ("firmware path --board none", 2, "none"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_refusal_names_its_cause_and_changes_nothing(
    run, folder, monkeypatch, line, status, cause
):
    monkeypatch.setattr(prompts, "_has_terminal", lambda: False)
    before = folder()
    result = run(line, status)
    assert cause in result.stderr
    assert result.stdout == ""
    assert folder() == before


@pytest.mark.parametrize(
    ("trouble", "status"), [(OSError(errno.ENOSPC, "full"), 2), (KeyboardInterrupt(), 130)]
)
def test_trouble_on_the_second_file_leaves_the_old_pair(run, folder, monkeypatch, trouble, status):
    outcomes = [trouble, None]

    def fsync(_):
        if outcome := outcomes.pop():
            raise outcome

    monkeypatch.setattr(os, "fsync", fsync)
    before = folder()
    run("keygen -o ed --force", status)
    assert folder() == before


def test_passwords(run, monkeypatch):
    monkeypatch.setattr(prompts, "_has_terminal", lambda: False)
    Path("pw").write_bytes(b"sesame\r\n")
    run("keygen -o locked --encrypt --new-password-file pw")
    run("sign -k locked m --password-env PW", env={"PW": "sesame"})
    assert "not decrypt" in run("sign -k locked m --password-env PW", 2, env={"PW": "x"}).stderr
    assert "--password-file" in run("sign -k locked m", 2).stderr
    monkeypatch.setattr(prompts, "_has_terminal", lambda: True)
    assert run("pubkey locked", input="sesame\n").stdout.endswith(Path("locked.pub").read_text())


@pytest.mark.parametrize("network", [False, True])
def test_a_secret_on_a_real_link(run, monkeypatch, network):
    assert "warning" not in run("sign -k ed m --device sim").stderr
    # The sim poses as a real device, so that nothing is opened.
    posing = dataclasses.replace(spec.parse("sim"), sim=None, is_network=network)
    monkeypatch.setattr(spec, "parse", lambda _: posing)
    assert run("verify -k ed m --device sim").stderr == ""
    if network:
        with monkeypatch.context() as patch:
            patch.delattr(Conversation, "open")
            assert "--insecure-link" in run("sign -k ed m --device sim", 2).stderr
    flag = "--insecure-link" * network
    assert "unencrypted link" in run(f"sign -k ed m --device sim {flag}").stderr


def test_device_info_and_firmware_path(run):
    assert "stm32f407" in run("device info", env={"GOLD448_DEVICE": "sim"}).stdout
    assert Path(run("firmware path").stdout.strip()).read_bytes()[:4] == b"\x7fELF"


@pytest.mark.parametrize("where", ["", pytest.param("--device sim", marks=pytest.mark.slow)])
def test_conform(run, where):
    assert "PASS" in run(f"conform --seed 1 --level quick {where}").stdout


def test_a_local_command_imports_no_heavy_stack(run):
    line = [sys.executable, "-X", "importtime", "-m", "gold448_cli", "sign", "-k", "ed", "m"]
    log = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    imported = {row.split("|")[-1].strip().split(".")[0] for row in log.splitlines()}
    assert "click" in imported
    assert not imported & {"serial", "google", "unicorn", "hypothesis", "elftools", "capstone"}


def test_a_slots_shared_secret_does_not_cross_a_network_unasked(run, monkeypatch):
    monkeypatch.setattr("gold448.connect", lambda *_, **__: pytest.fail("it connected"))
    result = run("derive -k slot:0 --peer bob.pub --device socket://board.invalid:1", status=2)
    assert "--insecure-link" in result.stderr
