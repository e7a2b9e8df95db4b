"""The sim's serial port: gold448sim://?board=NAME&elf=FILE&store=FILE&verilog=DIR&button=HOW.

pyserial finds a URL's handler as the class `Serial` in a module named `protocol_SCHEME`.
"""

from __future__ import annotations

import contextlib
import dataclasses
import time
import weakref
from pathlib import Path
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

import serial

from gold448.errors import DeviceError, InputError
from gold448.sim.button import FINGERS
from gold448.sim.engine import Machine, WithButton, emulated_boards, power_up
from gold448.sim.errors import CrashError
from gold448.sim.storefile import StoreFile

_POLL_SECONDS = 0.01
_DRAIN_STEPS = 50


class Serial(serial.SerialBase):
    """A serial port with an emulated board behind it, which runs while the host reads."""

    _machine: Machine | None = None
    _store: StoreFile | None = None

    def open(self) -> None:
        """Power the board up."""
        query = dict(parse_qsl(urlsplit(self.port or "").query, errors="surrogateescape"))
        boards = emulated_boards()
        if query.get("board") not in boards or "elf" not in query:
            raise InputError("the sim cannot be that board", f"it can be: {', '.join(boards)}")
        board = boards[query["board"]]
        if "verilog" in query:
            if not board.fpga:
                raise InputError(f"{board.name} has no FPGA core", "leave verilog= out")
            board = dataclasses.replace(board, verilog=Path(query["verilog"]))
        if "button" in query and "button" not in board.features:
            raise InputError(f"{board.name} has no user button", "leave button= out")
        if query.get("button", "none") not in FINGERS:
            raise InputError("the sim cannot do that to its button", f"use {', '.join(FINGERS)}")
        with contextlib.ExitStack() as parts:
            self._store = None
            if "store" in query:
                if not board.store:
                    raise InputError(f"{board.name} has no key store", "leave store= out")
                self._store = StoreFile(Path(query["store"]), len(board.store))
                parts.callback(self._store.close)
            self._machine = power_up(board, Path(query["elf"]), self._store)
            parts.callback(self._machine.close)
            # Runs once. At exit the newest finalizer runs first, so this one wipes the memory
            # before any of the engine's own frees it.
            self._power_down = weakref.finalize(self, parts.pop_all().close)
        if "button" in query:
            cast(WithButton, self._machine).button.use(query["button"])
        self._machine.wire.baudrate = self.baudrate
        self._last_run = time.monotonic()
        self.is_open = True

    def close(self) -> None:
        """Power the board down, so that its memory keeps no secret."""
        if self._machine is not None:
            self._power_down()
        self._machine = None
        self.is_open = False

    @property
    def machine(self) -> Machine:
        """The board."""
        if self._machine is None:
            raise serial.PortNotOpenError
        return self._machine

    @property
    def in_waiting(self) -> int:
        """The number of bytes that the board has sent and the host has not read."""
        self._run()
        return len(self.machine.wire.to_host)

    def read(self, size: int = 1) -> bytes:
        """Run the board until it has sent `size` bytes, or until the timeout."""
        sent, start = self.machine.wire.to_host, time.monotonic()
        while len(sent) < size:
            self._run()
            if self.timeout is not None and time.monotonic() - start >= self.timeout:
                break
            if len(sent) < size and not self.machine.busy:
                time.sleep(_POLL_SECONDS)
        data = bytes(sent[:size])
        del sent[:size]
        return data

    def write(self, data: Any) -> int:
        """Queue bytes for the board."""
        self._run()
        self.machine.wire.to_board.extend(bytes(data))
        return len(data)

    def reset_input_buffer(self) -> None:
        """Drop what the board has sent."""
        self.machine.wire.to_host.clear()

    def _run(self) -> None:
        """Run a busy board for one step, or tell an idle one how much time has passed."""
        machine = self.machine
        try:
            if machine.busy:
                if self._store:
                    self._store.lock()
                machine.step()
            else:
                machine.idle(time.monotonic() - self._last_run)
        except DeviceError:
            self._unlock_store()
            raise
        except CrashError as error:
            self._unlock_store()
            raise DeviceError(str(error), "check that the image is built for this board") from error
        if machine.wire.to_host or not machine.busy:  # The firmware replies after its last write.
            self._unlock_store()
        self._last_run = time.monotonic()

    def _unlock_store(self) -> None:
        if self._store:
            self._store.unlock()

    def _reconfigure_port(self) -> None:
        """Change the host's baud rate, once the bytes written at the old one have arrived."""
        wire = self.machine.wire
        if wire.baudrate not in (None, self.baudrate):
            for _ in range(_DRAIN_STEPS):
                if wire.to_board:
                    self._run()
            wire.baudrate = self.baudrate
