"""--hardened, as a user meets it."""

import json
from pathlib import Path

import pytest

SIM = "--device sim:store=flash"
USES = ["sign -k ed m -o -", "derive -k alice --peer bob.pub", "pubkey ed"]
OTHERS = ["keygen -o new", "verify -k ed.pub m", "conform", "bench", "device keys"]


@pytest.mark.parametrize("line", USES)
def test_results_are_the_plain_ones(run, line):
    assert run(f"{line} --device sim --hardened").stdout_bytes == run(line).stdout_bytes


def test_it_needs_a_device(run):
    for line in [*USES, *OTHERS, "convert ed -o new"]:
        assert "no device was named" in run(f"{line} --hardened", 2).stderr


def test_a_device_without_it_is_refused(run):
    run("sign -k ed m")
    for line in [*USES, *OTHERS, "convert ed -o slot:0"]:
        result = run(f"{line} --hardened --device sim:board=nucleo-f411re", 3)
        assert "does not offer the hardened mode" in result.stderr
        assert not result.stdout and not Path("new").exists()


def test_a_slot_can_require_it(run):
    run(f"keygen {SIM} -o slot:0 --hardened")
    run(f"convert ed {SIM} -o slot:1 --hardened")
    run(f"convert ed {SIM} -o slot:2")
    keys = json.loads(run(f"device keys {SIM} --json").stdout)
    assert [key["hardened"] for key in keys] == [True, True, False]
    rows = run(f"device keys {SIM}").stdout.splitlines()
    assert [row.split()[3] for row in rows] == ["MODE", "hardened", "hardened", "any"]
    assert run(f"sign {SIM} -k slot:1 m -o -").stdout_bytes == run(USES[0]).stdout_bytes


@pytest.mark.slow
def test_conform_passes(run):
    run("conform --device sim --hardened --level quick --seed 1 --json report")
    assert json.loads(Path("report").read_text())["device"]["mode"] == "hardened"


@pytest.mark.slow
def test_bench_keeps_the_cycle_budget(run):
    rows = json.loads(run("bench --device sim:profile=fast --clock 24 --hardened --json").stdout)[
        "operations"
    ]
    assert rows["x448"]["cycles"] <= 4_600_000
    above_plain = {"x448": 2_100_000, "x448_public": 700_000, "ed448_sign": 1_300_000}
    for name, cycles in above_plain.items():
        assert rows[name]["cycles"] > cycles
        assert rows[name]["stack_bytes"] > 0
