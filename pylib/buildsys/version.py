"""The version that firmware and exports carry."""

import tomllib
from pathlib import Path

from .common import ROOT, digest, ordered


def of_project() -> str:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    return str(settings["project"]["version"])


def of_sources(root: Path = ROOT) -> str:
    """The project's version and a short hash of the device's sources."""
    kinds = {".c", ".h", ".S", ".inc", ".ld", ".toml", ".proto", ".options"}
    paths = ordered([*root.glob("device/**/*"), *root.glob("proto/*")])
    return f"{of_project()}+{digest(*(path for path in paths if path.suffix in kinds))[:8]}"
