"""Every example in the README and the docs runs. docs/internals/building.md has the rules."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from buildsys import ROOT
from support import needs
from support.pages import PAGES, blocks

HERE = Path(__file__).parent
RUNNERS = {"sh": ["bash", "-eo", "pipefail"], "python": [sys.executable]}
TOOLS = "arm-none-eabi-gcc", "avr-gcc", "cc", "cmake", "mspdebug", "openssl", "qemu-system-arm"
# What takes the place of the reader's board, probe and library.
STAND_INS = {
    r"(?<=--device )/dev/tty\w+": "sim",
    r"(?<=mspdebug -j )tilib": "sim",
    r"libmine\.a": f"-Ikit -I{HERE} {HERE}/my_library.c $(find build -name libgold448.a)",
    # Together the suites take most of a minute, and have tests of their own.
    r"gold448 conform --device sim(?=\s)(?!.*--suite)": r"\g<0> --suite rfc",
}


def script(text, language):
    code = "".join(b.code for b in blocks(text) if b.language == language and not b.mark)
    for pattern, stand_in in STAND_INS.items():
        code = re.sub(pattern, stand_in, code)
    assert "/dev/tty" not in code, "a test must not open a port of this computer"
    return code


def run(command, folder):
    """Return the status and the output, and end whatever was left in the background."""
    environment = {name: value for name, value in os.environ.items() if name != "GOLD448_DEVICE"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(command, cwd=folder, env=environment, process_group=0, **streams)
        try:
            status = process.wait(timeout=600)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        return status, output.read()


def run_examples(text, folder):
    """Return what went wrong, or None."""
    shutil.copy(ROOT / "README.md", folder)
    for block in blocks(text):
        if block.mark == "file":
            (folder / block.value).write_text(block.code)
    for tool in set(TOOLS).intersection(script(text, "sh").split()):
        needs.program(tool)
    for language, runner in RUNNERS.items():
        status, output = run([*runner, "-c", script(text, language)], folder)
        if status:
            return f"exit status {status}, after:\n{output}"
    return None


def untested(text):
    """The first line of each block that nothing runs, and that gives no reason."""

    def is_covered(block):
        if block.mark == "file":
            return block.value in script(text, "sh")
        if block.mark == "tested by":
            path, _, test = block.value.partition("::")
            return (ROOT / path).is_file() and f"\ndef {test}(" in (ROOT / path).read_text()
        if block.language == "text":
            return not re.search(r"^(\$|gold448|make|pip) ", block.code, re.M)
        return block.mark == "not run" or block.language in RUNNERS

    return [block.code.partition("\n")[0] for block in blocks(text) if not is_covered(block)]


def has_examples(page):
    return any(block.language in RUNNERS and not block.mark for block in blocks(page.read_text()))


@pytest.mark.slow
@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
def test_page(page, tmp_path):
    failure = run_examples(page.read_text(), tmp_path)
    if failure:
        pytest.fail(failure, pytrace=False)


def test_no_block_goes_untested():
    found = [f"{page.name}: {line}" for page in PAGES for line in untested(page.read_text())]
    assert not found, found


def test_a_broken_example_is_noticed(tmp_path):
    assert "No such option" in run_examples("```sh\ngold448 sign --wrong\ntrue\n```\n", tmp_path)
    assert "AssertionError" in run_examples("1. So:\n   ```python\n   assert 0\n   ```", tmp_path)
    assert run_examples("<!-- not run: `make` does it -->\n```sh\nfalse\n```\n", tmp_path) is None


@pytest.mark.parametrize(
    "opening",
    [
        "```",
        "```c",
        "```text",
        "<!-- file: unused.c -->\n```c",
        "<!-- tested by: tests/docs/test_examples.py::test_gone -->\n```sh",
    ],
)
def test_an_untested_block_is_noticed(opening):
    assert untested(f"{opening}\ngold448 sign\n```\n") == ["gold448 sign"]
