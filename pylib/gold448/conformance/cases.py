"""What a suite is made of, and how one is run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from gold448.backends.base import Backend, Verdict
from gold448.errors import InputError

VALID = "valid"
INVALID = "invalid"


@dataclass(frozen=True)
class Case:
    """One question with its right answer. Its keys are test keys, so reports may show them."""

    name: str
    operation: str
    inputs: Mapping[str, bytes]
    expected: str


@dataclass(frozen=True)
class Failure:
    case: Case
    actual: str


@dataclass
class SuiteResult:
    name: str
    passed: int = 0
    failures: list[Failure] = field(default_factory=list)


def _validity(verdict: Verdict) -> str:
    return VALID if verdict is Verdict.VALID else INVALID


_OPERATIONS: dict[str, Callable[[Backend, Mapping[str, bytes]], str]] = {
    "ed448 public": lambda b, v: b.signer(v["seed"]).public().hex(),
    "ed448 sign": lambda b, v: b.signer(v["seed"]).sign(v["message"], v["context"]).hex(),
    "ed448 verify": lambda b, v: _validity(
        b.verifier(v["public"]).verify(v["signature"], v["message"], v["context"])
    ),
    "ed448ph sign": lambda b, v: b.signer(v["seed"]).sign_digest(v["digest"], v["context"]).hex(),
    "ed448ph verify": lambda b, v: _validity(
        b.verifier(v["public"]).verify_digest(v["signature"], v["digest"], v["context"])
    ),
    "x448 public": lambda b, v: b.exchanger(v["secret"]).public().hex(),
    "x448": lambda b, v: b.exchanger(v["secret"]).exchange(v["peer"]).hex(),
}


def answer(backend: Backend, operation: str, inputs: Mapping[str, bytes]) -> str:
    """Return the backend's answer as text. A refusal is an answer; a failed link is not."""
    try:
        return _OPERATIONS[operation](backend, inputs)
    except InputError as error:
        return f"refused: {error}"


def run_suite(name: str, cases: Iterable[Case], backend: Backend) -> SuiteResult:
    result = SuiteResult(name)
    for case in cases:
        actual = answer(backend, case.operation, case.inputs)
        if actual == case.expected:
            result.passed += 1
        else:
            result.failures.append(Failure(case, actual))
    return result
