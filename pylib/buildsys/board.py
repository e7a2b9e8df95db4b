"""Reads a board's board.toml, and derives from it what the compiler and the linker need."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from gold448.firmware import settings
from gold448.firmware.profiles import PROFILES

from .common import ROOT, BuildError, cached, digest, ordered

_LISTED = ("baud", "button", "clocks", "cycles", "diagnostics", "hardening")
FEATURES = (*_LISTED, "fpga", "store", "x25519")  # The last three have keys of their own.
# Where the tools put a processor's RAM, if it has an address space to itself.
_DATA_SPACE = {"avr": 0x800000}


@dataclass(frozen=True)
class Board:
    """A folder in device/boards/PROCESSOR. See docs/internals/board-support.md."""

    folder: Path
    cpu: str
    features: Sequence[str]
    profiles: Sequence[str]
    chunk: int
    stack: int
    flash: Sequence[int]
    ram: Sequence[int]
    store: Sequence[int] | None = None
    x25519: bool = True
    lean: bool = False
    ram_limit: int | None = None
    family: str | None = None
    oscillator_hz: int = 0
    max_work_ms: int = 0
    engine: str | None = None
    chip: str | None = None
    pyocd_target: str | None = None
    flash_command: str | None = None
    like: Sequence[str] = ()  # all that it inherits from, the nearest first
    fpga: str | None = None
    fpga_hz: int = 0

    @property
    def processor(self) -> Path:
        return self.folder.parent

    @property
    def drivers(self) -> list[Path]:
        """The folders of its code: its own, those that it is like, its family's and processor's."""
        shared = [*self.like, *filter(None, [self.family])]
        return [self.folder, *(self.processor / name for name in shared), self.processor]

    @property
    def all_features(self) -> set[str]:
        keyed = {"fpga": self.fpga, "store": self.store, "x25519": self.x25519}
        return {*self.features, *(feature for feature, value in keyed.items() if value)}

    def defines(self) -> list[str]:
        """The macros that board.h lists."""
        start, size = self.store or (0, 0)
        core = f"BOARD_FPGA_SIZE=GOLD448_FPGA_SIZE_{self.fpga}".upper()
        return [
            *([core, f"BOARD_FPGA_HZ={self.fpga_hz}u"] if self.fpga else []),
            f'BOARD_NAME="{self.folder.name}"',
            f"BOARD_CHUNK={self.chunk}",
            f"BOARD_OSCILLATOR_HZ={self.oscillator_hz}u",
            f"BOARD_MAX_WORK_MS={self.max_work_ms}u",
            f"BOARD_FLASH_START={self.flash[0]:#x}",
            f"BOARD_STORE_START={start:#x}",
            f"BOARD_STORE_SIZE={size:#x}",
            *feature_defines(self.all_features),
        ]

    def memory_script(self) -> Path:
        """The linker's memory, which sections.ld fills. The image ends where the store begins."""
        end = self.store[0] if self.store else sum(self.flash)
        ram = self.ram[0] + _DATA_SPACE.get(self.processor.name, 0)
        text = (
            "MEMORY\n{\n"
            f"    FLASH (rx) : ORIGIN = {self.flash[0]:#x}, LENGTH = {end - self.flash[0]:#x}\n"
            f"    RAM (rw) : ORIGIN = {ram:#x}, LENGTH = {self.ram_limit or self.ram[1]}\n"
            "}\n"
            f"link_stack_size = {self.stack};\n"
        )
        if self.store:
            text += f"link_store = {end:#x};\n"
        return cached(
            "memory.ld", digest("memory.ld", text), lambda path: path.write_bytes(text.encode())
        )


def settings_files(root: Path = ROOT) -> dict[str, Path]:
    """Each board's board.toml, by the board's name."""
    return {path.parent.name: path for path in root.glob("device/boards/*/*/board.toml")}


def load(name: str, root: Path = ROOT) -> Board:
    files = settings_files(root)
    if name not in files:
        raise BuildError(f"no board {name!r} in device/boards; found {sorted(files)}")
    path = files[name]
    try:
        board = Board(path.parent, **settings.read(name, files))
    except (TypeError, ValueError) as error:
        raise BuildError(f"{path}: {error}; see docs/internals/board-support.md") from None
    if unknown := sorted(set(board.features) - set(_LISTED)):
        choices = ", ".join(_LISTED)
        raise BuildError(f"{path}: unknown feature {unknown[0]!r}; choose from {choices}")
    if not board.profiles or not set(board.profiles) <= set(PROFILES):
        raise BuildError(f"{path}: `profiles` must list some of {', '.join(PROFILES)}")
    if board.fpga and not board.fpga_hz:
        raise BuildError(f"{path}: `fpga` needs `fpga_hz`")
    return board


def feature_defines(features: Collection[str]) -> list[str]:
    return [f"BOARD_HAS_{each.upper()}={int(each in features)}" for each in FEATURES]


def sources(folder: Path, features: Collection[str]) -> list[Path]:
    """A folder's sources, with those of each subfolder that is named after one of `features`."""
    folders = [folder, *(folder / feature for feature in sorted(features))]
    return [path for each in folders for path in ordered(each.glob("*.[cS]"))]
