"""Edge cases constructed from the mathematics.

Wherever it can be, a bad signature is built to satisfy the equation, so that only the check under
test stands between it and acceptance.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gold448.algorithms import CONTEXT_MAX, DIGEST_SIZE, ED448, Algorithm, Purpose, serving
from gold448.backends.base import Verdict
from gold448.backends.reference import REFERENCE
from gold448.conformance import curve
from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.curve import BASE, L, P, encode, little, number, square_root
from gold448.conformance.operations import (
    INVALID,
    VALID,
    Operation,
    exchange,
    public_key,
    sign,
    verify,
)

_SMALL = {"order 1": (0, 1), "order 2": (0, P - 1), "order 4": (1, 0), "order 4, -x": (P - 1, 0)}
_SIZE = ED448.key_size  # of an encoded point or scalar
_SHAKE_RATE = 136
# Bytes hashed before the message: 10 of dom4, then the prefix (nonce) or R and A (challenge).
_HASHED_FIRST = (10 + _SIZE, 10 + 2 * _SIZE)


def cases(subject: Subject) -> Iterator[Case | Skip]:
    forger = _Forger(subject)
    yield from _scalar_range(forger)
    yield from _encodings(forger)
    yield from _torsion(forger)
    yield from _contexts(subject)
    yield from _lengths(subject)
    for algorithm in serving(Purpose.AGREEMENT):
        yield from _agreement(subject, algorithm)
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
        """S = nonce + challenge*key. `small` names the points, A or R, whose scalar is 0."""
        challenge = curve.hash_to_scalar(r + a + self.message)
        return (self.nonce * ("R" not in small) + challenge * self.key * ("A" not in small)) % L

    def case(self, name: str, expected: str, a: bytes, r: bytes, s: int) -> Case:
        inputs = {"public": a, "signature": r + little(s, _SIZE), "message": self.message}
        return self.subject.case(name, verify(), expected, context=b"", **inputs)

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
    """A point whose y is encoded as p + y. Nobody knows its scalar, so no signature is valid.

    A verifier that decodes it shows only in its reason, which differs from that for a point off
    the curve.
    """

    def build(value: int) -> Case:
        return forger.replacing(f"with y = p + {y:#x}", INVALID, which, little(value, _SIZE), False)

    def verdict(of: Case) -> Verdict:
        verifier = forger.subject.backend.verifier(of.inputs["public"])
        return verifier.verify(of.inputs["signature"], forger.message)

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


def _signed(
    subject: Subject, name: str, signed: bytes, context: bytes = b"", prehash: bool = False
) -> tuple[Case, Case]:
    seed = subject.generator("signer").randbytes(ED448.key_size)
    signer = REFERENCE.signer(seed)
    public = signer.public()
    if context or prehash:
        signature = curve.sign(seed, public, signed, context, prehash)
    else:
        signature = signer.sign(signed)
    field = "digest" if prehash else "message"
    content = {field: signed, "context": context}
    return (
        subject.case(name, sign(prehash=prehash), signature.hex(), seed=seed, **content),
        subject.case(
            name, verify(prehash=prehash), VALID, public=public, signature=signature, **content
        ),
    )


def _contexts(subject: Subject) -> Iterator[Case]:
    generator = subject.generator("contexts")
    for prehash, size in itertools.product((False, True), (0, 1, CONTEXT_MAX)):
        name, context = f"a context of {size} bytes", generator.randbytes(size)
        signing, verifying = _signed(
            subject, name, generator.randbytes(DIGEST_SIZE), context, prehash
        )
        yield from (signing, verifying)
        changed = {
            **verifying.inputs,
            "context": context[:-1] + bytes([context[-1] ^ 1 if size else 0]),
        }
        yield subject.case(
            f"{name}, changed at its end", verify(prehash=prehash), INVALID, **changed
        )
        swap = {"digest": "message", "message": "digest"}
        crossed = {swap.get(key, key): value for key, value in verifying.inputs.items()}
        yield subject.case(
            f"{name}, from the other mode", verify(prehash=not prehash), INVALID, **crossed
        )
    streamed = generator.randbytes(_chunk_size(subject) + 1)
    yield from _signed(
        subject, "a stream with a context", streamed, generator.randbytes(CONTEXT_MAX)
    )


def _chunk_size(subject: Subject) -> int:
    return min(subject.device.info.max_chunk, 1 << 14) if subject.device else 1024


def _lengths(subject: Subject) -> Iterator[Case]:
    centres = [blocks * _SHAKE_RATE - first for blocks in (1, 2) for first in _HASHED_FIRST]
    centres += [1, _SHAKE_RATE, _chunk_size(subject), 2 * _chunk_size(subject)]
    for size in sorted({centre + step for centre in centres for step in (-1, 0, 1)}):
        name, message = f"a message of {size} bytes", subject.generator("length").randbytes(size)
        signing, verifying = _signed(subject, name, message)
        yield from (signing, verifying)
        if size > _chunk_size(subject):
            changed = {**verifying.inputs, "message": message[:-1] + bytes([message[-1] ^ 1])}
            yield subject.case(f"{name}, changed at its end", verify(), INVALID, **changed)


def _by_reference(subject: Subject, name: str, operation: Operation, **inputs: bytes) -> Case:
    return subject.case(name, operation, operation.answer(REFERENCE, inputs), **inputs)


def _order_eight(a: int, p: int) -> list[int]:
    """The u of the points whose double has u = 1 or -1, and so order 4.

    Doubling gives (u^2 - 1)^2 / (4*u*(u^2 + A*u + 1)), which is (t^2 - 4) / (4*(t + A)) for
    t = u + 1/u. That equals s = 1 or -1 at t = 2*s +- 2*sqrt(2 + s*A).
    """

    def roots(square: int) -> list[int]:
        root = square_root(square, p)
        return [] if root is None else [root, -root]

    halves_of_t = (s + root for s in (1, -1) for root in roots(2 + s * a))
    return sorted((half + root) % p for half in halves_of_t for root in roots(half * half - 1))


def _peers(algorithm: Algorithm, a: int, base: int) -> dict[str, int]:
    p, bits = algorithm.prime, algorithm.prime.bit_length()
    peers = {"0": 0, "1": 1, "p - 1": p - 1, "p": p, "p + 1": p + 1}  # These have low order.
    peers |= {f"point {n} of order 8": u for n, u in enumerate(_order_eight(a, p), 1)}
    peers |= {f"p + {base}": p + base, "p - 2": p - 2}
    peers |= {f"2^{bits} - 1": 2**bits - 1, f"2^{bits - 1}": 2 ** (bits - 1)}
    # u is on the twist if u^3 + A*u^2 + u is no square, which Euler's criterion tells.
    twist = (u for u in itertools.count(2) if pow(u**3 + a * u * u + u, (p - 1) // 2, p) != 1)
    for u in itertools.islice(twist, 2):
        peers |= {f"{u}, on the twist": u, f"p + {u}, on the twist": p + u}
    for bit in range(bits, 8 * algorithm.key_size):  # A spare bit must be ignored, not reduced.
        peers |= {f"{name}, with bit {bit} set": u | 1 << bit for name, u in peers.items()}
    return peers


def _without_spare_bits(algorithm: Algorithm, peer: bytes) -> bytes:
    """They have cases of their own. Elsewhere they would make a failure depend on the seed."""
    return little(number(peer) % 2 ** algorithm.prime.bit_length(), algorithm.key_size)


def _agreement(subject: Subject, algorithm: Algorithm) -> Iterator[Case]:
    assert algorithm.montgomery
    bits, size = algorithm.prime.bit_length(), algorithm.key_size
    a, cofactor, order, base = algorithm.montgomery
    generator, top = subject.generator(algorithm.id), bits - 1
    secret = generator.randbytes(size)
    peer = _without_spare_bits(algorithm, generator.randbytes(size))
    public, shared = public_key(algorithm), exchange(algorithm)

    for name, u in _peers(algorithm, a, base).items():
        yield _by_reference(subject, f"u = {name}", shared, secret=secret, peer=little(u, size))

    clamped = number(secret) % 2**bits & -cofactor | 1 << top
    cleared = [*range(cofactor.bit_length() - 1), *range(bits, 8 * size)]  # by clamping
    scalars = {"of zeros": 0, "of ones": 256**size - 1, f"with bit {top} clear": clamped ^ 1 << top}
    scalars |= {f"with bit {n} set": clamped | 1 << n for n in cleared}
    for name, k in scalars.items():
        yield _by_reference(subject, f"a secret {name}", public, secret=little(k, size))
        yield _by_reference(subject, f"a secret {name}", shared, secret=little(k, size), peer=peer)
    inputs = {"secret": little(cofactor * order, size), "peer": little(base, size)}
    yield _by_reference(subject, f"a secret of {cofactor} L", shared, **inputs)


def _zero_bytes(subject: Subject) -> Iterator[Case]:
    """Search for results that a conversion through integers would shorten."""
    generator = subject.generator("zero bytes")
    fixed = generator.randbytes(ED448.key_size)

    def search(
        operation: Operation, varied: str, size: int, places: set[int], **others: bytes
    ) -> Iterator[Case]:
        """Draw the input `varied` until a result has had a zero byte at each of `places`."""
        while places:
            inputs = {varied: generator.randbytes(size), **others}
            result = bytes.fromhex(operation.answer(REFERENCE, inputs))
            zeros = {place for place in places if result[place] == 0}
            places = places - zeros
            for place in sorted(zeros):
                name = f"byte {place} of the result is zero"
                yield subject.case(name, operation, result.hex(), **inputs)

    for algorithm in serving(Purpose.AGREEMENT):
        size, ends = algorithm.key_size, {0, algorithm.output_size - 1}
        peer = _without_spare_bits(algorithm, fixed)
        yield from search(exchange(algorithm), "secret", size, ends, peer=peer)
        yield from search(public_key(algorithm), "secret", size, ends)
    ends = {0, _SIZE - 2}  # The last byte of a point has only a sign, and that of S is always zero.
    yield from search(public_key(ED448), "seed", ED448.key_size, ends)
    ends_of_r_and_s = ends | {_SIZE + end for end in ends}
    yield from search(sign(), "message", 8, ends_of_r_and_s, seed=fixed, context=b"")
