"""The user's cache folder."""

from __future__ import annotations

import os
from pathlib import Path

from gold448 import system
from gold448.errors import InputError


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / system.CACHES) / "gold448"


def unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"cannot write {path}: {error.strerror}", "set XDG_CACHE_HOME to a writable folder"
    )
