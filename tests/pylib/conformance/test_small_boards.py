"""`gold448 conform` passes the Mega's and the MSP430's images, and fails a planted carry."""

import json
import shlex

import pytest

from gold448.conformance.choices import SUITE_NAMES
from gold448.device.conversation import Conversation
from gold448.device.diagnostics import representation
from mutation import carries
from support.campaigns import sampled
from support.small_chips import BOARDS

pytestmark = pytest.mark.slow

# The function, which of its carries, and the routine whose cases fail first. Random operands
# meet each of those in a fold with a chance below 2^-100.
PLANTS = {
    "avr: a product's column": ("gold448_avr_mul112", 40, "field_mul"),
    "avr: a difference of halves": ("gold448_avr_parts224", 9, "field_mul"),
    "avr: a product's second fold": ("gold448_fe_mul", -20, "field_mul"),
    "avr: a square's second fold": ("gold448_fe_sqr", -3, "field_sqr"),
    "avr: a sum's second fold": ("gold448_fe_add", -2, "field_add"),
    "avr: the fold of a + 39081*b": ("gold448_fe_add_scaled", -5, "field_add_scaled"),
    "msp430: a product's row": ("gold448_msp430_mul112", 40, "field_mul"),
    "msp430: a difference of halves": ("gold448_msp430_parts224", 3, "field_mul"),
    "msp430: a square's quarters": ("gold448_fe_sqr", -2, "field_sqr"),
    "msp430: a product's second fold": ("gold448_msp430_end_product", -2, "field_mul"),
    "msp430: a difference's second fold": ("gold448_fe_sub", -2, "field_sub"),
    "msp430: a + 39081*b": ("gold448_msp430_scaled_quarter", 5, "field_add_scaled"),
}
IN_CI = [name for name, (_, _, routine) in PLANTS.items() if routine == "field_mul"]


@pytest.mark.campaign  # CI runs the quick level on each board, in sim/test_sim.py.
@pytest.mark.parametrize("board", BOARDS.values())
def test_the_default_level_passes(board, conform, tmp_path):
    conform(f"--device sim:board={board} --seed 1 --json report.json")
    suites = json.loads((tmp_path / "report.json").read_text())["suites"]
    ran = {each["name"] for each in suites if any(c["outcome"] == "passed" for c in each["cases"])}
    assert ran == set(SUITE_NAMES) - {"acvp", "hardened", "store"}
    assert all(case["outcome"] == "passed" for case in suites[0]["cases"]), "a routine is missing"


@pytest.mark.parametrize("fault", sampled(PLANTS, *IN_CI))
def test_a_dropped_carry_fails_and_can_be_replayed(fault, conform, tmp_path):
    processor, (function, index, routine) = fault.partition(":")[0], PLANTS[fault]
    carry = [each for each in carries.carries(processor) if each.function == function][index]
    carries.planted(processor, carry, tmp_path / "planted.elf")
    device = f"sim:board={BOARDS[processor]}"
    conform(f"--device {device},elf=planted.elf --seed 1 --fail-fast --json report.json", status=1)
    [failure] = json.loads((tmp_path / "report.json").read_text())["suites"][0]["failures"]
    assert failure["case"].startswith(f"{routine}:")
    conform(failure["replay"], status=1)
    conform(shlex.join(word.split(",elf=")[0] for word in shlex.split(failure["replay"])))


@pytest.mark.parametrize(("processor", "share"), [("avr", 0.985), ("msp430", 0.995)])
def test_the_kernels_suite_meets_nearly_every_carry(processor, share):
    device = Conversation.open(f"sim:board={BOARDS[processor]}")
    assert representation(device) == carries.FORMS[processor]
    device.close()
    every = carries.carries(processor)
    left = carries.survivors(processor, every, carries.questions(processor, 1, "default"))
    assert len(every) > 500
    assert len(left) <= (1 - share) * len(every), [*map(str, left)]


def test_a_carry_survives_if_no_question_meets_it():
    """So the count above is not that of an emulator which fails every patched image."""
    every = carries.carries("msp430")
    suspects = dict([item for item in every.items() if item[0].function == "gold448_fe_sub"][-2:])
    asked = carries.questions("msp430", 1, "quick")
    asked["field_sub"] = [each for each in asked["field_sub"] if any(each.operands[0])]
    assert carries.survivors("msp430", suspects, asked) == suspects
