"""The suites as pytest's tests, one for each case. Only --gold448-conform loads this."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from gold448.conformance import runner
from gold448.conformance.pytest_plugin import explained
from gold448.conformance.results import REQUIRED, Outcome, Report
from gold448.device.connection import Device
from gold448.device.conversation import Conversation, printable
from gold448.device.slots import Slots
from gold448.device.spec import parse
from gold448.errors import Gold448Error, InputError

_ROOT = "gold448"  # starts the id of each test


def _in_our_terms(message: str) -> str:
    """Rename the command's options to the plugin's."""
    names = "scratch-slot|suite|vectors|hardened|pin-env|level"
    return re.sub(rf"(?<!\S)--(?=({names})\b)", "--gold448-", message)


def _pin_from(variable: str | None, device: str | None) -> dict[str, Any]:
    """Return a plan's options for the PIN in this variable."""
    if variable is None:
        return {}
    if variable not in os.environ:  # Not named: it may be the PIN itself, given by mistake.
        raise InputError("the variable of --pin-env is not set", "give its name, not its value")
    if device is not None and parse(device).is_network:
        raise InputError(
            "what unlocks the device would cross the network unencrypted; nothing was sent",
            "tunnel the port to localhost, as with ssh -L",
        )
    return {"pin": lambda _tries: os.environ[variable], "pin_options": ("--pin-env", variable)}


class Conformance:
    """A plugin that holds the device from the collection to the end of the session."""

    def __init__(self) -> None:
        self._cleanup = ExitStack()
        self._suites: dict[str, Iterator[runner.Step]] = {}
        self._facts: dict[str, str] = {}
        self._ran = self._checked = False

    def device(self) -> Device:
        """The connection that the cases use, under a cross-check for the user's own tests."""
        assert isinstance(self._backend, Conversation)
        return Device(Slots(self._backend, cross_check=True))

    def pytest_configure(self, config: pytest.Config) -> None:
        if config.getoption("numprocesses", None):  # pytest-xdist's -n
            raise pytest.UsageError("--gold448-conform uses one device from one process: add -n 0")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        try:
            self._open(session.config)
        except Gold448Error as error:
            raise pytest.UsageError(_in_our_terms(explained(error))) from None
        for plugin in session.config.pluginmanager.get_plugins():
            # That of --junitxml. The public way to it is a fixture, which these tests cannot use.
            if add_property := getattr(type(plugin), "add_global_property", None):
                for name, value in self._facts.items():
                    add_property(plugin, name, value)

    def _open(self, config: pytest.Config) -> None:
        def option(name: str) -> Any:
            return config.getoption(f"--gold448-{name}")

        device, hardened = option("device"), bool(option("hardened"))
        if hardened and device is None:
            raise InputError("--hardened is a mode of a device", "give --gold448-device")
        if (option("seed") or 0) < 0:
            raise InputError("--gold448-seed is negative", "give a number from 0 up")
        plan = runner.Plan.from_options(
            device=device,
            hardened=hardened,
            seed=option("seed"),
            level=option("level") or "default",
            suites=option("suite") or (),
            vectors=option("vectors") or (),
            known_failures=option("known-failures") or (),
            require=option("require") or (),
            scratch_slot=option("scratch-slot"),
            **_pin_from(option("pin-env"), device),
        )
        self._backend = self._cleanup.enter_context(runner.opened(device, hardened=hardened))
        self._suites = runner.prepare(self._backend, plan)
        self._facts = Report(runner.identify(self._backend), plan.seed, plan.level).facts()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any]:
        report = (yield).get_result()
        if isinstance(collector, pytest.Session):
            root = _Group.from_parent(collector, name=_ROOT, nodeid=_ROOT)
            for name, steps in self._suites.items():
                root.members.append(_Suite.from_parent(root, name=name, steps=steps))
            report.result.append(root)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and report.nodeid.startswith(f"{_ROOT}::"):
            self._ran = True
            is_case = not report.nodeid.startswith(f"{_ROOT}::{REQUIRED}::")
            self._checked |= is_case and (not report.skipped or hasattr(report, "wasxfail"))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._ran and not self._checked and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
            self._facts["FAIL"] = "nothing could be checked"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._facts:
            terminalreporter.section("gold448 conformance")
        for name, value in self._facts.items():
            terminalreporter.line(f"{name}: {printable(value)}")

    def pytest_unconfigure(self) -> None:
        self._cleanup.close()


class _Group(pytest.Collector):
    def __init__(self, **node: Any) -> None:
        super().__init__(**node)
        self.members: list[pytest.Collector] = []

    def collect(self) -> Iterable[pytest.Collector]:
        return self.members


class _Suite(pytest.Collector):
    def __init__(self, steps: Iterable[runner.Step], **node: Any) -> None:
        super().__init__(**node)
        self._steps = steps

    def collect(self) -> Iterable[pytest.Item]:
        return [_Case.from_parent(self, name=printable(s.name), step=s) for s in self._steps]


class _Case(pytest.Item):
    def __init__(self, step: runner.Step, **node: Any) -> None:
        super().__init__(**node)
        self._step = step

    def reportinfo(self) -> tuple[Path, int, str]:
        assert self.parent
        return self.config.rootpath / _ROOT, 0, f"{self.parent.name}: {self.name}"

    def runtest(self) -> None:
        result = self._step.judge()
        if result.outcome is Outcome.SKIPPED:
            pytest.skip(_in_our_terms(result.note))
        if result.finding is None:
            return
        if result.outcome is Outcome.KNOWN:
            pytest.xfail(printable(f"known failure: {result.finding.actual}"))
        if result.lost:
            self.session.shouldfail = printable(f"the device is lost: {result.lost}")
        rows = replace(result.finding, advice="").rows(actual="got")
        lines = [printable(f"{label:<9} {text or '(empty)'}") for label, text in rows]
        pytest.fail("\n".join([result.finding.advice or "wrong answer", *lines]), pytrace=False)
