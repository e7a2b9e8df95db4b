"""Keeps signals from interrupting a block of work.

An emulator needs that, since an exception that a handler raises in one of its callbacks is lost,
and so is the register access that it was emulating. So do files that belong together.
"""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Collection, Iterator
from types import FrameType
from typing import Any

_SIGNALS = tuple(signal.valid_signals())


@contextlib.contextmanager
def deferred_signals(also: Collection[int] = ()) -> Iterator[None]:
    """Run the handlers of the signals that arrive in the block only once it has ended.

    `also` has signals to defer even if they have no handler, and so would end the process.
    A signal mask would not do: another thread would take the signal, and Python would still run
    the handler in the main thread.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handlers: dict[int, Any] = {
        number: handler
        for number in _SIGNALS
        if callable(handler := signal.getsignal(number))
        or (number in also and handler is signal.SIG_DFL)
    }
    caught: dict[int, FrameType | None] = {}
    deferring = True

    def receive(number: int, frame: FrameType | None) -> None:
        if deferring:
            caught[number] = frame
        elif callable(handler := handlers[number]):
            handler(number, frame)
        else:
            signal.signal(number, handler)
            signal.raise_signal(number)

    try:
        for number in handlers:
            signal.signal(number, receive)
        yield
    finally:
        deferring = False
        # An ExitStack makes every call, last first, even if one raises.
        with contextlib.ExitStack() as calls:
            for received, frame in reversed(caught.items()):
                calls.callback(receive, received, frame)
            for number, handler in handlers.items():
                calls.callback(signal.signal, number, handler)
