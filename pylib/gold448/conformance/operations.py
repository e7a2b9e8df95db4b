"""What a case can ask of a backend, and the capabilities that a device needs to answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gold448.algorithms import ED448, Algorithm, Purpose
from gold448.backends.base import Backend, Verdict, public_of
from gold448.errors import Gold448Error, InputError, ZeroSecretError
from gold448.link.channel import RefusedError

VALID = "valid"
INVALID = "invalid"
ZERO_REFUSED = "refused: the shared secret is zero"

Inputs = Mapping[str, bytes]

# The name of a private key among the inputs.
PRIVATE_INPUT = {Purpose.SIGNING: "seed", Purpose.AGREEMENT: "secret"}


class Operation(NamedTuple):
    name: str  # starts the name of each of its cases
    algorithm: Algorithm
    needs: tuple[str, ...]  # capabilities
    compute: Callable[[Backend, Inputs], str]

    def answer(self, backend: Backend, inputs: Inputs) -> str:
        """Return the backend's answer as text. A refusal is an answer; a failed link is not."""
        try:
            return self.compute(backend, inputs)
        except Gold448Error as error:
            if refused := refusal(error):
                return refused
            raise


def refusal(error: Gold448Error) -> str | None:
    """Return an error as an answer, or None if it is no refusal."""
    if isinstance(error, ZeroSecretError):
        return ZERO_REFUSED
    return f"refused: {error}" if isinstance(error, InputError | RefusedError) else None


def public_key(algorithm: Algorithm) -> Operation:
    """Takes the input that PRIVATE_INPUT names."""

    def compute(backend: Backend, inputs: Inputs) -> str:
        return public_of(backend, algorithm, inputs[PRIVATE_INPUT[algorithm.purpose]]).hex()

    return Operation(f"{algorithm.id} public", algorithm, (algorithm.capability,), compute)


def exchange(algorithm: Algorithm) -> Operation:
    """Takes `secret` and `peer`."""

    def compute(backend: Backend, inputs: Inputs) -> str:
        return backend.exchanger(algorithm, inputs["secret"]).exchange(inputs["peer"]).hex()

    return Operation(algorithm.id, algorithm, (algorithm.capability,), compute)


def sign(*, prehash: bool = False) -> Operation:
    """Takes `seed`, `context` and `message`, or with `prehash` the message's `digest`."""

    def compute(backend: Backend, inputs: Inputs) -> str:
        signer = backend.signer(inputs["seed"])
        if prehash:
            return signer.sign_digest(inputs["digest"], inputs["context"]).hex()
        return signer.sign(inputs["message"], inputs["context"]).hex()

    return _ed448("sign", ED448.capability, prehash, compute)


def verify(*, prehash: bool = False) -> Operation:
    """Takes what `sign` does, with `public` and `signature` in place of `seed`."""

    def compute(backend: Backend, inputs: Inputs) -> str:
        verifier, signature = backend.verifier(inputs["public"]), inputs["signature"]
        if prehash:
            verdict = verifier.verify_digest(signature, inputs["digest"], inputs["context"])
        else:
            verdict = verifier.verify(signature, inputs["message"], inputs["context"])
        return VALID if verdict is Verdict.VALID else INVALID

    return _ed448("verify", f"{ED448.id}_verify", prehash, compute)


def _ed448(
    verb: str, capability: str, prehash: bool, compute: Callable[[Backend, Inputs], str]
) -> Operation:
    if prehash:
        return Operation(f"ed448ph {verb}", ED448, (capability, "ed448ph"), compute)
    return Operation(f"ed448 {verb}", ED448, (capability,), compute)
