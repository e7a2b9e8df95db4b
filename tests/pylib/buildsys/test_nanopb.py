"""Finding Nanopb on a machine without apt, with a local archive in upstream's place."""

import shutil
import tarfile

import pytest

from buildsys import BuildError, common, nanopb


@pytest.fixture
def release(tmp_path, monkeypatch):
    """An unpacked release, on a machine with an empty cache and no programs."""
    folder = shutil.copytree(nanopb.runtime(), tmp_path / f"nanopb-nanopb-{nanopb.VERSION}")
    monkeypatch.setattr(common, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(nanopb, "ROOT", tmp_path)
    monkeypatch.setattr(nanopb, "_UPSTREAM", (tmp_path / "release.tar.gz").as_uri())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("NANOPB_DIR", raising=False)
    return folder


def publish(release):
    archive = release.with_name("release.tar.gz")
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(release, release.name)
    return archive


def test_upstream_is_fetched_once(release):
    archive = publish(release)
    fetched = nanopb.runtime()
    assert (fetched / "pb.h").read_bytes() == (release / "pb.h").read_bytes()
    archive.unlink()
    assert nanopb.runtime() == fetched


def test_an_altered_archive_is_refused_and_not_cached(release):
    (release / "pb_decode.c").write_text("/* something else */")
    publish(release)
    with pytest.raises(BuildError, match=r"(?s)are not those of Nanopb.*set NANOPB_DIR"):
        nanopb.runtime()
    assert not list(common.CACHE.iterdir())


def test_a_chosen_folder_is_used_and_checked(release, monkeypatch):
    monkeypatch.setenv("NANOPB_DIR", str(release))
    assert nanopb.runtime() == release
    (release / "pb.h").unlink()
    with pytest.raises(BuildError, match=r"lacks pb\.h"):
        nanopb.runtime()


def test_a_clone_with_windows_line_ends_is_the_same_release(release, monkeypatch):
    for path in release.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("NANOPB_DIR", str(release))
    assert nanopb.runtime() == release
