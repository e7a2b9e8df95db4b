"""Fixtures for tests of the command line."""

from pathlib import Path

import pytest

from support.commands import invoke


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in a folder that holds the keys ed, alice and bob, and the file m."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GOLD448_DEVICE", raising=False)
    for line in ("-o ed", "--type x448 -o alice", "--type x448 -o bob"):
        invoke(f"keygen {line}")
    Path("m").write_bytes(b"a message\n")
    return invoke


@pytest.fixture
def folder(tmp_path):
    """Takes a snapshot of the folder's files."""
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir()}
