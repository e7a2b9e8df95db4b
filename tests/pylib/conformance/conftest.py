import contextlib
import functools
import shlex

import pytest
from click.testing import CliRunner

from gold448.backends.reference import REFERENCE
from gold448.conformance import curve, runner
from gold448.conformance.operations import Operation
from gold448.device.conversation import Conversation
from gold448_cli.main import main

_peer_giving, _reference_answers = functools.cache(curve.peer_giving), {}


@pytest.fixture
def plant(monkeypatch):
    """Replaces a method with `bug`, which is given the real one and then the arguments."""

    def plant(kind, method, bug):
        real = getattr(kind, method)
        monkeypatch.setattr(kind, method, lambda *args, **named: bug(real, *args, **named))

    return plant


@pytest.fixture(autouse=True)
def _remembered_searches(monkeypatch, plant):
    """Runs with one seed search for the same rare inputs, which takes longer than to try them."""

    def answer(real, operation, backend, inputs):
        if backend is not REFERENCE:
            return real(operation, backend, inputs)
        question = operation.name, *inputs.items()
        if question not in _reference_answers:
            _reference_answers[question] = real(operation, backend, inputs)
        return _reference_answers[question]

    plant(Operation, "answer", answer)
    monkeypatch.setattr(curve, "peer_giving", _peer_giving)


@pytest.fixture(scope="session")
def _sim():
    with contextlib.closing(Conversation.open("sim")) as opened:
        yield opened


@pytest.fixture
def device(_sim, monkeypatch):
    """A sim with an empty store. Tests share it, since each boot takes longer than most of them."""
    _sim.request("done", erase_store={})
    for name in "info", "spec":  # A test may replace these.
        monkeypatch.setattr(_sim, name, getattr(_sim, name))
    return _sim


@pytest.fixture
def record(device, plant):
    """Starts a list of the requests that are sent. Each is its fields, and `refused` if it was."""

    def record():
        def note(real, body, **fields):
            seen.append(fields | {"refused": True})
            reply = real(body, **fields)
            seen[-1] = fields
            return reply

        seen = []
        plant(device.channel, "call", note)
        return seen

    return record


@pytest.fixture
def conform(tmp_path, monkeypatch):
    """Runs `gold448 conform` in an empty folder, on the host or on an open device."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GOLD448_DEVICE", raising=False)

    def conform(line, status=0, device=None):
        words = ["conform", *shlex.split(line.removeprefix("gold448 conform"))]
        with monkeypatch.context() as patch:
            if device:
                patch.setattr(runner, "opened", lambda *_, **__: contextlib.nullcontext(device))
            result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return conform
