"""Builds XML and HTML as a tree, so that no text can become markup."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement


def _legal(value: object) -> str:
    """XML cannot hold control characters even as escapes, and others would reorder the text."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(value))


def child(parent: Element, tag: str, text: object = "", **attributes: object) -> Element:
    """Append an element. A trailing underscore in an attribute's name is dropped."""
    names = {name.rstrip("_"): _legal(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, names)
    element.text = _legal(text)
    return element
