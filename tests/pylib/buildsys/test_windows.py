"""What would make a build on Windows fail, or differ from Linux's, as far as Linux can show it."""

import sys
import sysconfig
from pathlib import PureWindowsPath

import pytest

from buildsys import BuildError, common, object_key, toolchain


def test_files_come_in_linux_s_order():
    names = ["m4/field.S", "m4/field.h", "m4-x/a.c"]
    paths = [PureWindowsPath(name) for name in names]
    assert sorted(paths) != paths
    assert common.ordered(reversed(paths)) == paths


def test_a_list_of_files_as_the_compiler_writes_it_there():
    rule = "text: C:\\Jürgen\\ M\\a.c \\\r\n  C:\\\\#1\\山田\u3000太郎\\b.h\r\n"
    names = ["C:\\Jürgen M\\a.c", "C:\\#1\\山田\u3000太郎\\b.h"]
    assert object_key._prerequisites(rule) == names


@pytest.mark.parametrize("kind", ["win-arm64", "win32"])
def test_another_kind_of_python_is_refused_with_a_way(monkeypatch, kind):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sysconfig, "get_platform", lambda: kind)
    with pytest.raises(BuildError, match=f"a {kind} Python: install Python for x64"):
        toolchain.host_target()


def test_a_folder_without_python_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("GOLD448_WINDOWS_PYTHON", str(tmp_path))
    with pytest.raises(BuildError, match=f"{tmp_path} lacks include/Python.h"):
        toolchain.host_target()
