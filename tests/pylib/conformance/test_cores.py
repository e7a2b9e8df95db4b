"""`gold448 conform` passes the three FPGA boards in both modes, and fails a planted carry."""

import json
import re

import pytest

from gold448.conformance.cases import Subject
from gold448.conformance.choices import SUITE_NAMES
from support.boards import WITH_CORE
from support.campaigns import sampled
from support.cores.forms import FORMS, Form

pytestmark = pytest.mark.slow

# CI has time for every suite on these, without Ed448, which uses no core. The others get BRIEF.
THOROUGH = {Form("medium"), Form("large", protected=True)}
BRIEF = "--suite rfc --suite hardened --suite timing"


def device(form):
    return f"--device sim:board=fpga-{form.size}" + " --hardened" * form.protected


def suites(folder):
    return json.loads((folder / "report.json").read_text())["suites"]


def test_the_forms_are_those_of_the_boards():
    assert {f"fpga-{form.size}" for form in FORMS} == set(WITH_CORE)


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_the_quick_level_passes(form, conform, plant):
    choice = "" if form in THOROUGH else BRIEF
    if form in THOROUGH:
        plant(Subject, "offers", lambda real, self, name: "ed448" not in name and real(self, name))
    conform(f"{device(form)} --level quick --seed 1 --require x448 --require x448_core {choice}")


@pytest.mark.campaign
@pytest.mark.parametrize("form", FORMS, ids=str)
def test_the_default_level_passes(form, conform, tmp_path):
    conform(f"{device(form)} --seed 1 --scratch-slot 7 --json report.json")
    ran = {s["name"] for s in suites(tmp_path) if any(c["outcome"] == "passed" for c in s["cases"])}
    assert ran == set(SUITE_NAMES) - {"acvp"}


def losing_a_carry(form, top, run):
    """The adder drops a carry into bit `top` that has rippled through `run` bits."""
    bits = f"[{top - 1}:{top - run}]"
    rippled = rf"&(sum_0_a{bits} ^ sum_0_b{bits}) && !right_sum{bits}"
    text, count = re.subn(
        r"always @\(posedge clk\)\s+sum_0 <= (.*);",
        rf"wire [127:0] right_sum = \1;"
        rf"\nalways @(posedge clk) sum_0 <= right_sum - ({rippled} ? 128'd1 << {top} : 0);",
        form.verilog(),
    )
    assert count == 1, f"{form.module} no longer has a register sum_0"
    return text


# The form, the bit and the length of the ripple. The small core's adder has no room for a long one.
PLANTS = {f"{form}, short": (form, 12, 2) for form in FORMS}
PLANTS |= {f"{form}, long": (form, 48, 40) for form in FORMS if form.size != "small"}


@pytest.mark.parametrize("fault", sampled(PLANTS, "small, short", "medium, long"))
def test_a_carry_that_is_lost_in_the_verilog_fails_it(fault, conform, tmp_path):
    form, top, run = PLANTS[fault]
    for each in {form, Form(form.size)}:
        text = losing_a_carry(form, top, run) if each == form else each.verilog()
        (tmp_path / f"{each.module}.v").write_text(text)
    line = device(form).replace(form.size, f"{form.size},verilog=.")
    choice = "--suite rfc --suite edges --suite rare"
    conform(f"{line} --level quick --seed 1 {choice} --fail-fast --json report.json", status=1)
    (failure,) = suites(tmp_path)[-1]["failures"]
    assert failure["case"].startswith("x448")
    assert "core" not in failure["actual"], "it must be a wrong answer, and no failure to run"
