"""Edge cases constructed from the mathematics.

Wherever it can be, a bad signature is built to satisfy the equation, so that only the check under
test stands between it and acceptance.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gold448.backends.base import Verdict
from gold448.backends.reference import REFERENCE
from gold448.conformance import curve
from gold448.conformance.cases import INVALID, VALID, Case, Skip, Subject, answer
from gold448.conformance.curve import BASE, L, P, encode, little, number

_SMALL = {"order 1": (0, 1), "order 2": (0, P - 1), "order 4": (1, 0), "order 4, -x": (P - 1, 0)}
_SHAKE_RATE = 136
_HASHED_FIRST = (10 + 57, 10 + 114)  # bytes before the message, for the nonce and the challenge
_MONTGOMERY_A = 156326


def cases(subject: Subject) -> Iterator[Case | Skip]:
    forger = _Forger(subject)
    yield from _scalar_range(forger)
    yield from _encodings(forger)
    yield from _torsion(forger)
    yield from _contexts(subject)
    yield from _lengths(subject)
    yield from _x448(subject)
    yield from _zero_bytes(subject)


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
        """S for these encodings. `small` names the points that have no large component."""
        challenge = curve.hash_to_scalar(r + a + self.message)
        return (self.nonce * ("R" not in small) + challenge * self.key * ("A" not in small)) % L

    def case(self, name: str, expected: str, a: bytes, r: bytes, s: int) -> Case:
        claim = {"public": a, "signature": r + little(s, 57), "message": self.message}
        return self.subject.case(name, "ed448 verify", expected, context=b"", **claim)

    def replacing(self, name: str, expected: str, which: str, by: bytes, small: bool) -> Case:
        a, r = (by, self.r) if which == "A" else (self.a, by)
        return self.case(f"{which} {name}", expected, a, r, self.s(a, r, small=which * small))


def _scalar_range(forger: _Forger) -> Iterator[Case]:
    a, r = forger.a, forger.r
    s = forger.s(a, r)
    yield forger.case("S in range", VALID, a, r, s)
    wrong = {"S + L": s + L, "S + 2 L": s + 2 * L, "S + 5 L": s + 5 * L, "S + 1023 L": s + 1023 * L}
    wrong |= {"S = 0": 0, "S = L - 1": L - 1, "S = L": L, "S = L + 1": L + 1, "-S": L - s}
    wrong |= {f"S with bit {bit} set": s | 1 << bit for bit in range(446, 456)}
    for name, value in wrong.items():
        yield forger.case(name, INVALID, a, r, value)
    identity = encode(_SMALL["order 1"])
    yield forger.case("S = L, with A and R the identity", INVALID, identity, identity, L)


def _encodings(forger: _Forger) -> Iterator[Case]:
    off_curve = next(y for y in itertools.count(2) if curve.decode(y) is None)
    on_curve = [y for y in range(2, 40) if curve.decode(y)][:2]
    largest = next(y for y in range(2**224, 0, -1) if curve.decode(y))
    for which, honest in ("A", forger.a), ("R", forger.r):
        for bit in range(448, 455):
            spoiled = little(number(honest) | 1 << bit, 57)
            yield forger.replacing(f"with spare bit {bit}", INVALID, which, spoiled, False)
        # A verifier that drops the bits might also hash what is left.
        spoiled = little(number(honest) | 1 << 448, 57)
        a, r = (spoiled, forger.r) if which == "A" else (forger.a, spoiled)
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
            yield forger.replacing(name, INVALID, which, little(value, 57), True)
        for y in *on_curve, largest:
            yield _unreduced(forger, which, y, off_curve)


def _unreduced(forger: _Forger, which: str, y: int, off_curve: int) -> Case:
    """Nobody can sign for such a point, so only the reason shows whether it was decoded."""

    def build(value: int) -> Case:
        return forger.replacing(f"with y = p + {y:#x}", INVALID, which, little(value, 57), False)

    def verdict(claim: Case) -> Verdict:
        verifier = forger.subject.backend.verifier(claim.inputs["public"])
        return verifier.verify(claim.inputs["signature"], forger.message)

    def ask() -> str:
        actual = verdict(case)
        if actual is Verdict.VALID:
            return VALID
        if actual is not reason and verdict(build(off_curve)) is reason:
            return f"decoded the point, then found that {actual.value}"
        return INVALID

    reason = Verdict.KEY_ENCODING if which == "A" else Verdict.R_ENCODING
    case = build(P + y)
    case.ask = ask
    return case


def _torsion(forger: _Forger) -> Iterator[Case]:
    built = [forger.case("A, R and S all zeros", INVALID, bytes(57), bytes(57), 0)]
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


def _signed(
    subject: Subject, name: str, signed: bytes, context: bytes = b"", prehash: bool = False
) -> tuple[Case, Case]:
    seed = subject.generator("signer").randbytes(57)
    signer = REFERENCE.signer(seed)
    public = signer.public()
    if context or prehash:
        signature = curve.sign(seed, public, signed, context, prehash)
    else:
        signature = signer.sign(signed)
    mode, field = ("ed448ph", "digest") if prehash else ("ed448", "message")
    content = {field: signed, "context": context}
    return (
        subject.case(name, f"{mode} sign", signature.hex(), seed=seed, **content),
        subject.case(name, f"{mode} verify", VALID, public=public, signature=signature, **content),
    )


def _contexts(subject: Subject) -> Iterator[Case]:
    generator = subject.generator("contexts")
    for prehash, size in itertools.product((False, True), (0, 1, 255)):
        name, context = f"a context of {size} bytes", generator.randbytes(size)
        sign, verify = _signed(subject, name, generator.randbytes(64), context, prehash)
        yield from (sign, verify)
        mode, other = ("ed448ph", "ed448") if prehash else ("ed448", "ed448ph")
        changed = {
            **verify.inputs,
            "context": context[:-1] + bytes([context[-1] ^ 1 if size else 0]),
        }
        yield subject.case(f"{name}, changed at its end", f"{mode} verify", INVALID, **changed)
        swap = {"digest": "message", "message": "digest"}
        crossed = {swap.get(key, key): value for key, value in verify.inputs.items()}
        yield subject.case(f"{name}, from the other mode", f"{other} verify", INVALID, **crossed)
    streamed = generator.randbytes(_chunk(subject) + 1)
    yield from _signed(subject, "a stream with a context", streamed, generator.randbytes(255))


def _chunk(subject: Subject) -> int:
    return min(subject.device.info.max_chunk, 1 << 14) if subject.device else 1024


def _lengths(subject: Subject) -> Iterator[Case]:
    centres = [blocks * _SHAKE_RATE - first for blocks in (1, 2) for first in _HASHED_FIRST]
    centres += [1, _SHAKE_RATE, _chunk(subject), 2 * _chunk(subject)]
    for size in sorted({centre + step for centre in centres for step in (-1, 0, 1)}):
        name, message = f"a message of {size} bytes", subject.generator("length").randbytes(size)
        sign, verify = _signed(subject, name, message)
        yield from (sign, verify)
        if size > _chunk(subject):
            changed = {**verify.inputs, "message": message[:-1] + bytes([message[-1] ^ 1])}
            yield subject.case(f"{name}, changed at its end", "ed448 verify", INVALID, **changed)


def _compared(subject: Subject, name: str, operation: str, **inputs: bytes) -> Case:
    return subject.case(name, operation, answer(REFERENCE, operation, inputs), **inputs)


def _x448(subject: Subject) -> Iterator[Case]:
    generator = subject.generator("x448")
    secret, peer = generator.randbytes(56), generator.randbytes(56)
    peers = {"0": 0, "1": 1, "p - 1": P - 1, "p": P, "p + 1": P + 1}  # These have low order.
    peers |= {"p + 5": P + 5, "p - 2": P - 2, "2^448 - 1": 2**448 - 1, "2^447": 2**447}
    twist = (
        u for u in itertools.count(2) if not curve.square_root(u**3 + _MONTGOMERY_A * u * u + u)
    )
    for u in itertools.islice(twist, 2):
        peers |= {f"{u}, on the twist": u, f"p + {u}, on the twist": P + u}
    for name, u in peers.items():
        yield _compared(subject, f"u = {name}", "x448", secret=secret, peer=little(u, 56))
    clamped = number(secret) & ~3 | 1 << 447
    scalars = {"of zeros": 0, "of ones": 2**448 - 1, "with bit 447 clear": clamped ^ 1 << 447}
    scalars |= {"with bit 0 set": clamped | 1, "with bit 1 set": clamped | 2}
    for name, k in scalars.items():
        yield _compared(subject, f"a secret {name}", "x448 public", secret=little(k, 56))
        yield _compared(subject, f"a secret {name}", "x448", secret=little(k, 56), peer=peer)
    yield _compared(
        subject, "a secret of 4 L", "x448", secret=little(4 * L, 56), peer=little(5, 56)
    )


def _zero_bytes(subject: Subject) -> Iterator[Case]:
    """Search for results that a conversion through integers would shorten."""
    generator = subject.generator("zero bytes")
    fixed = generator.randbytes(57)
    searches: list[tuple[str, str, int, dict[str, bytes], tuple[int, ...]]] = [
        ("x448", "secret", 56, {"peer": fixed[:56]}, (0, 55)),
        ("x448 public", "secret", 56, {}, (0, 55)),
        ("ed448 public", "seed", 57, {}, (0, 55)),
        ("ed448 sign", "message", 8, {"seed": fixed, "context": b""}, (0, 55, 57, 112)),
    ]
    for operation, varied, size, others, places in searches:
        wanted = set(places)
        while wanted:
            inputs = {varied: generator.randbytes(size), **others}
            result = bytes.fromhex(answer(REFERENCE, operation, inputs))
            for place in sorted(place for place in wanted if result[place] == 0):
                wanted.remove(place)
                name = f"byte {place} of the result is zero"
                yield subject.case(name, operation, result.hex(), **inputs)
