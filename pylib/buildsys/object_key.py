"""The cache key of an object file, with no run of the compiler if nothing that it read changed."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from .common import cached, digest, ordered, run

_TREE = "<tree>/"


def object_key(source: Path, command: Sequence[str], identity: Sequence[str], tree: Path) -> str:
    """A hash of `identity` and of what `command` preprocesses, which covers every header and macro,
    and only where they matter.

    Files under `tree` count by their place in it, so that a copy of it finds the same entries.
    """

    def general(word: str) -> str:
        return word.replace(f"{tree}{os.sep}", _TREE)

    def contents(names: list[str]) -> str:
        paths = (Path(name.replace(_TREE, f"{tree}{os.sep}")) for name in names)
        return digest(*(path if path.is_file() else "gone" for path in paths))

    def preprocess(record: Path) -> None:
        text = run([*command, "-E", "-P", "-MD", "-MT", "text", "-MF", record])
        names = [general(name) for name in _prerequisites(os.fsdecode(record.read_bytes()))]
        key = digest(source.name, source, text, *identity)
        record.write_text(json.dumps([names, contents(names), key]), "utf-8")

    # A new header could hide one that lies later on the include path.
    searched = [source.parent, *(Path(word[2:]) for word in command if word.startswith("-I"))]
    headers = (path.name for folder in searched for path in ordered(folder.glob("*.h")))
    entry = digest(*identity, *map(general, command[1:]), *headers)
    while True:
        names, then, key = json.loads(cached("read.json", entry, preprocess).read_text("utf-8"))
        if (now := contents(names)) == then:
            return str(key)
        entry = digest(entry, now)  # Changed files may include others, so each entry has its list.


def _prerequisites(rule: str) -> list[str]:
    """The files of a rule for make."""
    words = re.findall(r"(?:\\[ #]|\S)+", re.sub(r"\\\r?\n", " ", rule), flags=re.ASCII)
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words[1:]]
