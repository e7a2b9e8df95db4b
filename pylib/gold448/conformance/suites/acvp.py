"""Known answers from NIST's ACVP files, which the user supplies."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from gold448.algorithms import (
    ALGORITHMS,
    CONTEXT_MAX,
    DIGEST_SIZE,
    Algorithm,
    Purpose,
    either,
    serving,
)
from gold448.backends import on_host
from gold448.conformance.cases import Case, KnownAnswer, Skip, Subject
from gold448.conformance.operations import INVALID, VALID, exchange, public_key, sign, verify
from gold448.errors import InputError
from gold448.formats import text
from gold448.formats.files import read_capped

_MAX_FILE_SIZE = 32 << 20
_PURPOSES = {"EDDSA": Purpose.SIGNING, "XECDH": Purpose.AGREEMENT}
_FILE_NAME = "internalProjection.json"
_HINT = f"give an ACVP {_FILE_NAME}, which has both questions and answers, or a folder with some"
_KINDS = {str: "a string", list: "an array", bool: "true or false"}

_T = TypeVar("_T")


def cases(subject: Subject) -> Iterator[Case | Skip]:
    if not subject.vectors:
        yield Skip("all cases", "no ACVP files were given with --vectors")
    for each in subject.vectors:
        if isinstance(each, Skip):
            yield each
        else:
            case = subject.case(each.name, each.operation, each.expected, **each.inputs)
            case.second_opinion = partial(_second_opinion, subject, each)
            yield case


def _second_opinion(subject: Subject, known: KnownAnswer, actual: str) -> tuple[str, str]:
    if subject.device is None:
        return actual, f"if the host passes the rfc suite, suspect {known.source}"
    host = known.operation.answer(on_host(), known.inputs)
    if host == actual:
        return host, f"the host agrees with the device, so suspect {known.source}"
    if host == known.expected:
        return host, "the host agrees with the file, so suspect the device"
    return host, f"the host agrees with neither, so suspect both the device and {known.source}"


def load(*paths: Path) -> list[KnownAnswer | Skip]:
    """Read files, and every internalProjection.json below each folder."""
    found: list[KnownAnswer | Skip] = []
    uses: Counter[str] = Counter()
    for path in paths:
        files = sorted(path.rglob(_FILE_NAME)) if path.is_dir() else [path]
        read = [case for file in files for case in _read_file(file)]
        if not read:
            raise InputError(f"{path} has no ACVP cases for {either(ALGORITHMS)}", _HINT)
        for case in read:
            # Each vector set counts its tcIds anew, and a name must pick out one case.
            uses[case.name] += 1
            suffix = f" ({uses[case.name]})" * (uses[case.name] > 1)
            found.append(case._replace(name=case.name + suffix))
    return found


def _read_file(file: Path) -> list[KnownAnswer | Skip]:
    data = read_capped(file, _MAX_FILE_SIZE, "an ACVP file", _HINT)
    try:
        return list(_read(json.loads(text.decode(data)), _Node(file, (), {})))
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}, column {error.colno}: {error.msg.lower()}"
    except InputError:
        raise
    except (ValueError, RecursionError):
        problem = "it has too long a number, or is nested too deeply"
    raise InputError(f"{file} is not ACVP JSON: {problem}", _HINT)


class _Node(NamedTuple):
    """A vector set, group or test. It knows its place in the file, and inherits its fields."""

    file: Path
    steps: tuple[str, ...]
    fields: dict[str, Any]

    def __str__(self) -> str:
        return ", ".join([str(self.file), *self.steps])

    def error(self, problem: str) -> InputError:
        return InputError(f"{self}: {problem}", _HINT)

    def child(self, value: Any, id_field: str, position: str | None) -> _Node:
        """Step into `value`, which goes by its id, or failing that by `position`."""
        has_id = isinstance(value, dict) and isinstance(value.get(id_field), int | str)
        step = position and (f"{id_field} {value[id_field]}" if has_id else position)
        node = self._replace(steps=(*self.steps, step) if step else self.steps)
        if not isinstance(value, dict):
            raise node.error("ACVP has a JSON object here")
        return node._replace(fields=self.fields | value)

    def children(self, field: str, id_field: str) -> Iterator[_Node]:
        for number, value in enumerate(self.get(field, list), 1):
            yield self.child(value, id_field, f"item {number} of {field}")

    def get(self, field: str, kind: type[_T], default: _T | None = None) -> _T:
        value = self.fields.get(field)
        value = default if value is None else value
        if value is None:
            raise self.error(f"the ACVP field '{field}' is missing")
        if kind is bool and value in (0, 1):
            value = bool(value)
        if not isinstance(value, kind):  # "false" would count as true.
            raise self.error(f"the ACVP field '{field}' must be {_KINDS[kind]}")
        return value

    def raw(self, field: str, default: str | None = None) -> bytes:
        digits = "".join(self.get(field, str, default).split())
        if stray := re.search("[^0-9A-Fa-f]", digits):
            raise self.error(f"the ACVP field '{field}' is not hex at character {stray.end()}")
        if len(digits) % 2:
            raise self.error(f"the ACVP field '{field}' has an odd number of hex digits")
        return bytes.fromhex(digits)

    def sized(self, field: str, size: int) -> bytes:
        value = self.raw(field)
        if len(value) != size:
            raise self.error(f"the ACVP field '{field}' has {len(value)} bytes instead of {size}")
        return value


def _read(document: Any, root: _Node) -> Iterator[KnownAnswer | Skip]:
    """A server sends an array: its version, and then any number of vector sets."""
    if not isinstance(document, list):
        yield from _read_set(root.child(document, "vsId", None))
        return
    for number, part in enumerate(document, 1):
        if isinstance(part, list):  # Several such arrays, joined.
            yield from _read(part, root._replace(steps=(*root.steps, f"item {number}")))
            continue
        node = root.child(part, "vsId", f"item {number}")
        if "acvVersion" not in part or "testGroups" in str(part):
            yield from _read_set(node)


def _read_set(vector_set: _Node) -> Iterator[KnownAnswer | Skip]:
    family = vector_set.get("algorithm", str)
    kind = f"{family} {vector_set.get('mode', str)}"
    for group in vector_set.children("testGroups", "tgId"):
        algorithm = _algorithm(family, group.get("curve", str))
        if algorithm is None:
            continue
        for test in group.children("tests", "tcId"):
            case = _convert(algorithm, kind, f"{kind} {test.get('tcId', object)}", test)
            yield case if isinstance(case, Skip) else case._replace(source=f"the file ({test})")


def _algorithm(family: str, curve: str) -> Algorithm | None:
    """Match a curve by its number: "ED-448" and "Curve448" both have the 448 of "X448"."""
    # An unknown family is not passed over, so that `_convert` reports it.
    candidates = serving(_PURPOSES[family]) if family in _PURPOSES else ALGORITHMS
    return next((each for each in candidates if re.sub(r"\D", "", each.name) in curve), None)


def _convert(algorithm: Algorithm, kind: str, name: str, test: _Node) -> KnownAnswer | Skip:
    raw, sized, size = test.raw, test.sized, algorithm.key_size
    if kind == "EDDSA keyGen":
        inputs = {"seed": sized("d", size)}
        return KnownAnswer(name, public_key(algorithm), sized("q", size).hex(), inputs)
    if kind == "XECDH keyGen":
        inputs = {"secret": sized("privateKey", size)}
        return KnownAnswer(name, public_key(algorithm), sized("publicKey", size).hex(), inputs)
    if kind == "XECDH SSC":
        if not test.get("testPassed", bool, True):
            return Skip(name, "its shared secret is wrong on purpose")
        inputs = {"secret": sized("privateIut", size), "peer": sized("publicServer", size)}
        return KnownAnswer(name, exchange(algorithm), sized("z", size).hex(), inputs)
    if kind in ("EDDSA keyVer", "XECDH keyVer"):
        return Skip(name, f"the protocol has no request for {kind}")
    if kind not in ("EDDSA sigGen", "EDDSA sigVer"):
        raise test.error(f"{kind!r} is no ACVP algorithm and mode for these curves")
    prehash, inputs = test.get("preHash", bool, False), {"message": raw("message")}
    if prehash:
        inputs = {"digest": hashlib.shake_256(raw("message")).digest(DIGEST_SIZE)}
    is_valid = kind == "EDDSA sigGen" or test.get("testPassed", bool)
    context, signature_size = raw("context", ""), algorithm.output_size
    if not is_valid:  # A wrong length may be what it tests.
        sizes = len(raw("q")), len(raw("signature"))
        if sizes != (size, signature_size) or len(context) > CONTEXT_MAX:
            return Skip(name, "the host refuses values of this length before any device")
    if len(context) > CONTEXT_MAX:
        raise test.error(f"the ACVP field 'context' has more than {CONTEXT_MAX} bytes")
    inputs["context"], signature = context, sized("signature", signature_size)
    if kind == "EDDSA sigGen":
        inputs["seed"] = sized("d", size)
        return KnownAnswer(name, sign(prehash=prehash), signature.hex(), inputs)
    inputs |= {"public": sized("q", size), "signature": signature}
    return KnownAnswer(name, verify(prehash=prehash), VALID if is_valid else INVALID, inputs)
