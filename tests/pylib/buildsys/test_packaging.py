"""Plain pip, an empty environment outside the checkout, and no compiler on the PATH."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile

import pytest
from cryptography.hazmat.primitives import serialization

from buildsys import CACHE, ROOT, nanopb
from support import needs
from support.campaigns import sampled

pytestmark = pytest.mark.slow


def run(*command, cwd=None, **settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "GOLD448_"))}
    environment = {**inherited, "GOLD448_BUILD_CACHE": CACHE, **settings}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree as it stands, without the files that git ignores."""
    git, copy = needs.program("git"), tmp_path_factory.mktemp("repository")
    run(git, "init", "--quiet", cwd=copy)
    run(git, f"--git-dir={copy}/.git", "--work-tree=.", "add", "--all", cwd=ROOT)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run(git, *author, "commit", "--quiet", "--no-gpg-sign", "--message=Snapshot", cwd=copy)
    run(git, "checkout", "--quiet", ".", cwd=copy)
    return copy


@pytest.fixture(scope="module")
def sdist(repository):
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", cwd=repository)
    return next(repository.glob("dist/*.tar.gz"))


@pytest.fixture(scope="module")
def wheel(repository):
    run(sys.executable, "-m", "build", "--no-isolation", "--wheel", cwd=repository)
    return next(repository.glob("dist/*.whl"))


def install(folder, *requirements, **settings):
    """Install into a new environment, whose programs and git are all that the PATH holds."""
    venv.create(folder / "env", with_pip=True, symlinks=True)
    programs = folder / "env/bin"
    (programs / "git").symlink_to(needs.program("git"))
    pip = [programs / "pip", "install", "--no-compile"]
    run(*pip, *requirements, cwd=folder, PATH=programs, **settings)


def check_four_operations(folder):
    """Run the installed command on the host and the sim, and judge it with `cryptography`."""
    programs = folder / "env/bin"
    for name, device in (("host", []), ("sim", ["--device", "sim"])):
        work = folder / name
        work.mkdir()
        (work / "message").write_bytes(b"installed")
        for command in (
            "keygen -o signer",
            "sign -k signer message",
            "verify -k signer.pub message",
            "keygen --type x448 -o alice",
            "keygen --type x448 -o bob",
            "derive -k alice --peer bob.pub -o secret",
        ):
            run(programs / "gold448", *command.split(), *device, cwd=work, PATH=programs)

        files = {path.name: path.read_bytes() for path in work.iterdir()}
        signer = serialization.load_pem_private_key(files["signer"], None)
        assert files["message.sig"] == signer.sign(b"installed")
        bob = serialization.load_pem_private_key(files["bob"], None)
        alice = serialization.load_pem_public_key(files["alice.pub"])
        assert files["secret"] == bob.exchange(alice)

    assert run(programs / "gold448", "firmware", "path", cwd=folder).startswith(str(folder))
    for option in "profile=fast", "profile=compact", "board=arduino-mega2560", "board=msp430f1611":
        run(programs / "gold448", "device", "info", "--device", f"sim:{option}", cwd=folder)
    run(programs / "gold448", "firmware", "export", "exported", "--server", cwd=folder)
    for name in "src/gold448_m4_field.S", "server/src/gold448_pb.h", "ports/mps2-an386/link.ld":
        assert (folder / "exported" / name).is_file()
    run(programs / "gold448", "firmware", "export", "cores", "--fpga", cwd=folder)
    for name in "verilog/gold448_x448_small.v", "driver/gold448_fpga.c", "ulx3s/Makefile":
        assert (folder / "cores" / name).is_file()
    shutil.rmtree(folder / "env")  # Hundreds of megabytes, which pytest would keep.


def test_wheel(wheel, tmp_path):
    assert "-cp311-abi3-" in wheel.name
    names = zipfile.ZipFile(wheel).namelist()
    assert "gold448/_built/NANOPB-LICENSE.txt" in names
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"gold448", "gold448_cli"}
    assert "gold448/sim/fpga/pins.cc" in names
    install(tmp_path, wheel)
    line = [tmp_path / "env/bin/gold448", "device", "info", "--device", "sim:board=fpga-small"]
    without_the_extra = subprocess.run(line, capture_output=True, text=True, env={})
    assert without_the_extra.returncode == 2
    assert 'pip install "gold448[fpga]"' in without_the_extra.stderr
    check_four_operations(tmp_path)


def test_wheel_with_the_oldest_dependencies(wheel, tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    oldest = [requirement.split(",")[0].replace(">=", "==") for requirement in declared]
    assert all("==" in requirement for requirement in oldest)
    install(tmp_path, wheel, *oldest)
    check_four_operations(tmp_path)


@pytest.mark.parametrize("cached", sampled(["objects", "nothing"], "objects"))
def test_sdist(sdist, cached, tmp_path):
    """An object is found by the text of its source and headers, so the sdist must have them all."""
    cache = tmp_path / "cache"
    cache.mkdir()
    if cached == "objects":
        for path in *CACHE.glob("*/*.o"), *CACHE.glob("*/read.json"):
            (cache / path.parent.name).symlink_to(path.parent)
    install(tmp_path, sdist, GOLD448_BUILD_CACHE=cache)
    assert list(cache.glob("*/*.elf"))
    assert not list(cache.glob("*/nanopb")), "an sdist carries Nanopb, so nothing is fetched"
    check_four_operations(tmp_path)


@pytest.mark.campaign
def test_git_url(repository, tmp_path):
    nanopb.runtime()  # Into the shared cache: the PATH of the install has no apt.
    install(tmp_path, f"git+{repository.as_uri()}")
    check_four_operations(tmp_path)


def test_the_demo_runs():
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    shown = run("sh", ROOT / "docs/demo.sh", PATH=path)
    assert "$ gold448 sign --device sim" in shown
    assert "Each pair holds the same secret" in shown
