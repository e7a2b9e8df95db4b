"""The object cache must never serve stale code, whatever changed."""

import ctypes
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from buildsys import BuildError, Variant, common, host_library, object_key
from support import needs


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A library of one function, with a cache of its own."""
    monkeypatch.setattr(common, "CACHE", tmp_path / "cache")
    root = tmp_path / "a #1 $tree"  # which a compiler escapes in its list of the files it read
    core = root / "device/core"
    core.mkdir(parents=True)
    (core / "config.h").touch()
    (core / "answer.h").write_text("#ifndef ANSWER\n#define ANSWER 1\n#endif\n")
    (core / "answer.c").write_text('#include "answer.h"\nint answer(void) { return ANSWER; }\n')
    return Variant(root=root)


def answer(variant):
    return ctypes.CDLL(str(host_library(variant))).answer()


def test_an_edited_header_or_a_define_rebuilds(tiny):
    assert answer(tiny) == 1
    assert answer(replace(tiny, defines=("ANSWER=2",))) == 2
    (tiny.root / "device/core/answer.h").write_text("#define ANSWER 3\n")
    assert answer(tiny) == 3


def test_a_header_that_comes_to_be_included_is_watched_too(tiny):
    core = tiny.root / "device/core"
    (core / "inner").mkdir()
    (core / "inner/more.h").write_text("#define ANSWER 4\n")
    assert answer(tiny) == 1
    (core / "answer.h").write_text('#include "inner/more.h"\n')
    assert answer(tiny) == 4
    (core / "inner/more.h").write_text("#define ANSWER 5\n")
    assert answer(tiny) == 5
    (core / "inner/more.h").unlink()
    with pytest.raises(BuildError, match="not found"):
        host_library(tiny)


def test_a_new_header_may_hide_another(tiny):
    needs.program("gcc")
    tiny = replace(tiny, compiler="gcc")  # Zig has a cache of its own, which misses this.
    core = tiny.root / "device/core"
    (core / "inner").mkdir()
    (core / "answer.c").rename(core / "inner/answer.c")
    assert answer(tiny) == 1
    (core / "inner/answer.h").write_text("#define ANSWER 6\n")
    assert answer(tiny) == 6


def test_a_copy_of_the_tree_is_not_preprocessed_until_it_differs(tiny, tmp_path, monkeypatch):
    built = host_library(tiny)
    copy = Variant(root=shutil.copytree(tiny.root, tmp_path / "copy"))
    with monkeypatch.context() as patch:
        patch.delattr(object_key, "run")
        assert host_library(copy) == built
    (copy.root / "device/core/answer.h").write_text("#define ANSWER 7\n")
    assert (answer(copy), answer(tiny)) == (7, 1)


def test_flags_are_part_of_the_key_and_unused_defines_are_not(tiny):
    built = host_library(tiny)
    assert host_library(replace(tiny, defines=("UNUSED",))) == built
    assert host_library(replace(tiny, flags=("-g",))) != built


def test_a_warning_stops_the_build(tiny):
    (tiny.root / "device/core/sloppy.c").write_text("void sloppy(void) { int idle; }\n")
    with pytest.raises(BuildError, match="unused variable 'idle'"):
        host_library(tiny)


def test_builds_may_race(tiny):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, [tiny] * 4)) == [1] * 4
    assert not list(common.CACHE.glob("unfinished-*"))
