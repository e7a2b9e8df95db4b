"""Packs the C library as `gold448 firmware export` writes it.

The sources go into one folder under distinct names, since many build systems name an object after
its source alone, and they find their headers with no include path.
"""

import posixpath
import re
import zipfile
from pathlib import Path, PurePosixPath

from . import version
from .common import ROOT, cached, digest

_INCLUDE = re.compile(r'(?<=^#include ")[^"]+', re.MULTILINE)
_UNIX = 3  # A zip file names the system that made it, which must not show.


def archive(root: Path = ROOT) -> Path:
    """A zip file of the export."""
    device = (root / "device").resolve()
    names = _exported_names(device)
    files = {str(name): _adapted(source, names) for source, name in names.items()}
    return packed("c-library.zip", with_version(files, root))


def with_version(files: dict[str, str], root: Path) -> dict[str, str]:
    """The files, with the version in place of each mark for it."""
    project = version.of_project()
    marks = {
        "@VERSION@": project,
        "@SOURCE_VERSION@": version.of_sources(root),
        "@NUMBERS@": re.split(r"\.?[^\d.]", project)[0],  # CMake takes no suffix, such as rc1.
    }
    pattern = re.compile("|".join(marks))
    return {name: pattern.sub(lambda mark: marks[mark[0]], text) for name, text in files.items()}


def packed(name: str, files: dict[str, str]) -> Path:
    """A zip file of these texts."""
    members = sorted(files.items())

    def make(output: Path) -> None:
        with zipfile.ZipFile(output, "w") as zipped:
            for path, text in members:
                member = zipfile.ZipInfo(path)  # With no date, so that it repeats.
                member.create_system = _UNIX
                zipped.writestr(member, text)

    return cached(name, digest(name, *(part for member in members for part in member)), make)


def _exported_names(device: Path) -> dict[Path, PurePosixPath]:
    names = {path: path.name for path in device.glob("export/[!.]*")}
    for path in device.glob("example/[!.]*"):
        names[path] = f"example/{path.name}"
    for path in device.glob("core/**/*.[chS]"):
        names[path] = f"src/gold448_{'_'.join(path.relative_to(device).parts[1:])}"
    for kernel in _selectable_kernels(device):
        for path in device.glob(f"kernels/{kernel}/*.[chS]"):
            names[path] = f"src/gold448_{kernel}_{path.name}"
    names[device / "core/gold448.h"] = "gold448.h"
    return {path: PurePosixPath(name) for path, name in names.items() if path.is_file()}


def _selectable_kernels(device: Path) -> list[str]:
    """The folders that a compiler's macros can select, and those that their kernel.h includes."""

    def folders(header: Path) -> set[str]:
        included = _INCLUDE.findall(header.read_text(encoding="utf-8"))
        paths = [(header.parent / name).resolve() for name in included]
        return {path.parent.name for path in paths if path.parent.parent == device / "kernels"}

    selected = folders(device / "core/config.h")
    shared = (folders(device / "kernels" / name / "kernel.h") for name in selected)
    return sorted(selected.union(*shared))


def _adapted(source: Path, names: dict[Path, PurePosixPath]) -> str:
    def new_path(include: re.Match[str]) -> str:
        header = names.get((source.parent / include[0]).resolve())
        return posixpath.relpath(header, names[source].parent) if header else include[0]

    return _INCLUDE.sub(new_path, source.read_text(encoding="utf-8"))
