"""Signatures with a bad S, a bad encoding or a point of small order.

Wherever it can be, a bad signature is built to satisfy the equation, so that only the check under
test stands between it and acceptance.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gold448.algorithms import ED448
from gold448.backends.base import Verdict
from gold448.conformance import curve
from gold448.conformance.cases import Case, Subject
from gold448.conformance.curve import BASE, L, P, encode, little, number
from gold448.conformance.operations import (
    INVALID,
    VALID,
    verify,
)

_SMALL = {"order 1": (0, 1), "order 2": (0, P - 1), "order 4": (1, 0), "order 4, -x": (P - 1, 0)}
_SIZE = ED448.key_size  # of an encoded point or scalar


def cases(subject: Subject) -> Iterator[Case]:
    forger = _Forger(subject)
    yield from _scalar_range(forger)
    yield from _encodings(forger)
    yield from _torsion(forger)


class _Forger:
    """Knows a key and a nonce, and so can sign under any encoding of them."""

    def __init__(self, subject: Subject) -> None:
        generator = subject.generator("forger")
        self.subject = subject
        self.message = generator.randbytes(16)
        self.key, self.nonce = generator.randrange(1, L), generator.randrange(1, L)
        self.a_point, self.r_point = (curve.multiply(k, BASE) for k in (self.key, self.nonce))
        self.a, self.r = encode(self.a_point), encode(self.r_point)

    def s(self, a: bytes, r: bytes, *, small: str = "") -> int:
        """S = nonce + challenge*key. `small` names the points, A or R, whose scalar is 0."""
        challenge = curve.hash_to_scalar(r + a + self.message)
        return (self.nonce * ("R" not in small) + challenge * self.key * ("A" not in small)) % L

    def case(self, name: str, expected: str, a: bytes, r: bytes, s: int) -> Case:
        inputs = {"public": a, "signature": r + little(s, _SIZE), "message": self.message}
        return self.subject.case(name, verify(), expected, context=b"", **inputs)

    def replacing(self, name: str, expected: str, which: str, by: bytes, small: bool) -> Case:
        a, r = (by, self.r) if which == "A" else (self.a, by)
        return self.case(f"{which} {name}", expected, a, r, self.s(a, r, small=which * small))

    def with_reason(self, case: Case, reason: Verdict, control: Case) -> Case:
        """Where no signature can be valid, a lapsed check shows only in the verdict's reason.

        That must be `reason`, or else none, if the verifier gives none for `control` either.
        """

        def verdict(of: Case) -> Verdict:
            verifier = self.subject.backend.verifier(of.inputs["public"])
            return verifier.verify(of.inputs["signature"], self.message)

        def ask() -> str:
            actual = verdict(case)
            if actual is Verdict.VALID:
                return VALID
            if actual is reason or actual is Verdict.MISMATCH is verdict(control):
                return INVALID
            return f"refused because {actual.value}, and not because {reason.value}"

        case.ask = ask
        return case


def _scalar_range(forger: _Forger) -> Iterator[Case]:
    a, r = forger.a, forger.r
    s = forger.s(a, r)
    yield forger.case("S in range", VALID, a, r, s)
    wrong = {"S + L": s + L, "S + 2 L": s + 2 * L, "S + 5 L": s + 5 * L, "S + 1023 L": s + 1023 * L}
    wrong |= {"S = 0": 0, "S = L - 1": L - 1, "S = L": L, "S = L + 1": L + 1, "-S": L - s}
    wrong |= {f"S with bit {bit} set": s | 1 << bit for bit in range(446, 456)}
    for bit in range(32, 448, 32):  # Each word decides one comparison with L in each direction.
        wrong |= {f"S = L - 2^{bit}": L - 2**bit, f"S = L + 2^{bit}": L + 2**bit}
    for name, value in wrong.items():
        reason, usual = (Verdict.MISMATCH, L - s) if value < L else (Verdict.S_RANGE, s + L)
        case, control = (forger.case(name, INVALID, a, r, each) for each in (value, usual))
        yield forger.with_reason(case, reason, control)
    identity = encode(_SMALL["order 1"])
    yield forger.case("S = L, with A and R the identity", INVALID, identity, identity, L)


def _taken_for_small(forger: _Forger, name: str, which: str, encoding: bytes) -> Case:
    """A bad encoding, in a signature that holds if it is read as a point of small order."""
    if which == "R":
        return forger.replacing(name, INVALID, which, encoding, True)
    # Without the cofactor, the equation needs challenge*A = 0, so seek a multiple of 4.
    nonce, point = forger.nonce, forger.r_point
    while curve.hash_to_scalar(encode(point) + encoding + forger.message) % 4:
        nonce, point = nonce + 1, curve.add(point, BASE)
    return forger.case(f"A {name}", INVALID, encoding, encode(point), nonce % L)


def _encodings(forger: _Forger) -> Iterator[Case]:
    off_curve = next(y for y in itertools.count(2) if curve.decode(y) is None)
    on_curve = [y for y in range(2, 40) if curve.decode(y)][:2]
    largest = next(y for y in range(2**224, 0, -1) if curve.decode(y))
    for which, honest in ("A", forger.a), ("R", forger.r):
        for bit in range(448, 455):
            damaged = little(number(honest) | 1 << bit, _SIZE)
            yield forger.replacing(f"with spare bit {bit}", INVALID, which, damaged, False)
        # A verifier that drops the bits might also hash what is left.
        damaged = little(number(honest) | 1 << 448, _SIZE)
        a, r = (damaged, forger.r) if which == "A" else (forger.a, damaged)
        name = f"{which} with a spare bit set after signing"
        yield forger.case(name, INVALID, a, r, forger.s(forger.a, forger.r))
        for name, value in {
            "with y = p": P,
            "with y = p and the sign bit": P | 1 << 455,
            "with y = p + 1": P + 1,
            "with x = -0 and y = 1": 1 | 1 << 455,
            "with x = -0 and y = -1": P - 1 | 1 << 455,
            "off the curve": off_curve,
        }.items():
            yield _taken_for_small(forger, name, which, little(value, _SIZE))
        for y in *on_curve, largest:
            yield _unreduced(forger, which, y, off_curve)


def _unreduced(forger: _Forger, which: str, y: int, off_curve: int) -> Case:
    """A point whose y is encoded as p + y. Nobody knows its scalar."""
    case, control = (
        forger.replacing(f"with y = p + {y:#x}", INVALID, which, little(value, _SIZE), False)
        for value in (P + y, off_curve)
    )
    reason = Verdict.KEY_ENCODING if which == "A" else Verdict.R_ENCODING
    return forger.with_reason(case, reason, control)


def _torsion(forger: _Forger) -> Iterator[Case]:
    built = [forger.case("A, R and S all zeros", INVALID, bytes(_SIZE), bytes(_SIZE), 0)]
    for which, honest in ("A", forger.a_point), ("R", forger.r_point):
        for name, point in _SMALL.items():
            built.append(forger.replacing(f"of {name}", INVALID, which, encode(point), True))
            if name != "order 1":
                mixed = encode(curve.add(honest, point))
                built.append(
                    forger.replacing(f"plus a point of {name}", VALID, which, mixed, False)
                )
    for case in built:
        if not forger.subject.offers("strict_verify"):
            case.allowed = (VALID, INVALID)
        yield case
