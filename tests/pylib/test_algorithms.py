"""Every record has its counterparts, so that an addition which misses one fails here by name."""

import contextlib

import pytest

import gold448
from gold448.algorithms import ALGORITHMS, Purpose, serving
from gold448.bench.workload import OPERATIONS
from gold448.conformance import catalogue
from gold448.conformance.cases import Case, Subject
from gold448.conformance.choices import LEVELS
from gold448.device.conversation import Conversation
from gold448.device.diagnostics import FIELDS
from support.raw_host import RawHost, outcome

AGREEMENTS = serving(Purpose.AGREEMENT)


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=str)
def test_it_has_key_classes_and_a_field(algorithm):
    for half in "PrivateKey", "PublicKey":
        name = f"{algorithm}{half}"
        assert name in gold448.__all__
        assert getattr(gold448, name) is getattr(getattr(gold448, algorithm.id), name)
    key = gold448.load_private_key(bytes(algorithm.key_size), algorithm=algorithm.name)
    assert isinstance(key, algorithm.standard_private)
    (field,) = (each for each in FIELDS if algorithm.capability in each.capabilities)
    assert field.prime == algorithm.prime


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=str)
def test_the_firmware_stores_it_and_hardens_what_the_record_says(algorithm):
    host, key = RawHost(), {"secret": bytes(range(algorithm.key_size))}
    stored = host.ask(store_key={"type": algorithm.wire_type, **key})
    assert outcome(stored) == "slot"
    hardened = host.ask(hardened=True, **{f"{algorithm.id}_public": key})
    assert outcome(hardened) == ("public_key" if algorithm.hardened else "UNSUPPORTED")


@pytest.mark.parametrize("algorithm", AGREEMENTS, ids=str)
def test_it_has_bench_rows_and_cases_in_every_suite(algorithm):
    assert {algorithm.id, f"{algorithm.id}_public"} <= set(OPERATIONS)
    with contextlib.closing(Conversation.open("sim")) as device:
        subject = Subject(device, 1, LEVELS["quick"])
        for suite in "rfc", "edges", "protocol", "random", "timing":
            cases = [case for case in catalogue.SUITES[suite](subject) if isinstance(case, Case)]
            assert any(case.needs == (algorithm.capability,) for case in cases), suite
