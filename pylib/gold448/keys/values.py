"""The checks made on a caller's values before any backend sees one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gold448.algorithms import CONTEXT_MAX
from gold448.errors import InputError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_LABEL_MAX = 32


def frozen(value: ReadableBuffer, what: str) -> bytes:
    """Return the value as plain `bytes`, copying anything else."""
    if type(value) is bytes:
        return value
    try:
        return memoryview(value).tobytes()
    except TypeError:
        raise TypeError(f"{what} must be bytes-like, not {type(value).__name__}") from None


def sized(value: ReadableBuffer, size: int, what: str) -> bytes:
    raw = value if type(value) is bytes else frozen(value, what)
    if len(raw) != size:
        raise InputError(f"{what} is {size} bytes long, not {len(raw)}")
    return raw


def checked_context(context: ReadableBuffer) -> bytes:
    raw = context if type(context) is bytes else frozen(context, "the context")
    if len(raw) > CONTEXT_MAX:
        raise InputError(
            f"the context is {len(raw)} bytes; the most is {CONTEXT_MAX}",
            "use a short label, and put the rest in the message",
        )
    return raw


def checked_label(label: str) -> bytes:
    if not isinstance(label, str):
        raise TypeError(f"the label must be text, not {type(label).__name__}")
    if not label.isprintable():
        raise InputError("the label has a character that cannot be printed", "use plain text")
    raw = label.encode()
    if len(raw) > _LABEL_MAX:
        raise InputError(f"the label is {len(raw)} bytes; the most is {_LABEL_MAX}", "shorten it")
    return raw
