"""No link to a page is dead, and no page is out of reach."""

import re

from buildsys import ROOT
from support.pages import PAGES

SOURCES = "cli", "pylib", "device", "proto", "tests"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def links(page):
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def test_links_lead_somewhere():
    dead = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not dead, dead


def test_a_readme_lists_every_page():
    listed = {target for page in PAGES if page.name == "README.md" for target, _ in links(page)}
    assert [page.name for page in PAGES if page not in listed] == []


def test_the_pages_that_the_code_names_exist():
    files = (path for folder in SOURCES for path in (ROOT / folder).rglob("*"))
    texts = (path.read_text() for path in files if path.suffix in {".py", ".c", ".h", ".md"})
    named = {name for text in texts for name in re.findall(r"\bdocs/[\w/-]+\.md", text)}
    assert len(named) > 10
    assert [name for name in named if not (ROOT / name).exists()] == []
