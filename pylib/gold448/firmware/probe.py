"""Programs a board through pyOCD, erasing only the sectors that the image needs."""

from __future__ import annotations

import contextlib
import tempfile
from pathlib import Path
from typing import Any

from gold448.errors import DeviceError, InputError
from gold448.firmware.image import Image, flash_command

_OPTIONS = {
    "auto_unlock": False,  # Unlocking erases the whole chip.
    "chip_erase": "sector",
    "connect_mode": "under-reset",  # The firmware sleeps while it waits.
    "hide_programming_progress": True,
    "no_config": True,
}
_DBGMCU_CR = 0xE004_2004
_CHECK_CABLE = "check the cable to the board's ST-LINK port, and close any other debugger"


def flash(image: Image, *, probe_id: str | None = None, pack: Path | None = None) -> None:
    """Program `image`, read it back, and start it."""
    board, pyocd_target = image.board.name, image.board.pyocd_target
    if command := flash_command(image):
        raise InputError(
            f"the {board} is flashed by another tool; nothing was written",
            f"put in your own port or probe, and run: {command}",
        )
    if not pyocd_target:
        raise InputError(
            f"{board} cannot be flashed through pyOCD",
            f"for an emulator, the image is at: gold448 firmware path --board {board}",
        )
    try:
        from pyocd.core import exceptions
    except ImportError as error:
        raise InputError(
            "flashing needs pyOCD, which is not installed",
            'run: pip install "gold448[flash]"',
            f"or, for another programmer: gold448 firmware path --board {board} --format hex",
        ) from error
    pack = pack and pack.resolve()
    try:
        probe = _choose_probe(probe_id)
        # pyOCD enters its project folder and runs any pyocd_user.py there, so use an empty one.
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            _session(probe, pyocd_target, pack, folder) as session,
        ):
            try:
                _check_target(session.target, image)
                _program(session, image)
            finally:
                if pyocd_target.lower().startswith("stm32f4"):
                    _clear_debug_in_sleep(session.target)
            session.target.reset()
    except (exceptions.Error, OSError) as error:
        raise DeviceError(
            f"pyOCD could not flash the {board}: {error}",
            _CHECK_CABLE,
            "then flash again, since the firmware may be incomplete",
        ) from error


def _choose_probe(probe_id: str | None) -> Any:
    from pyocd.core.helpers import ConnectHelper

    attached = ConnectHelper.get_all_connected_probes(blocking=False)
    chosen = [probe for probe in attached if probe_id in (None, probe.unique_id)]
    if len(chosen) == 1:
        return chosen[0]
    if not attached:
        raise DeviceError(
            "no debug probe was found",
            _CHECK_CABLE,
            "on Linux, the probe needs a udev rule; see docs/boards.md",
        )
    raise DeviceError(
        "several debug probes are attached" if chosen else f"no debug probe has the id {probe_id}",
        *(f"for {probe.description}, give --probe {probe.unique_id}" for probe in attached),
    )


def _session(probe: Any, target: str, pack: Path | None, folder: str) -> Any:
    from zipfile import BadZipFile

    from pyocd.core.exceptions import TargetSupportError
    from pyocd.core.session import Session

    options = {**_OPTIONS, "target_override": target, "project_dir": folder}
    try:
        return Session(probe, options=options, pack=pack and str(pack))
    except (TargetSupportError, BadZipFile) as error:
        raise InputError(
            f"pyOCD has no device pack for {target}; nothing was written",
            f"run: pyocd pack install {target}",
            "or give ST's .pack file with --pack",
        ) from error


def _check_target(target: Any, image: Image) -> None:
    from pyocd.core.exceptions import TransferFaultError

    for address, data in image.segments:
        for end in address, address + len(data) - 1:
            region = target.memory_map.get_region_for_address(end)
            if region is None or not region.is_flash or region.alias:
                board = image.board.name
                raise InputError(
                    f"the image has data at {end:#x}, which is not in the {board}'s flash",
                    "give an ELF file that is built for this board",
                )
    try:
        protected = target.is_locked()
        target.read_memory_block8(image.span.start, 4)  # is_locked() misses a protected STM32.
    except TransferFaultError:
        protected = True
    if protected:
        raise DeviceError(
            "the chip's flash cannot be read, so it seems to be protected; nothing was written",
            "lifting read-out protection erases every stored key, so gold448 never does it",
            "if you accept that, lift it with ST's STM32CubeProgrammer, then flash again",
        )


def _program(session: Any, image: Image) -> None:
    from pyocd.flash.loader import FlashLoader

    session.target.reset_and_halt()  # This stops the watchdog, which would cut an erase short.
    loader = FlashLoader(session)
    for address, data in image.segments:
        loader.add_data(address, data)
    loader.commit()
    for address, data in image.segments:
        if bytes(session.target.read_memory_block8(address, len(data))) != data:
            raise DeviceError(
                f"the flash at {address:#x} differs from what was written",
                "check the board's power and that no sector is write-protected, then flash again",
            )


def _clear_debug_in_sleep(target: Any) -> None:
    """Clear DBG_SLEEP, under which an STM32F4 may wake up wrongly (ST's erratum ES0182 2.1.3).

    ST's pack sets it when pyOCD connects. Neither a reset nor pyOCD's leaving clears it.
    """
    target.write32(_DBGMCU_CR, 0)
    target.flush()  # pyOCD queues writes, and only logs one that fails as it disconnects.
