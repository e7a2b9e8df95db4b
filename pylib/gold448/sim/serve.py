"""Offers the emulated board to other programs, on a pty or a loopback port."""

from __future__ import annotations

import contextlib
import secrets
import select
import socket
import time
from collections.abc import Callable
from typing import BinaryIO, cast

from gold448 import system
from gold448.errors import InputError
from gold448.link import frames, messages
from gold448.link.ports import Port
from gold448.sim.protocol_gold448sim import Serial

_LOOPBACK = "127.0.0.1"
_POLL_SECONDS = 0.05
_WIPE_SECONDS = 5.0  # Someone else's image may never go to sleep.
_BACKLOG_BYTES = 4096


def serve(
    port: Port, tcp_port: int | None, announce: Callable[[str], None], stopped: Callable[[], bool]
) -> None:
    """Serve a sim's port until `stopped()`, on a pty if there is no TCP port, and then close it.

    `announce` gets the device's name.
    """
    with contextlib.closing(cast(Serial, port)) as board:
        board.machine.wire.baudrate = None  # neither a pty nor a socket has a rate
        server = _Server(board, stopped)
        if tcp_port is None:
            server.on_pty(announce)
        else:
            server.on_loopback(tcp_port, announce)


class _Server:
    def __init__(self, board: Serial, stopped: Callable[[], bool]) -> None:
        self._board = board
        self._stopped = stopped

    def on_pty(self, announce: Callable[[str], None]) -> None:
        with system.pty() as (ours, name):
            announce(name)
            self._relay(ours)

    def on_loopback(self, port: int, announce: Callable[[str], None]) -> None:
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            reason = str(error.strerror).partition(" (while")[0]  # The rest repeats the port.
            raise InputError(
                f"cannot listen on port {port}: {reason}",
                "choose another port; 0 takes any free one",
            ) from error
        with listener:
            listener.setblocking(False)
            announce(f"socket://{_LOOPBACK}:{listener.getsockname()[1]}")
            while not self._stopped():
                self._run_board()
                if self._readable(listener):
                    with contextlib.suppress(BlockingIOError, ConnectionError):
                        self._attend(listener.accept()[0])

    def _attend(self, client: socket.socket) -> None:
        with client, contextlib.suppress(ConnectionError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.setblocking(False)
            with client.makefile("rwb", buffering=0) as stream:
                self._relay(cast(BinaryIO, stream))
        self._forget_client()

    def _relay(self, client: BinaryIO) -> None:
        """Carry bytes both ways, until the client leaves."""
        to_board = self._board.machine.wire.to_board
        while not self._stopped():
            if len(to_board) < _BACKLOG_BYTES and self._readable(client):
                if (data := client.read(_BACKLOG_BYTES)) == b"":
                    return
                to_board.extend(data or b"")
            if output := self._run_board():
                client.write(output)  # As with a UART, what nobody makes room for is lost.

    def _forget_client(self) -> None:
        """Wipe the session with a hello, and drop replies that the next client must not see."""
        machine = self._board.machine
        hello = messages.encode_request(id=1 + secrets.randbits(31), hello={})
        machine.wire.to_board.clear()
        machine.wire.to_board.extend(frames.encode(hello))
        deadline = time.monotonic() + _WIPE_SECONDS
        while machine.busy and time.monotonic() < deadline and not self._stopped():
            self._run_board()

    def _readable(self, source: BinaryIO | socket.socket) -> bool:
        patience = 0 if self._board.machine.busy else _POLL_SECONDS
        return bool(select.select([source], [], [], patience)[0])

    def _run_board(self) -> bytes:
        """Give the board a turn, and return what it sent."""
        return self._board.read(self._board.in_waiting)
