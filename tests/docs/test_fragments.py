"""The blocks that need something around them: a project, a program or a checkout."""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import gold448
from buildsys import ROOT
from gold448_cli.main import main
from support import needs
from support.building import quietly
from support.pages import marked_for

pytestmark = pytest.mark.slow

STRICT = "-std=c11", "-Wall", "-Wextra", "-Werror"
AROUND_AGREE = """
#include <stdbool.h>
#include <string.h>
#include "gold448.h"
static bool my_random_bytes(uint8_t *bytes, size_t size) { return memset(bytes, 7, size); }
%s
int main(void)
{
    uint8_t secret[56] = {1, 2, 3}, base[56] = {5}, zero[56] = {0}, shared[56], public_key[56];
    gold448_x448_public(public_key, secret);
    const bool right = agree(shared, secret, base) && memcmp(shared, public_key, 56) == 0;
    return !right || agree(shared, secret, zero);
}
"""
AROUND_SECTION = """
MEMORY { FLASH : ORIGIN = 0x08000000, LENGTH = 128K  CCM : ORIGIN = 0x10000000, LENGTH = 10K }
SECTIONS {
    .text : { *(.text*) *(.rodata*) } > FLASH
    %s
}
"""


def command(*words):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    return result.exit_code, result.output


@pytest.fixture
def project(tmp_path):
    assert command("firmware", "export", tmp_path / "gold448")[0] == 0
    return tmp_path


def test_the_cmake_lines_and_the_hardened_call(request, project):
    cmake, agree = marked_for(request)
    start = "cmake_minimum_required(VERSION 3.16)\nproject(app C)\nadd_executable(app app.c)\n"
    (project / "CMakeLists.txt").write_text(start + cmake)
    (project / "app.c").write_text(AROUND_AGREE % agree)
    quietly("cmake", "-B", "build", "-DGOLD448_COMPACT=ON", cwd=project)
    quietly("cmake", "--build", "build", cwd=project)
    quietly(project / "build/app")


def test_the_linker_scripts_line(request, project):
    [line] = marked_for(request)
    (project / "link.ld").write_text(AROUND_SECTION % line)
    flags = ["-mcpu=cortex-m4", "-mthumb", *re.findall(r"-D\S+", line)]
    flags += ["-nostdlib", "-T", "link.ld", "-Wl,--gc-sections,-e,gold448_ladder"]
    quietly("arm-none-eabi-gcc", *flags, *project.glob("gold448/src/*.S"), cwd=project)
    symbols = quietly("arm-none-eabi-nm", "a.out", cwd=project)
    assert re.search(r"^1000[0-2]... T gold448_ladder$", symbols, re.M)


def test_the_boards_loop(request, tmp_path):
    [loop] = marked_for(request)
    headers = '#include "gold448_server.h"\n#include "my_library.h"\n'
    table = "extern const gold448_server_table my_table;\n"
    (tmp_path / "loop.c").write_text(headers + table + loop)
    folders = f"-I{ROOT}/device/server", f"-I{Path(__file__).parent}"
    quietly("cc", *STRICT, *folders, "-fsyntax-only", tmp_path / "loop.c")


def test_the_known_failures_name_real_cases(request, tmp_path):
    [lines] = marked_for(request)
    (tmp_path / "known.txt").write_text(lines)
    status, output = command("conform", "--suite=edges", "--known-failures", tmp_path / "known.txt")
    assert status == 1, "the host passes these cases, and a name that does not exist gives 2"
    assert "A with y = p + 1" in output and "A with spare bit" in output


def test_the_board_in_qemu(request, monkeypatch):
    [line] = marked_for(request)
    needs.program("qemu-system-arm")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with contextlib.ExitStack() as stack:
        qemu = stack.enter_context(subprocess.Popen(["sh", "-c", f"exec {line}"], **streams))
        stack.callback(qemu.kill)
        pty = re.search(r"redirected to (\S+)", qemu.stdout.readline().decode())[1]
        assert stack.enter_context(gold448.connect(pty)).info.board == "mps2-an505"


def test_proving_one_function(request):
    [line] = marked_for(request)
    output = quietly("sh", "-c", line.replace(".venv/bin/python", sys.executable), cwd=ROOT)
    assert "proved  gold448_fe_add" in output and "gold448_fe_mul" not in output
