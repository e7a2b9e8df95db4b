"""The questions that are asked at a terminal."""

from __future__ import annotations

import os
import sys

import click

from gold448.errors import InputError
from gold448.system import TERMINAL, is_terminal
from gold448_cli.terminal import console


def password(question: str, *, confirm: bool = False, may_be_empty: bool = False) -> bytes | None:
    """Ask at the terminal, if there is one. Stdin may be busy carrying the message."""
    if not is_terminal(sys.stdin) and not _has_terminal():
        return None
    typed = click.prompt(
        question,
        default="" if may_be_empty else None,
        show_default=False,
        hide_input=True,
        confirmation_prompt=confirm,
        err=True,
    )
    return os.fsencode(typed)


def _has_terminal() -> bool:
    try:
        with open(TERMINAL, "rb"):
            return is_terminal(sys.stderr)
    except OSError:
        return False


def confirm(situation: str, action: str, force: bool) -> None:
    """Ask before something is destroyed, unless --force has answered."""
    if force:
        return
    if not _can_ask():
        raise InputError(
            f"{situation}; nothing was changed",
            f"there is no terminal to ask at; to {action.lower()} for good, add --force",
        )
    console.note(situation)
    if not click.confirm(f"{action}? This cannot be undone", err=True):
        raise InputError("not confirmed; nothing was changed")


def _can_ask() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stderr)
