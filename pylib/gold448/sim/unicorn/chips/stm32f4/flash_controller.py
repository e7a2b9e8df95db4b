"""The STM32F4's flash interface, which times reads, and programs and erases the key store."""

from __future__ import annotations

from gold448.sim.errors import MisuseError
from gold448.sim.flashtiming import STM32F4, FlashTiming
from gold448.sim.unicorn.chips.stm32f4.clocks import Rcc
from gold448.sim.unicorn.peripherals.base import Peripheral
from gold448.sim.unicorn.peripherals.flash import Flash
from gold448.sim.unicorn.peripherals.watchdog import Watchdog

# Sectors 0 to 4 together take the first 128 KiB, and each later one takes as much.
SECTOR_SIZE, _FIRST_LARGE_SECTOR = 128 * 1024, 5
_ERASE_SECONDS = (4.0, 2.6, 2.0, 2.0)  # the longest that a sector may take, by PSIZE
_PROGRAM_SECONDS = 100e-6


class FlashController(Peripheral):
    """The flash interface. It is never seen busy, since the processor stalls while it works."""

    _ACR, _KEYR, _OPTKEYR, _SR, _CR, _OPTCR = 0x00, 0x04, 0x08, 0x0C, 0x10, 0x14
    _LATENCY, _PRFTEN, _ICEN, _DCEN = 7, 1 << 8, 1 << 9, 1 << 10
    _KEYS = (0x4567_0123, 0xCDEF_89AB)
    _PG, _SER, _MER, _STRT, _LOCK = 1 << 0, 1 << 1, 1 << 2, 1 << 16, 1 << 31

    def __init__(self, cells: Flash, all_flash: range, rcc: Rcc, watchdog: Watchdog) -> None:
        super().__init__({self._CR: self._LOCK, self._OPTCR: 0x0FFF_AAED})
        self._cells, self._rcc, self._watchdog = cells, rcc, watchdog
        large = enumerate(all_flash[SECTOR_SIZE::SECTOR_SIZE], _FIRST_LARGE_SECTOR)
        self._store_sectors = {number: start for number, start in large if start in cells.span}
        self._keys_seen = 0

    def write(self, offset: int, value: int) -> None:
        """Set the wait states, unlock, or start an erase."""
        if offset == self._ACR:
            super().write(offset, value)
            self._rcc.wait_states = value & self._LATENCY
            self._rcc.check()
        elif offset == self._KEYR:
            self._unlock(value)
        elif offset == self._CR:
            self._control(value)
        elif offset in (self._OPTKEYR, self._OPTCR):
            raise MisuseError("tried to change the option bytes")

    def timing(self) -> FlashTiming:
        """Return what ACR has set."""
        access = self.read(self._ACR)
        return STM32F4._replace(
            waits=access & self._LATENCY,
            prefetch=bool(access & self._PRFTEN),
            code_cache=STM32F4.code_cache if access & self._ICEN else 0,
            data_cache=STM32F4.data_cache if access & self._DCEN else 0,
        )

    def write_flash(self, address: int, size: int, value: int) -> None:
        """Handle the processor's write to an address in flash."""
        control = self.read(self._CR)
        if control & self._LOCK:
            raise MisuseError(f"wrote to {address:#x} while flash was locked")
        if control & (self._PG | self._SER | self._MER) != self._PG:
            raise MisuseError(f"wrote to {address:#x} while flash was not set to program")
        if size != 1 << (control >> 8 & 3) or address % size:
            raise MisuseError(f"wrote {size} bytes to {address:#x}, which does not match PSIZE")
        self._cells.program(address, (value % 256**size).to_bytes(size, "little"))
        self._watchdog.elapse(_PROGRAM_SECONDS)

    def _unlock(self, key: int) -> None:
        if not self.read(self._CR) & self._LOCK or key != self._KEYS[self._keys_seen]:
            raise MisuseError("gave flash a wrong unlock sequence")
        self._keys_seen = (self._keys_seen + 1) % len(self._KEYS)
        if not self._keys_seen:
            self.registers[self._CR] &= ~self._LOCK

    def _control(self, value: int) -> None:
        if self.read(self._CR) & self._LOCK:
            if value & (self._PG | self._STRT):
                raise MisuseError("tried to program or erase while flash was locked")
            return
        super().write(self._CR, value & ~self._STRT)
        if value & self._STRT:
            sector = value >> 3 & 15
            if value & (self._PG | self._SER | self._MER) != self._SER:
                raise MisuseError("started a flash operation other than a sector erase")
            if sector not in self._store_sectors:
                raise MisuseError(f"erased flash sector {sector}, outside the key store")
            self._cells.erase(self._store_sectors[sector], SECTOR_SIZE)
            self._watchdog.elapse(_ERASE_SECONDS[value >> 8 & 3])
