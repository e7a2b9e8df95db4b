"""What an output may replace, and what is said of the files around it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gold448.firmware.shipped import firmware_path

QUICK = "conform --suite rfc"
REPORTS = "--junit r.xml --json r.json --html r.html"


def reports_pass():
    return [
        'errors="1"' not in Path("r.xml").read_text(),
        json.loads(Path("r.json").read_text())["ok"],
        "Conformance passed" in Path("r.html").read_text(),
    ]


@pytest.mark.parametrize("kind", ["junit", "json", "html"])
def test_a_report_replaces_only_a_report(run, folder, kind):
    Path("other.json").write_text('{"ok": true}')
    os.symlink("ed", "link")
    before = folder()
    for name in "ed", "link", "m", "other.json":
        assert "is not a report" in run(f"{QUICK} --{kind} {name}", 2).stderr
    assert folder() == before
    Path("report").touch()
    for each in "junit", "json", "html", kind:
        run(f"{QUICK} --{each} report")


@pytest.mark.windows
def test_no_output_replaces_a_file_that_the_device_or_the_run_reads(run, folder):
    shutil.copy(firmware_path(), "mine.elf")
    run(f"{QUICK} --json report")
    before = folder()
    for line in [
        f"{QUICK} --device sim:elf=mine.elf --html mine.elf",
        f"{QUICK} --device sim:store=new --html ./new",
        "conform --vectors report --json report",
        "sign -k ed m --device sim:elf=mine.elf -o mine.elf --force",
        "keygen --device sim:elf=mine.elf -o mine.elf --force",
        "pubkey ed --device sim:store=new -o new",
        "derive -k alice --peer bob.pub --device sim:elf=mine.elf -o mine.elf --force",
    ]:
        assert "also an input" in run(line, 2).stderr, line
    assert folder() == before


@pytest.mark.parametrize(
    ("trouble", "status"),
    [
        ("--device sim:elf=missing", 2),
        ("--device sim:colour=red", 2),
        ("--device ./no-port", 3),
        ("--vectors missing", 2),
        ("--case nothing", 2),
        ("--hardened", 2),
        ("--level extreme", 2),
        ("--mistyped", 2),
        ("--seed", 2),
        ("--device", 2),
        ("--hardened=1", 2),
    ],
)
def test_a_run_that_cannot_start_leaves_no_passing_report(run, trouble, status):
    run(f"{QUICK} {REPORTS}")
    run(f"{QUICK} {REPORTS} --help")
    assert all(reports_pass())
    run(f"{QUICK} {trouble} {REPORTS}", status)
    assert not any(reports_pass())


def test_nor_does_one_that_is_killed_or_has_no_room(run, shell):
    run(f"{QUICK} {REPORTS}")
    shell(f"GOLD448_KERNEL=mistyped gold448 {QUICK} {REPORTS}", 2)
    assert not any(reports_pass())
    run(f"{QUICK} {REPORTS}")
    line = [sys.executable, "-m", "gold448_cli", "conform", "--device", "sim", *REPORTS.split()]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert not any(reports_pass())
    run(f"{QUICK} {REPORTS}")
    shell(f"ulimit -f 0; gold448 {QUICK} {REPORTS}", 2)
    assert not list(Path().glob("r.*"))


def test_force_replaces_what_a_link_points_to(run):
    os.mkdir("vault")
    shutil.copy("ed", "vault/key")
    shutil.copy("ed.pub", "vault/key.pub")
    os.symlink("vault/key", "link")
    assert "already exists" in run("convert ed --new-password-file m -o link", 2).stderr
    assert "warning" not in run("convert ed --new-password-file m -o link --force").stderr
    assert os.path.islink("link") and "ENCRYPTED" in Path("vault/key").read_text()
    assert os.stat("vault/key").st_mode & 0o777 == 0o600
    assert "vault/key.pub is not the public key" in run("keygen -o link --force").stderr
    assert run("pubkey vault/key").stdout == Path("link.pub").read_text()


def test_links_that_lead_nowhere_good_are_refused(run):
    os.symlink("loop", "loop")
    os.symlink("pair.pub", "pair")
    old = Path("ed").read_bytes()
    assert "cannot write loop" in run("keygen -o loop --force", 2).stderr
    assert "same file" in run("keygen -o pair --force", 2).stderr
    assert not os.path.lexists("pair.pub") and not os.path.lexists("loop.pub")
    assert Path("ed").read_bytes() == old


def test_a_link_under_a_name_that_was_not_typed_is_not_followed(run):
    old = Path("alice").read_bytes()
    for name in "m.sig", "new.pub":
        os.symlink("alice", name)
    run("sign -k ed m --force")
    run("keygen -o new --force")
    assert Path("alice").read_bytes() == old
    assert run("pubkey new").stdout == Path("new.pub").read_text()


def test_a_pair_of_links_stays_one(run):
    os.symlink("ed", "link")
    os.symlink("ed.pub", "link.pub")
    assert "link is a link, so this goes to" in run("keygen -o link --force").stderr
    assert os.path.islink("link.pub")
    assert run("pubkey ed").stdout == Path("ed.pub").read_text()


def test_signing_unasked_spares_the_signature_behind_a_link(run):
    run("sign -k ed ed.pub")
    os.symlink("ed.pub.sig", "m.sig")
    run("sign -k ed m")
    run("verify -k ed m ed.pub")


@pytest.mark.windows
def test_a_hard_link_to_the_old_key_is_mentioned(run):
    os.link("alice", "copy")
    assert "hard link" in run("convert ed -o alice --force").stderr


@pytest.mark.windows
def test_a_public_file_that_no_longer_fits_is_mentioned(run):
    stderr = run("convert bob -o alice --force").stderr
    assert "alice.pub is not the public key of the new alice" in stderr
    run(stderr.partition("run: gold448 ")[2])
    assert Path("alice.pub").read_text() == Path("bob.pub").read_text()
    assert "warning" not in run("convert bob --format der -o alice --force").stderr


# Stops between the pair's two renames, until it is told to go on.
PAUSING = """import os
from gold448_cli.main import main
real = os.replace
def replace(old, new):
    if new.endswith(".pub"):
        print(flush=True)
        input()
    real(old, new)
os.replace = replace
main()"""
# Says when it is about to wait for a lock. Without one, its stdout ends when it is done.
ANNOUNCING = """from gold448 import system
from gold448_cli.main import main
real = system.locked
def locked(path):
    try:
        with real(path, wait=False):
            pass
    except BlockingIOError:
        print(flush=True)
    return real(path)
system.locked = locked
main()"""


@pytest.mark.windows
def test_two_writers_at_once_leave_one_pair(run, folder):
    def start(code):
        line = [sys.executable, "-c", code, "keygen", "-o", "ed", "--force"]
        process = subprocess.Popen(
            line, **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        )
        process.stdout.readline()
        return process

    before = folder()
    for process in start(PAUSING), start(ANNOUNCING):
        process.communicate(b"\n", timeout=60)
        assert process.returncode == 0
    assert run("pubkey ed").stdout == Path("ed.pub").read_text()
    assert folder().keys() == before.keys()
