"""The ways in which a run of the emulated board ends early."""


class CrashError(OSError):
    """The firmware did something that the board cannot do."""


class MisuseError(CrashError):
    """The firmware drove a peripheral in a way that would fail on silicon, often silently."""

    def __init__(self, what: str) -> None:
        super().__init__(f"the emulated firmware {what}")


class PowerCut(Exception):
    """The power failed, as a test asked. The board stays off until it is reset."""


class Reset(Exception):
    """The firmware asked for a reset."""


class WatchdogReset(Reset):
    """The watchdog ran out."""


class WatchdogInterrupt(WatchdogReset):
    """The watchdog ran out, and leaves the reset to the firmware's NMI handler."""
