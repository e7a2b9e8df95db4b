"""--device host, and GOLD448_DEVICE=host, name no device."""

import pytest

import gold448
from gold448.conformance.plan import Plan

WAYS = [("--device host", {"GOLD448_DEVICE": "./no-port"}), ("", {"GOLD448_DEVICE": "host"})]
ways = pytest.mark.parametrize(("option", "env"), WAYS, ids=["option", "variable"])


@ways
def test_the_host_computes_without_a_word_of_devices(run, option, env):
    for line in [
        "keygen -o new",
        "pubkey ed",
        "pubkey ed.pub",
        "convert ed.pub --format jwk",
        "sign -k ed m",
        "verify -k ed.pub m",
        "derive -k alice --peer bob.pub",
        "conform --suite rfc --level quick",
    ]:
        assert "warning" not in run(f"{line} {option}", env=env).stderr


@ways
def test_what_needs_a_device_says_so(run, option, env):
    for line in [
        "device info",
        "device keys",
        "device erase --force",
        "device delete slot:0",
        "device pin remove",
        "sign -k slot:0 m",
        "keygen -o slot:0",
        "bench --hardened",
    ]:
        stderr = run(f"{line} {option}", 2, env=env).stderr
        assert f"{option or 'GOLD448_DEVICE=host'} means this computer" in stderr


def test_the_host_is_neither_served_nor_connected_to(run):
    assert "only the sim" in run("firmware serve --device host", 2).stderr
    with pytest.raises(gold448.InputError, match="no device to connect to"):
        gold448.connect("host")


def test_a_run_on_the_host_is_repeated_there(monkeypatch):
    monkeypatch.setenv("GOLD448_DEVICE", "sim")
    lists = dict.fromkeys(["suites", "vectors", "known_failures", "require"], ())
    plan = Plan.from_options(
        device=None, hardened=False, seed=1, level="quick", scratch_slot=None, **lists
    )
    assert plan.command() == "gold448 conform --device host"
