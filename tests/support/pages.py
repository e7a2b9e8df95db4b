"""The README and the docs, and the blocks of code in them."""

import re
import textwrap
from typing import NamedTuple

from buildsys import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

_BLOCK = re.compile(
    r"^(?: *<!-- (file|tested by|not run): (\S[^\n]*) -->\n)?( *)```([^\n]*)\n(.*?)^\3```$",
    re.M | re.S,
)


class Block(NamedTuple):
    mark: str  # from the comment before it, as docs/internals/building.md says; or empty
    value: str
    language: str
    code: str


def blocks(text):
    return [
        Block(mark, value, language, textwrap.dedent(code))
        for mark, value, _, language, code in _BLOCK.findall(text)
    ]


def marked_for(request):
    """The code of each block that names the running test, in the order of the pages."""
    name = f"{request.path.relative_to(ROOT).as_posix()}::{request.node.originalname}"
    found = [b.code for page in PAGES for b in blocks(page.read_text()) if b.value == name]
    assert found, f"no block is tested by {name}"
    return found
