"""A Wine prefix of our own, in which Windows' programs run with no display and no download."""

import contextlib
import os
import shutil
import subprocess
import sys

from buildsys import ROOT

FOLDER = ROOT / ".cache/windows"
_PREFIX = FOLDER / "prefix"
_PATIENCE = 600  # seconds


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def _environment(settings=()):
    foreign = ("DISPLAY", "GOLD448_", "PYTHON", "VIRTUAL_ENV", "WAYLAND_DISPLAY", "WINE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return inherited | {
        "LC_ALL": "C.UTF-8",  # of file names, on Linux's side
        "WINEDEBUG": "-all",
        # Wine would fetch Mono and Gecko, and write to the user's desktop menus.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        "WINEPREFIX": str(_PREFIX),
        **dict(settings),
    }


def _control(*command, check=True):
    """With no pipe: Wine's services inherit it, and would hold it open."""
    log = FOLDER / "wine.log"
    with log.open("ab") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        done = subprocess.run(command, env=_environment(), timeout=_PATIENCE, **streams)
    if check and done.returncode:
        sys.exit(f"{' '.join(command)} failed: see {log}")


def _stop():
    """End every process of this prefix, and of no other."""
    _control("wineserver", "--kill", check=False)  # It fails if there is none.
    _control("wineserver", "--wait")


@contextlib.contextmanager
def running():
    """Start Wine once for many programs. The first start fills the prefix."""
    for program in "wine", "wineserver":
        if not shutil.which(program):
            sys.exit(f"{program} is not installed (on Debian, install wine and wine64-preloader)")
    _PREFIX.mkdir(parents=True, exist_ok=True)
    _stop()  # What a killed run left.
    try:
        _control("wineserver", "--persistent")
        _control("wine", "wineboot")
        yield
    finally:
        _stop()


@contextlib.contextmanager
def com_port(terminal):
    """Give a Linux terminal a port's name: above COM9, which a plain open would not find."""
    link = _PREFIX / "dosdevices/com48"
    link.unlink(missing_ok=True)
    link.symlink_to(terminal)
    try:
        yield link.name.upper()
    finally:
        link.unlink()


def run(*command, **settings):
    """Run a Windows program, and exit if it fails or hangs."""
    # Through a pipe, since Wine's Python dies if its output is a Linux file.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as copier:
        streams = {"stdin": subprocess.DEVNULL, "stdout": copier.stdin, "stderr": copier.stdin}
        try:
            options = {"cwd": ROOT, "env": _environment(settings), "timeout": _PATIENCE}
            subprocess.run(["wine", *command], check=True, **options, **streams)
        except BaseException as error:
            _stop()  # Its children may hold the pipe.
            if isinstance(error, subprocess.CalledProcessError):
                sys.exit(error.returncode)
            raise
