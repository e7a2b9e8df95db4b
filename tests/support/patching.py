"""Copies of the device's sources with a bug planted in them."""

import re
import shutil

import buildsys


def patched_tree(folder, path, pattern, replacement):
    """Copy the sources to `folder`, and replace the pattern's first match in device/`path`."""
    for part in "device", "proto":
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(buildsys.ROOT / part, folder / part, ignore=ignored)
    source = folder / "device" / path
    text, count = re.subn(pattern, replacement, source.read_text(), count=1, flags=re.DOTALL)
    assert count == 1, f"{path} no longer has {pattern!r}"
    source.write_text(text)
    return folder
