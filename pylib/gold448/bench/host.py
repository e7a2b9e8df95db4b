"""Times gold448 and its peers on this computer, as a Python caller sees them.

All the measurements take turns, and each keeps its fastest batch, so noise falls on all alike.
"""

from __future__ import annotations

import hashlib
import io
import platform
import re
import timeit
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gold448 import ed448, x448
from gold448.algorithms import X448
from gold448.backends import kernel
from gold448.bench import peers
from gold448.bench.workload import OPERATIONS, VERIFY_KEYS, Sample, sample
from gold448.errors import CrossCheckError
from gold448.keys.batches import exchange_many, verify_many

BATCHES = 25
MANY = 256  # items in a call of verify_many or exchange_many
LARGE = 16 << 20  # bytes in the large input
OURS = "gold448"

# Titles, by the names of the rows.
_SINGLE = {name: each.title for name, each in OPERATIONS.items() if each.algorithm}
_SINGLE["ed448_verify_new_key"] = "Ed448 verify, new key"
# Peers have no call for many items, so each of ours is compared with their call for one.
_MANY = {"exchange_many": X448.id, "verify_many": "ed448_verify"}
_LARGE = {"verify": "Verify", "sign_prehash": "Sign, prehashed"}


@dataclass(frozen=True)
class Row:
    """Times for one item. A speed-up above 1 is faster than the peer."""

    microseconds: float
    peer_microseconds: dict[str, float]
    speedup: dict[str, float]


@dataclass(frozen=True)
class Report:
    processor: str
    kernel: str
    batches: int
    peers: dict[str, str]  # versions
    operations: dict[str, Row]
    two_thread_speedup: dict[str, float]
    megabytes_per_second: dict[str, float]


class _Batch(NamedTuple):
    calls: Sequence[Callable[[], object]]
    items: int

    def time(self) -> float:
        return 1e6 * timeit.timeit(lambda: [call() for call in self.calls], number=1) / self.items


def run(batches: int = BATCHES) -> Report:
    samples, others = [sample(index) for index in range(VERIFY_KEYS)], peers.installed()
    libraries = {name: library for name, (_, library) in others.items()}
    work = _single_batches({OURS: peers.ours(), **libraries}, samples)
    work |= _many_batches(samples) | _large_batches(samples[0])
    rounds = [{key: batch.time() for key, batch in work.items()} for _ in range(batches)]
    best = {key: min(times[key] for times in rounds) for key in work}

    def row(name: str, single: str) -> Row:
        ours, theirs = best[name, OURS], {peer: best[single, peer] for peer in others}
        return Row(ours, theirs, {peer: time / ours for peer, time in theirs.items()})

    rows = {name: row(name, name) for name in _SINGLE}
    for name, single in _MANY.items():
        rows |= {each: row(each, single) for each in (name, f"{name}_2")}
    return Report(
        processor=_processor(),
        kernel=kernel.NAME,
        batches=batches,
        peers={name: version for name, (version, _) in others.items()},
        operations=rows,
        two_thread_speedup={name: best[name, OURS] / best[f"{name}_2", OURS] for name in _MANY},
        megabytes_per_second={name: 1 / best[name, "large"] for name in (*_LARGE, "hashlib")},
    )


def tables(report: Report) -> list[list[list[str]]]:
    """The report for people: tables of rows of cells, each with its heading first."""
    titles = dict(_SINGLE)
    for name in _MANY:
        titles |= {name: f"{name}, 1 thread", f"{name}_2": f"{name}, 2 threads"}
    times = [["Microseconds", OURS, *report.peers]]
    for name, row in report.operations.items():
        theirs = (f"{t:,.1f} ({row.speedup[who]:.2f}x)" for who, t in row.peer_microseconds.items())
        times.append([titles[name], f"{row.microseconds:,.1f}", *theirs])
    scaling = [[name, f"{gain:.2f}x"] for name, gain in report.two_thread_speedup.items()]
    rates = report.megabytes_per_second
    large = [
        [title, f"{rates[name]:,.0f}", f"{rates[name] / rates['hashlib']:.2f}x"]
        for name, title in _LARGE.items()
    ]
    return [
        times,
        [["Two threads", "Against one"], *scaling],
        [[f"A {LARGE >> 20} MiB stream", "MB/s", "Against hashlib.shake_256"], *large],
    ]


def _answers(given: Sample) -> dict[str, bytes]:
    """The right result of each operation that has one."""
    answers = {"ed448_keygen": given.public, "ed448_sign": given.signature}
    for algorithm, exchange in given.exchanges.items():
        answers |= {algorithm.id: exchange.shared, f"{algorithm.id}_public": exchange.public}
    return answers


def _single_batches(
    libraries: dict[str, peers.Library], samples: list[Sample]
) -> dict[tuple[str, str], _Batch]:
    bound = {who: list(map(library, samples)) for who, library in libraries.items()}
    work = {}
    for name, title in _SINGLE.items():
        answers = [_answers(given).get(name) for given in samples]
        for who in libraries:
            calls = [each[name] for each in bound[who]]
            if [call() for call in calls] != answers:
                raise CrossCheckError(f"{who} and cryptography disagree on: {title}")
            work[name, who] = _Batch(calls, len(calls))
    return work


def _many_batches(samples: list[Sample]) -> dict[tuple[str, str], _Batch]:
    copies, as_peer = MANY // len(samples), x448.X448PublicKey.from_public_bytes
    exchanges = [s.exchanges[X448] for s in samples]
    pairs = [(x448.X448PrivateKey(e.secret), as_peer(e.peer)) for e in exchanges] * copies
    signed = [(ed448.Ed448PublicKey(s.public), s.signature, s.message) for s in samples] * copies
    work = {}
    for threads, suffix in (1, ""), (2, "_2"):
        exchange = partial(exchange_many, pairs, threads=threads)
        verify = partial(verify_many, signed, threads=threads)
        work[f"exchange_many{suffix}", OURS] = _Batch([exchange], len(pairs))
        work[f"verify_many{suffix}", OURS] = _Batch([verify], len(signed))
    return work


def _large_batches(given: Sample) -> dict[tuple[str, str], _Batch]:
    data, key = given.message * (LARGE // len(given.message)), ed448.Ed448PrivateKey(given.seed)
    signature = key.sign(data)
    calls: peers.Calls = {
        "verify": lambda: key.public_key().verify(signature, io.BytesIO(data)),
        "sign_prehash": lambda: key.sign(io.BytesIO(data), prehash=True),
        "hashlib": lambda: hashlib.shake_256(data).digest(64),
    }
    return {(name, "large"): _Batch([call], len(data)) for name, call in calls.items()}


def _processor() -> str:
    with suppress(OSError):
        facts = Path("/proc/cpuinfo").read_text(encoding="utf-8")
        if found := re.search(r"^model name\s*: (.+)", facts, re.M):
            return found[1]
    return platform.processor() or platform.machine()
