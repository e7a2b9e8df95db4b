"""The package as a processor with IFMA would load it, with the instructions in plain C."""

import os
import shutil

import buildsys


def ifma_environment(folder, root=buildsys.ROOT):
    """Copy the package into `folder`, and return the environment in which Python finds that copy.

    Only the CPU check and the instructions differ from what ships. `root` holds the vector
    module's sources.
    """
    package = shutil.copytree(buildsys.ROOT / "pylib/gold448", folder / "gold448")
    baseline = buildsys.Variant(defines=("GOLD448_ASSUME_IFMA",))
    vector = buildsys.Variant(defines=("GOLD448_EMULATE_IFMA",), root=root)
    shutil.copy(buildsys.extension(baseline), package)
    shutil.copy(buildsys.extension(vector, "_native_ifma"), package)
    return {**os.environ, "PYTHONPATH": str(folder), "GOLD448_KERNEL": "auto"}
