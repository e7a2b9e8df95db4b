"""Settings that every test shares."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

# Containers often set this. Each process that a test starts would then compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def impatient(monkeypatch):
    """Gives up on a busy port or store at once, in this process only."""
    from gold448.link import busy

    monkeypatch.setattr(busy, "WAIT_SECONDS", 0)


@pytest.fixture
def cheap_scrypt(monkeypatch):
    """Stretches PINs in no time, in this process only."""
    from gold448.device import pin

    monkeypatch.setitem(pin._SCRYPT, "n", 16)
