"""`make prove`: links the committed assembly in each profile, and proves it."""

from __future__ import annotations

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from buildsys.toolchain import SHIPPED
from gold448.firmware.profiles import PROFILES

from . import outputs
from .assembly import Assembly, Function, Profile
from .m4 import image
from .m4.theorems import ONLY_TESTED, theorems
from .proof.program import Program
from .proof.refusal import Refusal
from .proof.report import Verdict, verdicts


@cache
def _files() -> list[Assembly]:
    return [source() for source in outputs.ASSEMBLY.values()]


def functions(profile: str) -> list[Function]:
    selected = Profile(PROFILES[profile].macro)
    return [function for file in _files() for function in file.of(selected)]


def program(profile: str) -> Program:
    sources = [outputs.ROOT / name for name in outputs.OUTPUTS if not name.endswith(".h")]
    linked = image.link(SHIPPED.with_profile(profile), sources)
    linked.claims = image.claims(linked, functions(profile))
    return linked


def _prove(profile: str) -> list[Verdict]:
    try:
        linked = program(profile)
    except Refusal as refusal:
        return [Verdict(False, "the linked code", str(refusal))]
    return list(verdicts(linked, theorems(functions(profile))))


def main() -> int:
    results = []
    with ProcessPoolExecutor(len(PROFILES)) as pool:
        for profile, found in zip(PROFILES, pool.map(_prove, PROFILES), strict=True):
            print(f"The {profile} profile", *found, "", sep="\n", flush=True)
            results += [verdict.holds for verdict in found]
    print(f"{sum(results)} proved, {results.count(False)} refused.", end=" ")
    print(f"Only tested: {', '.join(sorted(ONLY_TESTED))}.")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
