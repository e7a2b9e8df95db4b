"""What the harness installed."""

import subprocess
import sysconfig
from pathlib import Path

import pytest

import gold448
import gold448_cli

pytestmark = pytest.mark.windows

LINUX_S = Path(__file__).parents[2] / "pylib/gold448"


def built_files(package):
    files = (path for path in package.glob("_built/**/*") if path.is_file())
    return {path.relative_to(package).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("package", [gold448, gold448_cli], ids=["library", "cli"])
def test_the_tests_run_the_wheel_and_not_the_sources(package):
    assert Path(package.__file__).is_relative_to(sysconfig.get_path("platlib"))


def test_it_has_the_command():
    shown = subprocess.check_output(["gold448", "--version"], text=True)
    assert shown.startswith("gold448")


def test_its_firmware_and_exports_are_those_of_linux():
    ours, theirs = built_files(Path(gold448.__file__).parent), built_files(LINUX_S)
    assert "_built/fast/stm32f407.elf" in ours and ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []


def test_it_has_no_module_of_linux():
    assert list(Path(gold448.__file__).parent.rglob("*.so")) == []
