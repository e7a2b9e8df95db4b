"""`gold448 firmware export` writes everything or nothing."""

import errno
import importlib.metadata
import os
import re
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from buildsys import ROOT, nanopb
from gold448.firmware.shipped import firmware_path
from gold448_cli.main import main


def export_to(folder, *options):
    words = ["firmware", "export", str(folder), *options]
    return CliRunner().invoke(main, words, catch_exceptions=False)


def tree(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


def test_it_holds_the_library_and_nothing_for_the_host(export):
    files = tree(export)
    assert files["gold448.h"] == (ROOT / "device/core/gold448.h").read_bytes()
    assert {"CMakeLists.txt", "example/boot.c", "src/gold448_m4_field.S"} <= set(files)
    foreign = re.compile(r"\.py$|prepared|gold448_lanes|avx2|ifma|server|pb|ports")
    assert list(filter(foreign.search, files)) == []


def test_the_server_only_adds_files(export, tmp_path):
    assert export_to(tmp_path, "--server").exit_code == 0
    plain, files = tree(export), tree(tmp_path)
    assert {name: files[name] for name in plain} == plain
    assert {name.split("/")[0] for name in files.keys() - plain} == {"server", "ports"}
    assert files["server/NANOPB-LICENSE.txt"] == (nanopb.runtime() / "LICENSE.txt").read_bytes()
    for name in "gold448.proto", "gold448.options":
        assert files[f"server/proto/{name}"] == (ROOT / "proto" / name).read_bytes()
    assert all(b"altered by gold448" in files[name] for name in files if "/gold448_pb" in name)
    assert [name for name, data in files.items() if data and re.search(rb"@[A-Z_]+@", data)] == []


def test_it_carries_the_version_that_the_firmware_reports(export):
    macros = dict(re.findall(r'#define (\w+) "(.*)"', (export / "gold448_version.h").read_text()))
    version = importlib.metadata.version("gold448")
    assert macros["GOLD448_VERSION"] == version
    assert re.fullmatch(rf"{re.escape(version)}\+[0-9a-f]{{8}}", macros["GOLD448_SOURCE_VERSION"])
    assert macros["GOLD448_SOURCE_VERSION"].encode() in firmware_path().read_bytes()
    assert version.startswith(
        re.search(r"gold448 VERSION (\S+)", (export / "CMakeLists.txt").read_text())[1]
    )


@pytest.mark.parametrize("name", ["new", "in/a new/place", "."])
def test_a_new_or_empty_folder(export, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert export_to(name).exit_code == 0
    assert tree(Path(name)) == tree(export)
    assert not list(tmp_path.rglob(".gold448-*"))


@pytest.mark.parametrize("name", [".", "gold448.h", "gold448.h/below", "dangling"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / "gold448.h").write_text("mine")
    (tmp_path / "dangling").symlink_to("nowhere")
    before = tree(tmp_path)
    result = export_to(tmp_path / name)
    assert (result.exit_code, "nothing was" in result.output) == (2, True)
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "owner", "step"),
    [("new", zipfile.ZipFile, "open"), (".", zipfile.ZipFile, "open"), (".", Path, "rename")],
)
def test_a_full_disk_leaves_nothing(tmp_path, monkeypatch, name, owner, step):
    real, calls = getattr(owner, step), []

    def fails_once(*arguments, **options):
        calls.append(step)
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(*arguments, **options)

    monkeypatch.setattr(owner, step, fails_once)
    result = export_to(tmp_path / name)
    assert (result.exit_code, "No space" in result.output) == (2, True)
    assert tree(tmp_path) == {}
