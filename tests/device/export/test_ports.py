"""The three ports, built from the export alone and judged by `conform`."""

import contextlib
import functools
import json
import os
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

import gold448
from buildsys import ROOT
from gold448.device.conversation import Conversation
from gold448.link.channel import RefusedError
from gold448_cli.main import main
from support import needs, qemu
from support.building import quietly

WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Werror"
EVERYTHING = ("x448", "x25519", "ed448_sign", "ed448_verify", "ed448ph")
PORTS = ("posix", "wolfssl", "mps2-an386")
LEVELS = [
    pytest.param("quick", marks=pytest.mark.slow),
    pytest.param("default", marks=pytest.mark.campaign),
]


def build(kit, port, folder):
    if port == "wolfssl":
        needs.header("wolfssl/options.h")
    if port == "mps2-an386":
        needs.program("arm-none-eabi-gcc")
    # As CFLAGS, which unlike CMAKE_C_FLAGS adds to the toolchain file's.
    configure = ["cmake", "-S", kit / "ports" / port, "-B", folder]
    quietly("cmake", "-E", "env", f"CFLAGS={WARNINGS}", *configure)
    quietly("cmake", "--build", folder)
    (program,) = folder.glob("gold448-*")
    return program


@pytest.fixture(scope="module")
def built(kit, tmp_path_factory):
    return functools.cache(lambda port: build(kit, port, tmp_path_factory.mktemp(port)))


@contextlib.contextmanager
def started(program):
    """Yield a POSIX port's process, and the path of its pty."""
    with subprocess.Popen([program], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().rstrip("\n")
        finally:
            process.kill()


@contextlib.contextmanager
def served(program):
    if program.suffix == ".elf":
        with qemu.serve(program, "mps2-an386") as path:
            yield path
    else:
        with started(program) as (_, path):
            yield path


def conform(path, *options, status=0):
    required = [f"--require={name}" for name in EVERYTHING]
    words = ["conform", "--device", path, "--json", "-", *required, *map(str, options)]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def failed(report):
    return [failure["case"] for suite in report["suites"] for failure in suite["failures"]]


@pytest.mark.parametrize("port", PORTS)
def test_a_port_is_short(port):
    files = set((ROOT / "device/ports" / port).iterdir())
    code = [path for path in files if path.name != "known-failures.txt"]
    assert 50 < sum(len(path.read_text().splitlines()) for path in code) <= 150


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("port", PORTS)
def test_a_port_conforms(kit, built, port, level):
    listed = kit.glob(f"ports/{port}/known-failures.txt")
    with served(built(port)) as path:
        known = [f"--known-failures={file}" for file in listed]
        report = conform(path, "--level", level, "--seed", 1, *known)
    assert sum(suite["passed"] for suite in report["suites"]) > 250
    version = re.search(r'SOURCE_VERSION "(.*)"', (kit / "gold448_version.h").read_text())[1]
    assert report["device"]["build"].endswith(version)


@pytest.mark.slow
def test_each_boards_tick_keeps_a_key_for_a_while_and_then_forgets_it(built):
    def sign_after(seconds, device):
        operation = device.request("public_key", load_signer={"secret": bytes(57)}).id
        time.sleep(seconds)
        device.request("signature", sign={"operation": operation, "content": {"message": b""}})

    def check(program):
        with served(program) as path, contextlib.closing(Conversation.open(path)) as device:
            sign_after(2, device)
            with pytest.raises(RefusedError, match="no such operation"):
                # On a busy computer, QEMU's timer loses ticks.
                sign_after(1.5 * device.info.idle_timeout_ms / 1000, device)

    programs = [built("posix"), built("mps2-an386")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(check, programs))


@pytest.mark.campaign
@pytest.mark.parametrize("seed", range(2, 12))
def test_wolfssl_differs_in_the_same_cases_for_any_seed(kit, built, seed):
    known = kit / "ports/wolfssl/known-failures.txt"
    with served(built("wolfssl")) as path:
        assert failed(conform(path, "--seed", seed, "--known-failures", known)) == []


@pytest.mark.slow
def test_a_bug_in_a_port_is_not_among_its_known_failures(kit, tmp_path):
    planted = shutil.copytree(kit, tmp_path / "kit")
    source = planted / "ports/wolfssl/main.c"
    source.write_text(source.read_text().replace("call->context_size", "0", 1))
    known = source.with_name("known-failures.txt")
    with served(build(planted, "wolfssl", tmp_path / "build")) as path:
        report = conform(path, "--suite=edges", "--known-failures", known, status=1)
    assert "ed448 sign: a context of 1 bytes" in failed(report)


@pytest.mark.slow
def test_the_readmes_one_command_builds_a_port_that_serves_clients_in_turn_and_sleeps(
    kit, tmp_path
):
    copy = shutil.copytree(kit, tmp_path / "kit")
    line = re.search(r"^    (cc .*)", (copy / "server/README.md").read_text(), re.M)[1]
    quietly("sh", "-c", f"{line} {WARNINGS}", cwd=copy)

    def cpu_seconds():
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    message = bytes(200_000)  # a stream, even with this port's large chunk
    with started(copy / "gold448-posix") as (process, path):
        for _ in range(2):
            with gold448.connect(path) as device:
                key = gold448.Ed448PrivateKey.generate(backend=device)
                key.public_key().verify(key.sign(message), message)
        before = cpu_seconds()
        time.sleep(1)
        assert cpu_seconds() - before < 0.1
