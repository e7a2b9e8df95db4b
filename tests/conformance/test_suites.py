import json

import pytest

from gold448.backends.base import Verdict
from gold448.backends.native import NATIVE, NativeSigner, NativeVerifier
from gold448.conformance import vectors
from gold448.conformance.cases import run_suite
from gold448.conformance.suites import SUITES
from support import needs


def failing_suites():
    return {name for name, cases in SUITES.items() if run_suite(name, cases(1), NATIVE).failures}


def test_the_host_passes():
    assert failing_suites() == set()


def test_the_seed_decides_the_random_cases():
    cases = SUITES["random"]
    assert list(cases(1)) == list(cases(1)) != list(cases(2))


@pytest.mark.parametrize(
    ("kind", "method", "bug", "suites"),
    [
        (NativeSigner, "sign", lambda real, key, message, _: real(key, message), {"rfc8032"}),
        (NativeSigner, "sign", lambda real, key, m, c: real(key, m[:1024], c), {"random"}),
        (NativeVerifier, "verify", lambda *_: Verdict.VALID, {"rfc8032", "random"}),
    ],
    ids=["ignored context", "long message cut short", "accepts anything"],
)
def test_a_planted_bug_is_caught(monkeypatch, kind, method, bug, suites):
    real = getattr(kind, method)
    monkeypatch.setattr(kind, method, lambda *args: bug(real, *args))
    assert failing_suites() == suites


def test_the_packaged_vectors_are_the_rfcs():
    published = json.loads((needs.shared("vectors") / "rfc8032.json").read_text())["vectors"]
    assert [v.signature.hex() for v in vectors.ED448] == [v["signature"] for v in published]
