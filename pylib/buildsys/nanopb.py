"""Finds or fetches Nanopb's C runtime, which its Python package does not hold."""

import hashlib
import os
import re
import shutil
import tarfile
import tempfile
import urllib.request
from pathlib import Path, PurePosixPath

from .common import ROOT, BuildError, cached, run

VERSION = "0.4.9.1"
FILES = (
    "pb.h",
    "pb_common.c",
    "pb_common.h",
    "pb_decode.c",
    "pb_decode.h",
    "pb_encode.c",
    "pb_encode.h",
    "LICENSE.txt",
)
CONFIG = "nanopb_config.h"  # in device/server
SDIST_FOLDER = "pylib/buildsys/nanopb-runtime"
_SHA256 = "5798624b09e445c89592906afd2ca5ff54de1e08ade857c1d4835d580e740eea"  # of FILES, joined
_UPSTREAM = f"https://github.com/nanopb/nanopb/archive/refs/tags/nanopb-{VERSION}.tar.gz"
_DEBIAN_SUITE = "trixie"


def runtime() -> Path:
    """A folder that holds FILES, checked against the pinned hash."""
    if chosen := os.environ.get("NANOPB_DIR"):
        return _checked(Path(chosen).resolve())
    if (ROOT / SDIST_FOLDER).is_dir():
        return _checked(ROOT / SDIST_FOLDER)
    return _checked(cached("nanopb", _SHA256, _fetch))


def _checked(folder: Path) -> Path:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise BuildError(f"{folder} lacks {missing[0]}; it must hold Nanopb {VERSION}")
    contents = b"".join((folder / name).read_bytes() for name in FILES)
    # Git on Windows changes the line ends of a clone.
    if hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest() != _SHA256:
        raise BuildError(f"the files in {folder} are not those of Nanopb {VERSION}")
    return folder


def _fetch(folder: Path) -> None:
    folder.mkdir()
    failures = []
    for origin, download in (("Debian", _from_debian), ("upstream", _from_upstream)):
        try:
            with tempfile.TemporaryDirectory() as scratch:
                _unpack(download(Path(scratch)), folder)
            _checked(folder)
            return
        except (BuildError, OSError, EOFError, tarfile.TarError) as error:
            failures.append(f"  from {origin}: {str(error).strip()}\n")
    raise BuildError(
        f"could not fetch Nanopb {VERSION}\n{''.join(failures)}"
        f"Unpack {_UPSTREAM} and set NANOPB_DIR to its folder."
    )


def _from_debian(scratch: Path) -> Path:
    """Download the source package from this machine's mirror; the system's state is untouched."""
    listing = run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
    mirrors = [uri for uri in listing.decode().split() if re.search(r"/debian/?$", uri)]
    if not mirrors:
        raise BuildError("apt has no Debian mirror")
    # An older system may lack the suite's key. The pinned hash is what vouches for the files.
    line = f"deb-src [trusted=yes] {mirrors[0]} {_DEBIAN_SUITE} main\n"
    (scratch / "sources.list").write_text(line)
    for name in ("parts", "lists/partial", "cache"):
        (scratch / name).mkdir(parents=True)
    apt = [
        "apt-get",
        f"-oDir::Etc::sourcelist={scratch}/sources.list",
        f"-oDir::Etc::sourceparts={scratch}/parts",
        f"-oDir::State::lists={scratch}/lists",
        f"-oDir::Cache={scratch}/cache",
    ]
    run([*apt, "update"])
    run([*apt, "source", "--download-only", "nanopb"], cwd=scratch)
    for archive in scratch.glob("nanopb_*.orig.tar.*z"):
        return archive
    raise BuildError("the source package holds no upstream archive")


def _from_upstream(scratch: Path) -> Path:
    archive = scratch / "nanopb.tar.gz"
    with urllib.request.urlopen(_UPSTREAM, timeout=60) as reply, archive.open("wb") as file:
        shutil.copyfileobj(reply, file)
    return archive


def _unpack(archive: Path, folder: Path) -> None:
    """Copy out FILES alone, so no path in the archive decides where anything goes."""
    with tarfile.open(archive) as tar:
        for member in tar:
            name = "/".join(PurePosixPath(member.name).parts[1:])
            if name in FILES and member.isfile() and (file := tar.extractfile(member)):
                (folder / name).write_bytes(file.read())
