"""The server on the host, over a table of Python functions. It is a singleton, as the server is."""

import contextlib
import ctypes
import enum
import functools
import os
import re
import select
import threading
import tty
from pathlib import Path

import buildsys
from buildsys import toolchain
from buildsys.device import server_objects
from gold448.link import frames, messages

CHUNK = 200
_HEADER = (buildsys.ROOT / "device/server/gold448_server.h").read_text()
_STATUSES = re.search(r"typedef enum \{(.*?)\} gold448_server_status", _HEADER, re.S)[1]
Status = enum.IntEnum("Status", re.findall(r"GOLD448_SERVER_(\w+)", _STATUSES), start=0)


class Call(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("output", "secret", "public_key", "signature")),
        ("message", ctypes.c_void_p),
        ("message_size", ctypes.c_size_t),
        ("context", ctypes.c_void_p),
        ("context_size", ctypes.c_uint8),
    )

    def read(self, member, size):
        return ctypes.string_at(getattr(self, member), size)

    def whole_message(self):
        return self.read("message", self.message_size)

    def give(self, result):
        ctypes.memmove(self.output, result, len(result))
        return Status.OK


_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(Call))
_SEND = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t)


@functools.cache
def built(root=buildsys.ROOT):
    tools = toolchain.host(buildsys.Variant(root=root))
    objects = server_objects(tools, extra=[Path(__file__).with_suffix(".c")])
    library = ctypes.CDLL(tools.link("server.so", ["-shared", *objects]))  # binds every symbol
    library.start.restype = library.set_entry.restype = ctypes.c_bool
    return library


class SmallPort:
    """`entries` are functions of a Call, by their names in the table, such as "x448.exchange"."""

    def __init__(self, entries, chunk=CHUNK, serial=None):
        self.library, self.sent = built(), bytearray()
        # The server keeps pointers to all of these.
        self._buffer = ctypes.create_string_buffer(chunk + self._size("room_beside_a_chunk"))
        self._send = _SEND(lambda data, size: self.sent.extend(ctypes.string_at(data, size)))
        self._serial = serial and serial.encode()
        self._entries = {
            name: _ENTRY(lambda call, entry=entry: entry(call.contents))
            for name, entry in entries.items()
        }
        size = ctypes.c_size_t(chunk)
        self.started = self.library.start(self._buffer, size, self._send, self._serial)
        for name, entry in self._entries.items():
            assert self.library.set_entry(name.encode(), entry), name

    def _size(self, name):
        return ctypes.c_size_t.in_dll(self.library, name).value

    def feed(self, data):
        for byte in data:
            self.library.gold448_server_receive(byte)

    @contextlib.contextmanager
    def on_pty(self):
        """Serve from a thread, and yield the path for a host."""
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        stop = threading.Event()

        def serve():
            while not stop.is_set():
                if select.select([ours], [], [], 0.02)[0]:
                    self.sent.clear()
                    self.feed(os.read(ours, 4096))
                    os.write(ours, self.sent)

        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield os.ttyname(theirs)
        finally:
            stop.set()
            thread.join()
            os.close(ours)
            os.close(theirs)

    def raw(self, payload):
        self.sent.clear()
        self.feed(frames.encode(payload))
        (reply,) = frames.Reader().feed(bytes(self.sent))
        return messages.decode_reply(reply)

    def ask(self, **fields):
        return self.raw(messages.encode_request(id=1, **fields))

    def offers(self):
        capabilities = self.ask(hello={}).info.capabilities
        return [messages.enum_name("Capability", each) for each in capabilities]

    def holds(self, secret):
        state = ctypes.c_char * self._size("server_size")
        memory = state.in_dll(self.library, "gold448_server_state").raw + self._buffer.raw
        return any(secret[at : at + 8] in memory for at in range(len(secret) - 7))
