"""The hatchling hook: compiled files for a wheel or an editable install, Nanopb for an sdist."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatchling loads this file by its path, outside its package.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from buildsys import nanopb, package, toolchain


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        included = build_data["force_include"]
        if self.target_name == "sdist":
            runtime = nanopb.runtime()
            for name in nanopb.FILES:
                included[str(runtime / name)] = f"{nanopb.SDIST_FOLDER}/{name}"
        elif version == "editable":
            for part in package.PARTS:
                package.refresh(part)
        else:
            for build in package.PARTS.values():
                included.update({str(path): f"gold448/{name}" for name, path in build().items()})
            build_data["pure_python"] = False
            build_data["tag"] = f"cp311-abi3-{toolchain.host_target()[1]}"
