"""Keeps track of the baud rate that the device is at. docs/protocol.md gives the rules."""

from __future__ import annotations

from gold448.link.ports import BAUD_RATE, Port
from gold448.system import PORT_ERRORS

LEASE_SECONDS = 2.0  # without a valid request, after which the device is back at BAUD_RATE
_TRUSTED_SECONDS = 1.5  # leaves time for a request to arrive
_MISSES_ALLOWED = 1
_PROBATION = 100  # replies that the rate must carry between two failures, to be tried again


class BaudNegotiation:
    """The port's side of a negotiated rate. `wanted` is None once that is given up."""

    def __init__(self, port: Port) -> None:
        self.wanted: int | None = None
        self.is_fast = False
        self._port = port
        self._misses = 0
        self._replies_to_prove = 1
        self._answered_at = 0.0

    def want(self, baud: int) -> None:
        """Aim for `baud`, if the port can be set to it."""
        try:
            self._port.baudrate = baud
            self.wanted = baud
        except (*PORT_ERRORS, ValueError, OverflowError, NotImplementedError):
            self.wanted = None
        self._port.baudrate = BAUD_RATE

    def switch(self, baud: int) -> None:
        self._port.baudrate = baud
        self.is_fast = baud != BAUD_RATE

    def expire(self, now: float) -> None:
        """Follow the device back to BAUD_RATE after a pause."""
        if self.is_fast and now - self._answered_at > _TRUSTED_SECONDS:
            self.switch(BAUD_RATE)

    def answered(self, now: float) -> None:
        self._misses, self._answered_at = 0, now
        self._replies_to_prove -= self.is_fast

    def missed(self) -> bool:
        """Note an attempt without a reply. True if the request must go on at BAUD_RATE.

        One damaged zero can cost two attempts, so a rate that has worked gets another chance.
        """
        self._misses += 1
        if not self.is_fast or self._misses <= _MISSES_ALLOWED:
            return False
        if self._replies_to_prove > 0:
            self.wanted = None
        self._replies_to_prove = _PROBATION
        self.switch(BAUD_RATE)
        return True
