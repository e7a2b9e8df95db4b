"""Every `sh` and `python` example in the README and the docs runs.

A page's examples run in order, in one empty folder. One that cannot run here says why, on the line
before it: <!-- not run: REASON -->.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from buildsys import ROOT

EXAMPLE = re.compile(r"(<!-- not run: \S[^\n]*-->\n)?^```(sh|python)\n(.*?)^```$", re.M | re.S)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# Together the suites take most of a minute, and conformance.md's first example runs them all.
WHOLE_CONFORM = re.compile(r"^gold448 conform --device sim(?= *(#|$))", re.M)


def run_examples(text, folder):
    """Return what went wrong, or None."""
    shutil.copy(ROOT / "README.md", folder)
    environment = {
        name: value for name, value in os.environ.items() if "GOLD448_DEVICE" not in name
    }
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, command in ("sh", ["bash", "-eo", "pipefail"]), ("python", [sys.executable]):
        found = EXAMPLE.findall(text)
        script = "".join(code for excuse, kind, code in found if kind == language and not excuse)
        settings = {"cwd": folder, "env": environment, "stdin": subprocess.DEVNULL}
        done = subprocess.run([*command, "-c", script], capture_output=True, **settings)
        if done.returncode != 0:
            return f"{script}\n{done.stderr.decode(errors='replace')}"
    return None


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path):
    text = WHOLE_CONFORM.sub(r"\g<0> --suite rfc", page.read_text())
    assert run_examples(text, tmp_path) is None


def test_a_broken_example_is_noticed(tmp_path):
    assert "No such option" in run_examples("```sh\ngold448 sign --wrong\ntrue\n```\n", tmp_path)
    assert "AssertionError" in run_examples("```python\nassert 0\n```\n", tmp_path)


def test_an_excuse_may_start_with_code(tmp_path):
    assert run_examples("<!-- not run: `make` does it -->\n```sh\nfalse\n```\n", tmp_path) is None


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}

    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"
    listed = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in listed] == []
