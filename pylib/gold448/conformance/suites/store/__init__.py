"""The key store, in the one empty slot that the user lends. Each case leaves it empty again.

Every change wears the flash, so a case asks all that it can of a key while that is there.
"""

from __future__ import annotations

from collections.abc import Iterator

from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.suites.store import keys, pin, touch


def cases(subject: Subject) -> Iterator[Case | Skip]:
    if subject.device is None or not subject.offers("key_store"):
        yield Skip("all cases", "needs a device with a key store")
    elif subject.scratch_slot is None:
        yield Skip("all cases", "no empty slot was lent with --scratch-slot")
    else:
        for part in keys, touch, pin:
            yield from part.cases(subject)
