"""The shipped images of each profile, as the commands offer them."""

import json
import shlex
from pathlib import Path

import pytest

from gold448.firmware import probe
from gold448.firmware.image import load
from gold448.firmware.profiles import profile_of
from gold448.firmware.shipped import firmware_path, profiles
from support.boards import ALONE
from support.commands import invoke


def test_path_and_flash_give_the_smaller_image(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    compact = load("stm32f407", Path(invoke("firmware path --profile compact").stdout.strip()))
    assert len(compact.span) < len(load("stm32f407").span) - 30_000
    flat = Path(invoke("firmware path --profile compact --format bin").stdout.splitlines()[0])
    assert flat.read_bytes() == compact.to_bin()

    flashed = []
    monkeypatch.setattr(probe, "flash", lambda image, **_: flashed.append(image))
    invoke("device flash --board stm32f407 --profile compact")
    assert flashed == [compact]


@pytest.mark.parametrize("board", ALONE)
def test_the_device_names_its_profile_and_the_first_is_the_default(board):
    def running(options):
        info = invoke(f"device info --json --device sim:board={board}{options}").stdout
        return json.loads(info)["profile"]

    offered = profiles(board)
    assert [running(f",profile={profile}") for profile in offered] == offered
    assert running("") == offered[0]
    assert (
        f"profile:       {offered[0]}\n" in invoke(f"device info --device sim:board={board}").stdout
    )
    default = invoke(f"firmware path --board {board}").stdout.strip()
    assert Path(default) == firmware_path(board, offered[0])


@pytest.mark.parametrize(
    ("build", "profile"),
    [
        ("0.2.0+0123abcd.small-cache", "small-cache"),
        ("0.1.0+0123abcd", "fast"),
        ("0.9.0+0123abcd.later", None),
        ("mine.compact", None),
        ("", None),
    ],
)
def test_only_our_builds_have_a_profile(build, profile):
    assert profile_of(build) == profile


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("firmware path --board mps2-an505 --profile compact", "there is one for: stm32f407"),
        ("firmware path --board mps2-an505 --profile small-cache", "it has: fast"),
        ("device info --device sim:profile=tiny", "choose from: small-cache, fast, compact"),
        ("device info --device sim:profile=compact,elf={elf}", "only one"),
        ("device flash --board stm32f407 --profile compact --elf {elf}", "only one"),
    ],
)
def test_bad_choices(line, complaint):
    assert complaint in invoke(line.format(elf=shlex.quote(str(firmware_path()))), 2).output


@pytest.mark.slow
def test_bench_measures_the_compact_one():
    rows = json.loads(invoke("bench --device sim:profile=compact --json").stdout)["operations"]
    assert 0 < rows["x448"]["flash_bytes"] < 4_000
    assert all(row["cycles"] for row in rows.values())
