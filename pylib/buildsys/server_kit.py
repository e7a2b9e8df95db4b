"""Packs what `gold448 firmware export --server` adds: the server, Nanopb and the ports.

As in the library's export, every source gets a name that no SDK has, and finds its headers with no
include path.
"""

import posixpath
import re
from pathlib import Path, PurePosixPath

from . import c_library, nanopb, protocol
from .common import ROOT

_INCLUDE = re.compile(r'(?<=^#include )["<]([^">]+)[">]', re.MULTILINE)
# Nanopb's licence asks that a changed copy say so.
_ALTERED = f"/* From Nanopb {nanopb.VERSION}, altered by gold448: the names of its headers. */\n"
_CONFIGURED = (
    "/* Also altered: it always takes this header, which sets its options and renames it. */\n"
    f'#undef PB_SYSTEM_HEADER\n#define PB_SYSTEM_HEADER "gold448_server_{nanopb.CONFIG}"\n'
)


def archive(root: Path = ROOT) -> Path:
    """A zip file to unpack beside the library's export."""
    sources = _sources(root)
    headers = {path.name: name for path, name in sources.items()}
    headers["gold448.h"] = PurePosixPath("gold448.h")
    files = {
        str(name): _notice(path) + _adapted(path, name, headers) for path, name in sources.items()
    }
    files |= {name: path.read_text(encoding="utf-8") for path, name in _other_files(root).items()}
    return c_library.packed("server-kit.zip", c_library.with_version(files, root))


def _sources(root: Path) -> dict[Path, PurePosixPath]:
    server = root / "device/server"
    names = {path: f"src/gold448_server_{path.name}" for path in server.glob("*.[ch]")}
    names |= {path: f"src/{path.name}" for path in protocol.c_sources(root).glob("*.[ch]")}
    names |= {path: f"src/gold448_{path.name}" for path in _nanopb_sources()}
    names[server / "gold448_server.h"] = "gold448_server.h"
    names[root / "device/firmware/table.c"] = "gold448_table.c"
    return {path: PurePosixPath("server", name) for path, name in names.items()}


def _nanopb_sources() -> list[Path]:
    runtime = nanopb.runtime()
    return [runtime / name for name in nanopb.FILES if name.endswith((".c", ".h"))]


def _other_files(root: Path) -> dict[Path, str]:
    device = root / "device"
    names = {path: f"server/{path.name}" for path in device.glob("export/server/[!.]*")}
    names |= {path: f"server/proto/{path.name}" for path in root.glob("proto/gold448.*")}
    names |= {path: path.relative_to(device).as_posix() for path in device.glob("ports/*/[!.]*")}
    names[nanopb.runtime() / "LICENSE.txt"] = "server/NANOPB-LICENSE.txt"
    return {path: name for path, name in names.items() if path.is_file()}


def _notice(source: Path) -> str:
    if source.name not in nanopb.FILES:
        return ""
    return _ALTERED + (_CONFIGURED if source.name == "pb.h" else "")


def _adapted(source: Path, name: PurePosixPath, headers: dict[str, PurePosixPath]) -> str:
    def new_path(include: re.Match[str]) -> str:
        header = headers.get(include[1])
        return f'"{posixpath.relpath(header, name.parent)}"' if header else include[0]

    return _INCLUDE.sub(new_path, source.read_text(encoding="utf-8"))
