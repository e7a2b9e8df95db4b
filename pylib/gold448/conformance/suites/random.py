"""Hypothesis comparisons with `cryptography`, seeded, with failures shrunk."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Iterator

import hypothesis
from hypothesis import configuration
from hypothesis import strategies as st

from gold448.algorithms import ED448, Purpose, serving
from gold448.backends.reference import REFERENCE
from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.operations import Inputs, Operation, exchange, public_key, sign, verify
from gold448.errors import DeviceError

_SHRINK_BUDGET = 150  # operations, since each may take a second on a board


class _DisagreementError(Exception):
    pass


def _exactly(size: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=size, max_size=size)


def _to_verify(seed: bytes, message: bytes, flipped_bit: int | None) -> Inputs:
    """Sign a message, and flip one bit of the public key or the signature."""
    signer = REFERENCE.signer(seed)
    public, signature = signer.public(), signer.sign(message)
    if flipped_bit is not None:
        both = public + signature
        both = (int.from_bytes(both) ^ 1 << flipped_bit).to_bytes(len(both))
        public, signature = both[: len(public)], both[len(public) :]
    return {"public": public, "signature": signature, "message": message, "context": b""}


def cases(subject: Subject) -> Iterator[Case | Skip]:
    for name, operation, strategy in _properties(subject):
        yield _property(subject, f"{operation.name}: {name}", operation, strategy)


def _properties(subject: Subject) -> Iterator[tuple[str, Operation, st.SearchStrategy[Inputs]]]:
    seeds = _exactly(ED448.key_size)
    # Hypothesis keeps plain byte strings short, so the long ones are repeated.
    repeated = st.builds(bytes.__mul__, _exactly(7), st.integers(0, 600))

    def messages_for(operation: Operation) -> st.SearchStrategy[bytes]:
        limit = subject.longest(operation.needs[0])
        return (st.binary(max_size=300) | repeated).map(lambda message: message[:limit])

    messages = messages_for(verify())
    signing = {"seed": seeds, "message": messages_for(sign()), "context": st.just(b"")}
    bits = st.integers(0, 8 * (ED448.key_size + ED448.output_size) - 1)
    yield "any seed", public_key(ED448), st.fixed_dictionaries({"seed": seeds})
    yield "any message", sign(), st.fixed_dictionaries(signing)
    yield "any good signature", verify(), st.builds(_to_verify, seeds, messages, st.none())
    yield "any bit flipped", verify(), st.builds(_to_verify, seeds, messages, bits)
    for algorithm in serving(Purpose.AGREEMENT):
        keys = _exactly(algorithm.key_size)
        yield "any secret", public_key(algorithm), st.fixed_dictionaries({"secret": keys})
        yield "any peer", exchange(algorithm), st.fixed_dictionaries({"secret": keys, "peer": keys})


@contextlib.contextmanager
def _temporary_home() -> Iterator[None]:
    """Keep Hypothesis from making a folder in the user's directory."""
    before = getattr(configuration, "__hypothesis_home_directory", None)
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(before)


def _property(
    subject: Subject, name: str, operation: Operation, strategy: st.SearchStrategy[Inputs]
) -> Case:
    def ask() -> str:
        wrong: dict[tuple[bytes, ...], str] = {}
        actual = case.expected
        budget = _SHRINK_BUDGET
        device_error: DeviceError | None = None

        @hypothesis.seed(subject.generator(name).getrandbits(64))
        @hypothesis.settings(
            max_examples=subject.level.examples,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            suppress_health_check=list(hypothesis.HealthCheck),
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(strategy)
        def agrees(inputs: Inputs) -> None:
            nonlocal actual, budget, device_error
            key, expected = tuple(inputs.values()), operation.answer(REFERENCE, inputs)
            if key not in wrong and budget > 0:
                budget -= bool(wrong)  # Shrinking starts at the first failure.
                try:
                    given = operation.answer(subject.backend, inputs)
                except DeviceError as error:
                    # Stop asking: each further question could take a whole timeout.
                    budget, device_error = 0, error
                    case.inputs, case.expected = inputs, expected
                    return
                if given != expected:
                    wrong[key] = given
            if key in wrong:
                # Hypothesis runs the smallest failure last.
                if device_error is None:
                    case.inputs, case.expected, actual = inputs, expected, wrong[key]
                raise _DisagreementError

        with _temporary_home(), contextlib.suppress(_DisagreementError):
            agrees()
        if device_error is not None:
            raise device_error
        return actual

    case = Case(name, {}, "what cryptography answers", ask, operation.needs)
    return case
