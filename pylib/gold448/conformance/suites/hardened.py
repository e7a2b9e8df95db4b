"""Each use of a private key in the hardened mode, whose code no other request runs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from gold448.algorithms import CONTEXT_MAX, DIGEST_SIZE, ED448, Purpose, serving
from gold448.backends.reference import REFERENCE
from gold448.conformance import curve
from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.operations import exchange, public_key, sign
from gold448.device.conversation import Conversation


def cases(subject: Subject) -> Iterator[Case | Skip]:
    device = subject.device
    if device is None or not subject.offers("hardened"):
        yield Skip("all cases", "needs a device that offers the hardened mode")
        return
    for case in _plain_cases(subject, device):
        yield _hardened(device, case)


def _plain_cases(subject: Subject, device: Conversation) -> Iterator[Case]:
    generator = subject.generator("hardened")
    agreements = [each for each in serving(Purpose.AGREEMENT) if each.hardened]
    for algorithm in agreements:
        secret = generator.randbytes(algorithm.key_size)
        yield subject.by_reference("any key", public_key(algorithm), secret=secret)

    for name, last_byte in ("an even x", 0x00), ("an odd x", 0x80):
        seeds = iter(partial(generator.randbytes, ED448.key_size), None)
        seed = next(each for each in seeds if REFERENCE.signer(each).public()[-1] == last_byte)
        yield subject.by_reference(f"a key with {name}", public_key(ED448), seed=seed)

    public = REFERENCE.signer(seed).public()
    for name, field, size in (
        ("a short message", "message", 1),
        ("a stream", "message", device.chunk_size + 1),
        ("a digest", "digest", DIGEST_SIZE),
    ):
        signed, context = generator.randbytes(size), generator.randbytes(CONTEXT_MAX)
        prehash = field == "digest"
        signature = curve.sign(seed, public, signed, context, prehash).hex()
        inputs = {"seed": seed, "context": context, field: signed}
        yield subject.case(name, sign(prehash=prehash), signature, **inputs)

    # A scalar is blinded with the order of the peer's curve, which the twist does not share.
    for algorithm in agreements:
        operation, size = exchange(algorithm), algorithm.key_size
        peers = {"of low order": 1}
        while len(peers) < 3:
            u = generator.randrange(algorithm.prime)
            peers["on the twist" if curve.is_on_twist(algorithm, u) else "on the curve"] = u
        for name, u in sorted(peers.items()):
            inputs = {"secret": generator.randbytes(size), "peer": curve.little(u, size)}
            yield subject.by_reference(f"a peer {name}", operation, **inputs)


def _hardened(device: Conversation, case: Case) -> Case:
    plain = case.ask

    def ask() -> str:
        usual, device.channel.mode = device.channel.mode, {"hardened": True}
        try:
            return plain()
        finally:
            device.channel.mode = usual

    case.ask = ask
    return case
