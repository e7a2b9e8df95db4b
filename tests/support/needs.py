"""Things outside the project that a test needs. Without them it skips, or in CI fails."""

import os
import shutil
from pathlib import Path
from typing import NoReturn

import pytest

_SHARED = Path(__file__).resolve().parents[3] / "shared"


def program(name: str) -> str:
    """The path of a system program."""
    return shutil.which(name) or _missing(f"{name} is not installed")


def shared(name: str) -> Path:
    """A public test file or folder in `shared`, beside the checkout."""
    path = _SHARED / name
    return path if path.exists() else _missing(f"../shared/{name} is not beside the checkout")


def _missing(reason: str) -> NoReturn:
    if os.environ.get("GOLD448_NO_SKIPS"):
        pytest.fail(f"{reason}, and GOLD448_NO_SKIPS forbids skipping", pytrace=False)
    pytest.skip(reason)
