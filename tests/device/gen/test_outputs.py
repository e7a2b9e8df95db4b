"""The generated files are current, and say what they assume."""

import pytest

from gen import outputs
from gen.instructions import Flag, Instruction, Register


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.slow) if name.endswith(".v") else name
        for name in outputs.OUTPUTS
    ],
)
def test_generated_file_is_current(name):
    current = (outputs.ROOT / name).read_text() == outputs.render(name)
    assert current, "run `make generate`"


def test_the_manual_lists_every_assumption():
    manual = (outputs.ROOT.parent / "docs/internals/arithmetic.md").read_text()
    table = manual.partition("| Assumption |")[2].partition("\n\n")[0]
    listed = {row.split("|")[1].strip() for row in table.splitlines()[2:]}
    assert listed == {assumption.name for assumption in outputs.assumptions()}


def test_a_claim_names_a_result_of_its_instruction():
    lines = [line for f in outputs.ASSEMBLY["kernels/m4/field.S"]().functions for line in f.lines]
    claims = [(c, line) for line in lines if isinstance(line, Instruction) for c in line.claims]
    assert {type(claim.result) for claim, _ in claims} == {Flag, Register}
    for claim, line in claims:
        assert isinstance(claim.result, Flag) or claim.on_entry or claim.result in line.operands[:2]
