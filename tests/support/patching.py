"""Copies of the sources with a bug planted in them."""

import re
import shutil

import buildsys


def copied_tree(folder, parts=("device", "proto")):
    """Copy the sources to `folder`, which can then be a Variant's root."""
    ignored = shutil.ignore_patterns("__pycache__", "_built", "*.so")
    for part in parts:
        shutil.copytree(buildsys.ROOT / part, folder / part, ignore=ignored)
    return folder


def patched_tree(folder, path, pattern, replacement):
    """Copy the sources, and replace the pattern's first match in device/`path`."""
    return patch(copied_tree(folder), path, pattern, replacement)


def patch(folder, path, pattern, replacement):
    """The same, in a copy that exists."""
    source = folder / "device" / path
    text, count = re.subn(pattern, replacement, source.read_text(), count=1, flags=re.DOTALL)
    assert count == 1, f"{path} no longer has {pattern!r}"
    source.write_text(text)
    return folder
