"""The ways to build the C library for a device. The build reads this table too.

The build has none of the package's dependencies, so this module loads only the standard library.
"""

import re
from typing import NamedTuple


class Profile(NamedTuple):
    name: str
    optimize: str  # the compiler's flag
    macro: str | None  # selects it, in C and as a CMake option
    purpose: str


FAST = Profile("fast", "-O2", None, "the fewest cycles at zero wait states")
SMALL_CACHE = Profile("small-cache", "-O2", "GOLD448_SMALL_CACHE", "the fewest from cached flash")
COMPACT = Profile("compact", "-Os", "GOLD448_COMPACT", "the least flash")
PROFILES = {profile.name: profile for profile in (FAST, SMALL_CACHE, COMPACT)}


def profile_of(build: str) -> str | None:
    """Name the profile of a build of ours, VERSION+HASH.PROFILE. None for any other firmware."""
    ours = re.fullmatch(r"\d[\w.]*\+[0-9a-f]{8}(?:\.(.+))?", build)
    name = ours and (ours[1] or FAST.name)  # Version 0.1.0 left that one out.
    return name if name in PROFILES else None
