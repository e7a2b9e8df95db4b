"""Fixtures for tests of the command line."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from gold448_cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in a folder that holds the keys ed, alice and bob, and the file m."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GOLD448_DEVICE", raising=False)

    def run(line, status=0, **options):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False, **options)
        assert result.exit_code == status, result.output
        return result

    for line in ("-o ed", "--type x448 -o alice", "--type x448 -o bob"):
        run(f"keygen {line}")
    Path("m").write_bytes(b"a message\n")
    return run


@pytest.fixture
def folder(tmp_path):
    """Takes a snapshot of the folder's files."""
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir()}
