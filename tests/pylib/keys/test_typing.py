"""The package's types let a user's correct program through, and stop a wrong one."""

import os
import subprocess
import sys
from importlib import resources
from pathlib import Path

import pytest

from buildsys import CACHE

PROGRAM = Path(__file__).with_name("typed_program.py")
MISTAKES = [
    'bob.sign(b"m")',
    "device.generate_key(4).exchange(alice.public_key())",
    "builder.sign(bob, None)",
    "gold448.exchange_many([(bob, key.public_key())])",
    "dave.exchange(alice.public_key())",
    "gold448.exchange_many([(dave, alice.public_key())])",
    "device.import_key(5, dave).exchange(alice.public_key())",
    'device.key(0).sign(b"m")',
    "gold448.connect('sim', pin=1234)",
]


def test_the_package_is_typed():
    assert resources.files("gold448").joinpath("py.typed").is_file()


def test_the_program_runs(tmp_path):
    subprocess.run([sys.executable, PROGRAM, tmp_path / "store"], check=True)


@pytest.mark.slow
def test_mypy_reports_the_planted_mistakes_and_nothing_else(tmp_path):
    """Outside the checkout and its settings, so that gold448 is an installed package to mypy."""
    lines = PROGRAM.read_text().splitlines()
    (tmp_path / "program.py").write_text("\n".join(lines + MISTAKES))
    command = [sys.executable, "-m", "mypy", "--strict", f"--config-file={os.devnull}"]
    command += [f"--cache-dir={CACHE / 'mypy'}", "program.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error: " in line]
    reported = {int(line.split(":")[1]) - len(lines) - 1 for line in errors}
    assert reported == set(range(len(MISTAKES))), done.stdout + done.stderr
