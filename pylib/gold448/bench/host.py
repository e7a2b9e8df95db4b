"""Times the host's own code, as a Python caller sees it."""

from __future__ import annotations

import timeit
from collections.abc import Callable

from gold448.backends.native import NATIVE
from gold448.bench.workload import sample

BATCHES, CALLS = 10, 20


def run() -> dict[str, float]:
    """Return the microseconds for each operation, from its fastest batch."""
    given = sample()
    signer = NATIVE.signer(given.seed)
    calls: dict[str, Callable[[], object]] = {
        "x448": lambda: NATIVE.exchanger(given.scalar).exchange(given.peer),
        "x448_public": lambda: NATIVE.exchanger(given.scalar).public(),
        "ed448_keygen": lambda: NATIVE.signer(given.seed).public(),
        "ed448_sign": lambda: signer.sign(given.message),
        "ed448_verify": lambda: NATIVE.verifier(given.public).verify(
            given.signature, given.message
        ),
    }
    return {
        name: 1e6 * min(timeit.repeat(call, repeat=BATCHES, number=CALLS)) / CALLS
        for name, call in calls.items()
    }
