"""The package as a processor with every feature would load it."""

import os
import shutil

import buildsys
from support import kernels


def vector_environment(folder):
    """Return an environment in which Python can use every kernel.

    If this processor lacks any, the package is copied into `folder`. There those kernels have their
    instructions in plain C, and the CPU check finds every feature. All else is as it ships.
    """
    environment = {**os.environ, "GOLD448_KERNEL": "auto"}
    lacking = [name for name in kernels.VECTOR if not kernels.runs_here(name)]
    if not lacking:
        return environment
    package = shutil.copytree(buildsys.ROOT / "pylib/gold448", folder / "gold448")
    baseline = buildsys.Variant(defines=("GOLD448_ASSUME_EVERY_FEATURE",))
    shutil.copy(buildsys.extension(baseline), package)
    for name in lacking:
        shutil.copy(buildsys.extension(kernels.variant(name), kernels.VECTOR[name].module), package)
    return {**environment, "PYTHONPATH": str(folder)}
