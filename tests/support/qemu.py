"""The shipped firmware under QEMU, whose peripherals were written by others."""

import contextlib
import os
import re
import select
import subprocess

from gold448.link.images import firmware_path
from support import needs


@contextlib.contextmanager
def serve(elf=None):
    """Run an STM32F407 image, and yield the path of the pty that is its USART2."""
    command = [needs.program("qemu-system-arm"), "-M", "netduinoplus2", "-display", "none"]
    command += ["-monitor", "none", "-serial", "null", "-serial", "pty"]
    command += ["-kernel", str(elf or firmware_path())]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes) as process:
        try:
            path = _pty_name(process.stdout.fileno())
            # QEMU looks for a newly opened pty only once a second, so keep it open between hosts.
            keeper = os.open(path, os.O_RDWR | os.O_NOCTTY)
            try:
                yield path
            finally:
                os.close(keeper)
        finally:
            process.kill()


def _pty_name(output):
    text = b""
    while not (found := re.search(rb"redirected to (\S+) ", text)):
        more = os.read(output, 1024) if select.select([output], [], [], 30)[0] else b""
        assert more, f"QEMU named no pty: {text.decode()}"
        text += more
    return found[1].decode()
