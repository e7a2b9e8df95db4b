"""The shipped firmware under QEMU, whose peripherals were written by others."""

import contextlib
import os
import re
import select
import socket
import subprocess

from gold448.firmware.shipped import firmware_path
from support import needs

# An STM32F405, whose USART2 is the second port. The F411's memory and peripherals fit within it.
_STM32F4 = ["-M", "netduinoplus2", "-serial", "null"]
MACHINES = {
    "stm32f407": _STM32F4,
    "nucleo-f411re": _STM32F4,
    **{name: ["-M", name] for name in ("mps2-an386", "mps2-an505")},
}


@contextlib.contextmanager
def serve(elf=None, board="stm32f407", options=()):
    """Run a board's image, and yield the path of the pty that is its serial port."""
    command = [needs.program("qemu-system-arm"), *MACHINES[board], "-display", "none", *options]
    command += ["-monitor", "none", "-serial", "pty", "-kernel", str(elf or firmware_path(board))]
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


class Debugger:
    """A little of GDB's remote protocol. Connecting stops the processor until `resume`."""

    SP, PC = 13, 15

    @staticmethod
    def options(path):
        return ["-gdb", f"unix:{path},server=on,wait=off"]

    def __init__(self, path):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(30)
        self._socket.connect(str(path))
        self._reply()
        self._ask("qXfer:features:read:target.xml:0,fff")  # QEMU sets no register until it is asked

    def read(self, start, size):
        starts = range(start, start + size, 1024)
        return b"".join(bytes.fromhex(self._ask(f"m{at:x},400")) for at in starts)[:size]

    def write(self, start, data):
        assert self._ask(f"M{start:x},{len(data):x}:{data.hex()}") == "OK"

    def set_register(self, number, value):
        assert self._ask(f"P{number:x}={value.to_bytes(4, 'little').hex()}") == "OK"

    def run_to(self, address):
        assert self._ask(f"Z1,{address:x},2") == "OK"
        assert self._ask("c").startswith("T05")
        assert self._ask(f"z1,{address:x},2") == "OK"

    def resume(self):
        with self._socket:
            self._ask("D")

    def _ask(self, text):
        self._socket.sendall(f"${text}#{sum(text.encode()) % 256:02x}".encode())
        return self._reply()

    def _reply(self):
        data = b""
        while not (found := re.search(rb"\$([^#]*)#..", data)):
            more = self._socket.recv(8192)
            assert more, "QEMU hung up"
            data += more
        self._socket.sendall(b"+")
        return found[1].decode()
