import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key

import gold448
from gold448_cli.terminal import progress

CLI = [sys.executable, "-m", "gold448_cli"]


@pytest.mark.parametrize("size", [0, 5000, (1 << 20) - 1, 1 << 20, 3 << 20])
def test_a_pipe_and_a_file_get_the_same_good_signature(run, size):
    data = b"x" * size
    Path("m").write_bytes(data)
    run("sign -k ed m")
    piped = subprocess.run([*CLI, "sign", "-k", "ed", "-"], input=data, capture_output=True)
    assert (piped.stdout, piped.stderr) == (Path("m.sig").read_bytes(), b"")
    load_pem_public_key(Path("ed.pub").read_bytes()).verify(piped.stdout, data)


def test_many_files_share_a_connection_and_outlive_a_bad_one(run, monkeypatch):
    opened, connect = [], gold448.connect
    monkeypatch.setattr(gold448, "connect", lambda s, **o: opened.append(s) or connect(s, **o))
    Path("n").write_text("n")
    lines = run("sign -k ed m gone n --device sim", 2).stdout.splitlines()
    assert sorted(lines) == ["gone: FAILED", "m: wrote m.sig", "n: wrote n.sig"]
    assert opened == ["sim"]
    Path("m").write_text("edited")
    assert run("verify -k ed m n", 1).stdout == "m: FAILED\nn: OK\n"
    assert "also an input" in run("sign -k ed n n.sig", 2).stderr
    assert "one FILE" in run("sign -k ed m n -o s", 2).stderr


def test_json(run):
    signed = json.loads(run("sign -k ed m --json").stdout)
    assert bytes.fromhex(signed["signature"]) == Path(signed["signature_file"]).read_bytes()
    piped = json.loads(run("sign -k ed - --json", input=Path("m").read_bytes()).stdout)
    assert piped == signed | {"file": "-", "signature_file": None}
    verified = json.loads(run("verify -k ed m --json").stdout)
    assert verified == {"file": "m", "valid": True, "mode": "pure", "context_hex": ""}
    assert json.loads(run("verify -k ed m --json --prehash", 1).stdout)["valid"] is False


def test_a_failure_names_the_mode_that_would_pass(run):
    run("sign -k ed m")
    assert "leave out --prehash" in run("verify -k ed m --prehash", 1).stderr
    assert "leave out --context" in run("verify -k ed m --context c", 1).stderr
    run("sign -k ed m --prehash")
    line = [*CLI, "verify", "-k", "ed", "-", "-s", "m.sig"]
    piped = subprocess.run(line, input=Path("m").read_bytes(), capture_output=True)
    assert b"add --prehash" in piped.stderr
    Path("m").write_text("edited")
    assert "is valid" not in run("verify -k ed m", 1).stderr


@pytest.mark.parametrize("mode", ["", "--prehash"])
def test_a_file_that_changes_gets_no_signature(run, monkeypatch, mode):
    def watch(self, chunks, size):
        for chunk in chunks:
            yield chunk
            with open("m", "ab") as file:
                file.write(b"more")

    Path("m").write_bytes(bytes(3 << 20))
    monkeypatch.setattr(progress.Progress, "watch", watch)
    assert "changed" in run(f"sign -k ed m {mode}", 2).stderr
    assert not Path("m.sig").exists()


def test_the_forecast_for_a_serial_line(run, monkeypatch):
    monkeypatch.setattr(progress, "_FORECAST_SECONDS", 1)
    Path("m").write_bytes(bytes(12000))
    said = run("sign -k ed m --device sim").stderr
    assert "12 kB twice takes at least 2 s" in said
    assert "--prehash sends only 64 bytes" in said
    assert "takes" not in run("sign -k ed m --device sim --prehash").stderr


def test_a_terminal_shows_a_bar_and_is_left_clean(run):
    Path("m").write_bytes(bytes(2 << 20))
    code = "from gold448_cli import main; from gold448_cli.terminal import progress; "
    code += "progress._QUIET_SECONDS = 0; main.main()"
    line = [sys.executable, "-c", code, "sign", "-k", "ed", "m"]
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(line, stderr=theirs), open(ours, "rb", 0) as terminal:
        os.close(theirs)
        with suppress(OSError):
            while part := terminal.read(4096):
                shown += part
    assert b"m: pass 1 [#-------------------]   6%" in shown
    assert shown.endswith(b" \rgold448: wrote the signature m.sig\r\n")
    assert b"%" not in subprocess.run(line, capture_output=True, check=True).stderr


@pytest.mark.parametrize("command", ["sign", "verify"])
def test_start_up_leaves_the_heavy_stacks_alone(run, command):
    run("sign -k ed m")
    code = "import sys, gold448_cli.main as m; m.main(standalone_mode=False); print(*sys.modules)"
    line = [sys.executable, "-c", code, command, "-k", "ed", "m", "--cross-check"]
    loaded = set(subprocess.check_output(line, text=True).split())
    assert "gold448.backends.native" in loaded
    heavy = {"serial", "google", "unicorn", "capstone", "elftools", "hypothesis"}
    ours = {f"gold448.{name}" for name in ("device", "link", "firmware", "sim", "conformance")}
    assert not loaded & (heavy | ours)


# A child's peak starts from its parent's size, so a small process stands between it and pytest.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1], shell=True, check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss has other units elsewhere")
@pytest.mark.parametrize("mode", ["", "--prehash"])
def test_300_mb_take_under_100_mb_of_memory(run, mode):
    def peak(script):
        return int(subprocess.check_output([sys.executable, "-c", PEAK, script]))

    os.truncate("m", 300_000_000)
    cli = f"'{sys.executable}' -m gold448_cli"
    assert peak(f"cat m | {cli} sign -k ed - -o m.sig {mode}") < 100e6
    assert peak(f"{cli} verify -k ed m --cross-check {mode}") < 100e6
    assert peak(f"""'{sys.executable}' -c 'open("m", "rb").read()'""") > 100e6
