"""Many verifications or exchanges in one call, across vector lanes and threads.

Every item is judged on its own: there is no batch equation, so no result depends on another item.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from cryptography.exceptions import InvalidSignature

from gold448.algorithms import Purpose, either, serving
from gold448.backends import native
from gold448.backends.base import Verdict
from gold448.ed448 import Ed448PublicKey, _checked_signature
from gold448.errors import InputError
from gold448.keys import sources
from gold448.keys.agreement import AgreementKey
from gold448.keys.values import checked_context

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from gold448.keys.classes import AgreementPair

_LANES = 8
_LARGEST_SHARE = 128  # Items in one C call: few enough to share out evenly and to notice Ctrl-C.


def verify_many(
    items: Iterable[tuple[Ed448PublicKey, ReadableBuffer, sources.Data]],
    *,
    context: ReadableBuffer = b"",
    prehash: bool = False,
    threads: int | None = None,
    return_exceptions: bool = False,
) -> list[Exception | None]:
    """Do `key.verify(signature, data)` for each `(key, signature, data)`.

    Raises the error of the first item that fails. With `return_exceptions`, the list holds each
    item's error instead, or None where the signature is valid. `threads` is by default the number
    of processors.
    """
    label = checked_context(context)

    def begin(item: Any) -> Any:
        key, signature, data = item
        if not isinstance(key, Ed448PublicKey):
            raise TypeError(f"the key must be gold448's Ed448PublicKey, not {_kind(key)}")
        if type(data) is not bytes and isinstance(data, bytearray | memoryview):
            with memoryview(data) as view:
                data = view.tobytes() if view.nbytes <= sources.CHUNK_SIZE else data
        if key._backend is native.NATIVE and type(data) is bytes:
            return key._verifier, _checked_signature(signature), data
        return key.verify(signature, data, context=label, prehash=prehash)

    def finish(claims: Sequence[Any]) -> list[Exception | None]:
        verdicts, valid = native.verify_batch(claims, label, bool(prehash)), Verdict.VALID
        return [None if each is valid else InvalidSignature(each.value) for each in verdicts]

    return _run(items, begin, finish, threads, return_exceptions)


@overload
def exchange_many(
    items: Iterable[AgreementPair],
    *,
    threads: int | None = None,
    return_exceptions: Literal[False] = False,
) -> list[bytes]: ...
@overload
def exchange_many(
    items: Iterable[AgreementPair],
    *,
    threads: int | None = None,
    return_exceptions: bool,
) -> list[bytes | Exception]: ...
def exchange_many(
    items: Iterable[AgreementPair],
    *,
    threads: int | None = None,
    return_exceptions: bool = False,
) -> list[Any]:
    """Return `key.exchange(peer)` for each `(key, peer)`. The pairs may be of different curves.

    Raises the error of the first item that fails. With `return_exceptions`, the list holds each
    such error in place of a secret. `threads` is by default the number of processors.
    """

    def begin(item: Any) -> Any:
        key, peer = item
        bound = getattr(key, "_bound", None)
        if type(bound) is native.NativeExchanger:
            return bound, key._peer_bytes(peer)
        if not isinstance(key, AgreementKey):
            classes = either(f"{each}PrivateKey" for each in serving(Purpose.AGREEMENT))
            raise TypeError(f"the key must be gold448's {classes}, not {_kind(key)}")
        return key.exchange(peer)

    return _run(items, begin, native.exchange_batch, threads, return_exceptions)


def _run(
    items: Iterable[Any],
    begin: Callable[[Any], Any],
    finish: Callable[[Sequence[Any]], Sequence[Any]],
    threads: int | None,
    return_exceptions: bool,
) -> list[Any]:
    """`begin` gives an item's result, or a tuple of arguments for `finish` to take in a batch.

    So devices and files are used only by the calling thread, in the order of the items.
    """
    threads = _checked_threads(threads)
    results = []
    for item in items:
        try:
            results.append(begin(item))
        except Exception as error:
            results.append(error)
            if not return_exceptions:
                break
    places = [place for place, result in enumerate(results) if type(result) is tuple]
    finished = _spread(finish, [results[place] for place in places], threads)
    for place, result in zip(places, finished, strict=True):
        results[place] = result
    if not return_exceptions:
        for place, result in enumerate(results):
            if isinstance(result, Exception):
                result.add_note(f"in item {place}")
                raise result
    return results


def _spread(
    work: Callable[[Sequence[Any]], Sequence[Any]], jobs: list[Any], threads: int
) -> list[Any]:
    size = min(_LARGEST_SHARE, _LANES * (-(-len(jobs) // (threads * _LANES)) or 1))
    shares = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    if threads == 1 or len(shares) < 2:
        return [result for share in shares for result in work(share)]
    from concurrent.futures import ThreadPoolExecutor  # Slow to import.

    pool = ThreadPoolExecutor(threads, thread_name_prefix="gold448")
    try:
        return [result for results in pool.map(work, shares) for result in results]
    finally:
        pool.shutdown(cancel_futures=True)


def _checked_threads(threads: int | None) -> int:
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if not isinstance(threads, int) or threads < 1:
        raise InputError(f"threads must be a whole number from 1 up, or None, not {threads!r}")
    return threads


def _kind(value: object) -> str:
    return f"{type(value).__module__}.{type(value).__name__}"
