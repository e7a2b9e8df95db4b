import pytest

from support.commands import invoke


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GOLD448_DEVICE", raising=False)
    return invoke
