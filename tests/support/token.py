"""An emulated board with a key store, for a host's tests of the PIN and the button."""

import random

from gold448.device import pin
from gold448.sim.unicorn.events import PowerCut
from support import store_format
from support.relay import SimBoard, VirtualClock
from support.store_format import LOG, PASS, SECTOR, TRY, Store

PORT = "/dev/relay"
RIGHT, WRONG, NEW = "correct horse", "incorrect mule", "battery staple"


def stored_pin(text=RIGHT):
    salt = bytes(range(16))
    return store_format.Pin(pin.stretch(text.encode(), salt), salt)


class Token(SimBoard):
    """It keeps time by `clock`, starts again after a power cut, and counts the tries `spent`."""

    def __init__(self, name):
        super().__init__(f"sim:board={name}")
        self.machine, self.clock = self._port.machine, VirtualClock()

    def load(self, store=None):
        self.machine.flash.restore((store or Store()).flash())
        self.machine.button.use("none")
        self.cut_power_after(-1)
        self.reset()
        self.spent, self.cuts, self._failures = 0, 0, self.failures()
        self._woke = self.clock.now

    def cut_power_after(self, steps, seed=0):
        self.machine.flash.cut_power_at(self.machine.flash.steps + steps, random.Random(seed))

    def failures(self):
        """From the flash, so that the host's own questions play no part."""
        flash = self.machine.flash.snapshot()
        sector = flash if flash.startswith(b"G448") else flash[SECTOR:]
        return sector[LOG].rpartition(PASS)[2].count(TRY)

    def exchange(self, data):
        if not data and not self.machine.busy:
            return b""
        self.machine.idle(min(self.clock.now - self._woke, 11))  # No timeout is longer.
        self._woke, steps = self.clock.now, self.machine.flash.steps
        try:
            sent = super().exchange(data)
        except PowerCut:
            self.cuts += 1
            self.reset()
            sent = super().exchange(b"")
        if steps != self.machine.flash.steps:
            before, self._failures = self._failures, self.failures()
            self.spent += max(0, self._failures - before)
        return sent
