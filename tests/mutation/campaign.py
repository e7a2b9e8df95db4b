"""Runs the default level of `conform` on a seeded sample of mutants. `make mutants` runs this."""

import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from gold448.conformance import runner
from gold448.conformance.choices import SUITE_NAMES
from gold448.errors import DeviceError
from mutation.equivalent import reason_for
from mutation.faults import KINDS
from mutation.mutants import sample
from support.patched_elf import patched_elf

REQUIRED = 0.95
EQUIVALENT, SURVIVED = "equivalent", "survived"
# No suite depends on another, so the slow ones can go last.
_SUITES = sorted(SUITE_NAMES, key=lambda name: name in ("kernels", "timing"))


def first_failure(mutant, seed, suites=_SUITES, level="default"):
    """The suite and the name of the first case that fails, or None."""
    with tempfile.TemporaryDirectory() as folder:
        elf = patched_elf(Path(folder, "mutant.elf"), mutant.patches)
        try:
            with runner.opened(f"sim:elf={elf}") as device:
                for suite in suites:
                    report = runner.run(device, runner.Plan(seed, level, [suite], fail_fast=True))
                    if failures := report.suites[0].failures:
                        return suite, failures[0].case
                    if report.aborted:
                        return suite, report.aborted
        except DeviceError as error:
            return "hello", str(error)
    return None


def fate(mutant, seed):
    """The suite that catches it, or else whether it is known to be equivalent."""
    if reason_for(mutant):
        return EQUIVALENT
    failure = first_failure(mutant, seed)
    return failure[0] if failure else SURVIVED


def summary(fates):
    """Print the counts and the survivors, and return the share that was caught."""
    print(f"\n{'kind':12}{'mutants':>9}{EQUIVALENT:>12}{'caught':>8}{SURVIVED:>10}")
    for kind in *KINDS, "all":
        counts = Counter(fate for mutant, fate in fates if kind in (mutant.kind, "all"))
        total, equivalent, survived = counts.total(), counts[EQUIVALENT], counts[SURVIVED]
        print(f"{kind:12}{total:9}{equivalent:12}{total - equivalent - survived:8}{survived:10}")
    print("first caught by:", *(f"{name} {counts[name]}" for name in _SUITES if counts[name]))
    for mutant, fate in fates:
        if fate == SURVIVED:
            print(f"survivor: {mutant}")
    share = 1 - survived / (total - equivalent)
    routines = len({mutant.routine for mutant, _ in fates})
    print(
        f"{share:.1%} of those not shown equivalent were caught, in {routines} routines and tables"
    )
    return share


def main(seed):
    mutants, fates = sample(seed), []
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for mutant, end in zip(mutants, pool.map(partial(fate, seed=seed), mutants), strict=True):
            fates.append((mutant, end))
            print(f"{len(fates):3}/{len(mutants)} {end:11}{mutant}", flush=True)
    return int(summary(fates) < REQUIRED)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
