"""Today's code has all that each release's record holds. docs/compatibility.md has the rules."""

import pytest

from release import facts, record
from release.installation import TODAY
from release.surface import PARTS
from support.campaigns import sampled

SLOW = ("json-conform", "json-bench")
QUICK_RECORDS = [name for name in record.SURFACE_FILES if name.removesuffix(".txt") not in SLOW]
# The one change that docs/compatibility.md announces: each board has its own default profile.
ANNOUNCED = {
    "gold448 device flash --profile: lost 'default fast'",
    "gold448 firmware path --profile: lost 'default fast'",
}


@pytest.mark.parametrize(
    "part", [pytest.param(part, marks=[pytest.mark.slow] * (part in SLOW)) for part in PARTS]
)
def test_nothing_released_is_lost(commit, part, tmp_path):
    breaks = facts.breaks(record.read_facts(commit, part), PARTS[part](TODAY, tmp_path))
    breaks = [line for line in breaks if line not in ANNOUNCED]
    assert not breaks, "\n".join(breaks)


@pytest.mark.slow
@pytest.mark.parametrize("name", sampled(record.SURFACE_FILES, *QUICK_RECORDS))
def test_the_record_is_what_the_release_gives(commit, name, tmp_path):
    recorded = (record.RECORDS / commit / name).read_text()
    assert record.surface_text(commit, name, tmp_path) == recorded


@pytest.mark.slow
def test_the_release_runs_its_own_code(release):
    modules = "import gold448, gold448_cli; print(gold448.__file__); print(gold448_cli.__file__)"
    paths = [*release.python("-c", modules).splitlines(), release.image("stm32f407", "fast")]
    assert [str(path).startswith(f"{release.root}/") for path in paths] == [True] * 3
