"""Runs a command on a terminal of its own, and answers its prompts."""

import contextlib
import os
import shlex
import subprocess
import sys

# As a session's leader, the command gets the terminal that it opens first, and with it Ctrl-C.
_START = """
import os, signal
os.close(os.open(os.ttyname(0), os.O_RDWR))
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.alarm(120)
from gold448_cli.main import main
"""


def on_terminal(line, status, *dialogue, setup=""):
    """Type each answer once its prompt is shown, and return all that was shown."""
    ours, theirs = os.openpty()
    words = [sys.executable, "-c", f"{_START}{setup}\nmain()", *shlex.split(line)]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    shown, seen, waiting = "", 0, list(dialogue)
    with (
        subprocess.Popen(words, start_new_session=True, **streams) as process,
        open(ours, "r+b", 0) as terminal,
    ):
        os.close(theirs)
        with contextlib.suppress(OSError):  # Linux's way to say that the command has ended
            while part := terminal.read(4096):
                shown += part.decode(errors="replace")
                if waiting and waiting[0][0] in shown[seen:]:
                    seen = len(shown)
                    terminal.write(f"{waiting.pop(0)[1]}\n".encode())
        assert (process.wait(), waiting) == (status, []), shown
    return shown
