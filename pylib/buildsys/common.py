"""Running tools, and the content-keyed cache of what they make."""

import hashlib
import importlib.util
import os
import shlex
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("GOLD448_BUILD_CACHE") or ROOT / ".cache" / "build").resolve()


class BuildError(Exception):
    """A step of the build failed; the message says which, and why."""


def run(command: Sequence[str | Path], cwd: Path | None = None) -> bytes:
    """Run a tool and return its output."""
    try:
        done = subprocess.run(command, cwd=cwd, capture_output=True, check=False)
    except FileNotFoundError:
        raise BuildError(f"{command[0]} is not installed") from None
    if done.returncode:
        complaint = (done.stderr or done.stdout).decode(errors="replace")
        raise BuildError(f"{shlex.join(map(str, command))}\n{complaint}")
    return done.stdout


def zig() -> str:
    """The path of the pinned compiler."""
    package = importlib.util.find_spec("ziglang")
    if package is None or package.origin is None:
        raise BuildError("the ziglang package is not installed; run `make setup`")
    return str(Path(package.origin).with_name(f"zig{sysconfig.get_config_var('EXE')}"))


def ordered(paths: Iterable[Path]) -> list[Path]:
    """The paths in one order on every system. `sorted` alone ignores case on Windows."""
    return sorted(paths, key=lambda path: path.parts)


def digest(*inputs: str | bytes | Path) -> str:
    """A hash of the inputs. A file counts by its contents, wherever it lies."""
    total = hashlib.sha256()
    for item in inputs:
        data = item.read_bytes() if isinstance(item, Path) else item
        total.update(hashlib.sha256(data.encode() if isinstance(data, str) else data).digest())
    return total.hexdigest()[:32]


def cached(name: str, key: str, make: Callable[[Path], object]) -> Path:
    """The file or folder that `make` writes at the path it is given, made once for each key.

    An entry appears whole or not at all, so builds may run side by side or be interrupted.
    """
    entry = CACHE / key
    if not entry.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE, prefix="unfinished-") as scratch:
            draft = Path(scratch, key)
            draft.mkdir()
            make(draft / name)
            try:
                draft.rename(entry)
            except OSError:
                if not entry.exists():  # Otherwise another build made the same thing first.
                    raise
    return entry / name
