"""Real processes meet a write that fails midway, a kill and Ctrl-C."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

CLI = [sys.executable, "-m", "gold448_cli"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs O_TMPFILE and /proc")


def signalled_after(call, number, line, prelude=""):
    """Run a command that gets a signal as soon as os.`call` returns."""
    code = f"""import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from gold448_cli.main import main
{prelude}
real = os.{call}
os.{call} = lambda *a, **k: (real(*a, **k), signal.raise_signal({int(number)}))[0]
main()"""
    return subprocess.run(
        [sys.executable, "-c", code, *line.split()], input=b"", capture_output=True
    )


@linux
@pytest.mark.parametrize("line", ["sign -k ed m", "keygen -o ed --force"])
@pytest.mark.parametrize(("number", "status"), [(9, -9), (signal.SIGINT, 130)])
def test_a_signal_while_writing_changes_nothing(run, folder, line, number, status):
    before = folder()
    assert signalled_after("fsync", number, line).returncode == status
    assert folder() == before


@linux
def test_without_nameless_files_only_a_kill_leaves_a_trace(run, folder):
    before = folder()
    signalled_after("fsync", signal.SIGINT, "sign -k ed m", "del os.O_TMPFILE")
    assert folder() == before
    signalled_after("fsync", signal.SIGKILL, "sign -k ed m", "del os.O_TMPFILE")
    assert [name[:9] for name in folder().keys() - before.keys()] == [".gold448-"]


@pytest.mark.windows
@pytest.mark.parametrize("call", ["fsync", "link"])
def test_a_failure_leaves_no_copy_of_a_key(run, folder, monkeypatch, call):
    def fail(*_, **__):
        raise KeyboardInterrupt

    before = folder()
    monkeypatch.setattr(os, call, fail)
    run("keygen -o ed --force", 130)
    run("keygen -o new", 130)
    assert folder() == before


@pytest.mark.windows
def test_nor_does_a_full_disk_leave_a_part_of_a_store(run, folder, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "no room")

    before = folder()
    monkeypatch.setattr(os, "fsync", fail)
    assert "no room" in run("keygen --device sim:store=s -o slot:0", 3).stderr
    assert folder() == before


def test_a_file_system_without_permissions_is_mentioned(run, monkeypatch):
    assert "warning" not in run("keygen -o private").stderr
    monkeypatch.setattr("gold448.system.is_private", lambda _: False)
    errors = run("keygen -o open").stderr
    assert "other users can read open," in errors and "read open.pub" not in errors


@pytest.mark.windows
@pytest.mark.parametrize("hard_links", [True, False])
def test_plainer_file_systems(run, folder, monkeypatch, hard_links):
    def refuse(*_):
        raise PermissionError

    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    before = folder()
    for mode in ("", "--prehash"):
        run(f"sign -k ed m {mode}")
        run(f"verify -k ed m {mode}")
    assert folder().keys() - before.keys() == {"m.sig"}


@pytest.mark.windows
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGBREAK", signal.SIGTERM)])
def test_a_signal_does_not_part_a_key_pair(run, folder, number):
    before = folder()
    assert signalled_after("replace", number, "keygen -o ed --force").returncode != 0
    assert folder().keys() == before.keys()
    assert run("pubkey ed").stdout_bytes == Path("ed.pub").read_bytes() != before["ed.pub"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sign -k ed m --prehash", b"cannot write m.sig"),
        ("keygen -o ed --force", b"cannot write ed"),
        ("sign -k ed - -o m.sig", b"set TMPDIR"),
    ],
)
def test_running_out_of_room_keeps_the_old_files(run, folder, line, cause):
    import resource

    run("sign -k ed m")
    before = folder()
    result = subprocess.run(
        [*CLI, *line.split()],
        input=bytes(2 << 20),
        capture_output=True,
        env=os.environ | {"TMPDIR": os.getcwd(), "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert result.returncode == 2
    assert cause in result.stderr
    assert folder() == before


@linux
def test_the_spool_is_private_and_nameless(run, folder):
    before = folder()
    line, env = [*CLI, "sign", "-k", "ed", "-", "-o", "s"], os.environ | {"TMPDIR": os.getcwd()}
    with subprocess.Popen(line, stdin=subprocess.PIPE, env=env, cwd=".") as process:
        process.stdin.write(bytes(4 << 20))
        process.stdin.flush()
        held = Path(f"/proc/{process.pid}/fd").iterdir()
        (spool,) = (fd.stat() for fd in held if os.readlink(fd).startswith(os.getcwd()))
        process.kill()
    assert (spool.st_nlink, spool.st_mode & 0o777) == (0, 0o600)
    assert folder() == before


def test_an_input_is_not_written_to_under_another_name(run, folder):
    os.link("m", "hard")
    os.symlink("m", "soft")
    before = folder()
    for name in ("hard", "soft"):
        assert "also an input" in run(f"sign -k ed m -o {name} --force", 2).stderr
    for name in ("-", "/dev/stdout"):
        with open("m", "ab") as appended:
            line = [*CLI, "sign", "-k", "ed", "m", "-o", name]
            assert subprocess.run(line, stdout=appended).returncode == 2
    assert folder() == before


def test_a_terminal_gets_no_binary(run):
    ours, theirs = os.openpty()
    with open(ours, "rb"), open(theirs, "wb"):
        assert "terminal" in run(f"sign -k ed m -o {os.ttyname(theirs)}", 2).stderr
        line = [*CLI, "sign", "-k", "ed", "m", "-o", "-"]
        assert b"terminal" in subprocess.run(line, stdout=theirs, stderr=subprocess.PIPE).stderr
