"""Finds the other programs that read a port. Only Linux tells, and only of the user's own."""

from __future__ import annotations

import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path

assert sys.platform == "linux"

_PROCESSES = Path("/proc")
_PTY_MASTERS = os.makedev(5, 2)  # /dev/ptmx
_PTY_SLAVE_MAJOR = 136


def readers_of(path: str | None) -> list[str]:
    """Return such names as "screen (pid 412)". Never a command line, which may hold a secret."""
    try:
        port = os.stat(path or "")
        pids = sorted(int(name) for name in os.listdir(_PROCESSES) if name.isdigit())
    except (OSError, ValueError):
        return []
    names = []
    for pid in pids if stat.S_ISCHR(port.st_mode) else ():
        process = _PROCESSES / str(pid)
        with suppress(OSError):  # It has ended, or is another user's.
            if pid != os.getpid() and _reads(process, port):
                name = (process / "comm").read_bytes().removesuffix(b"\n").decode(errors="replace")
                names.append(f"{''.join(c if c.isprintable() else '?' for c in name)} (pid {pid})")
    return names


def _reads(process: Path, port: os.stat_result) -> bool:
    is_pty, reads = os.major(port.st_rdev) == _PTY_SLAVE_MAJOR, False
    for link in (process / "fd").iterdir():
        with suppress(OSError):
            # Looking at any other file could hang, on a network file system.
            if not os.readlink(link).startswith("/dev/"):
                continue
            file = link.stat()
            if is_pty and file.st_rdev == _PTY_MASTERS and _is_master(link, port):
                return False  # This is the device. It holds our end only to keep the pty alive.
            # Each container numbers its ptys from 0.
            same = os.path.samestat(file, port) if is_pty else file.st_rdev == port.st_rdev
            if same and stat.S_ISCHR(file.st_mode) and link.lstat().st_mode & stat.S_IRUSR:
                reads = True
    return reads


def _is_master(link: Path, port: os.stat_result) -> bool:
    """Whether a pty's master is that of `port`. Where the kernel does not say, assume so."""
    facts = (link.parent.with_name("fdinfo") / link.name).read_text()
    index = re.search(r"^tty-index:\s*(\d+)", facts, re.MULTILINE)
    return index is None or int(index[1]) == os.minor(port.st_rdev)
