"""What --device names, and so where a command computes. Without it, no device code is loaded."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, cast

import gold448
from gold448.algorithms import Algorithm
from gold448.backends import Backend, on_host
from gold448.errors import InputError
from gold448_cli.terminal import console

if TYPE_CHECKING:
    from gold448.device.spec import Spec


def parse(device: str) -> Spec:
    from gold448.device import spec

    return spec.parse(device)


def files_of(device: str | None) -> list[str]:
    """Return the files that a device's name refers to, which no output may replace."""
    with suppress(InputError):  # Opening the device reports that.
        return [] if device is None else [os.fspath(file) for file in parse(device).files]
    return []


def baud_of(device: str | None) -> int | None:
    return None if device is None else parse(device).baud


def is_outside(device: str | None) -> bool:
    """Whether what is sent to this device leaves the process."""
    with suppress(InputError):
        return device is not None and not parse(device).is_sim
    return True


@contextmanager
def open_backend(device: str | None, cross_check: bool | None, hardened: bool) -> Iterator[Backend]:
    """Open a backend for work that involves no secret."""
    if device is None:
        yield on_host(cross_check=bool(cross_check))
        return
    with gold448.connect(device, cross_check=cross_check is not False, hardened=hardened) as opened:
        yield opened


@contextmanager
def open_backend_for_secret(
    algorithm: Algorithm,
    device: str | None,
    cross_check: bool | None,
    insecure_link: bool,
    hardened: bool,
) -> Iterator[Backend]:
    """Open a backend that will be given a private key, minding the link that it travels over."""
    if hardened:
        algorithm.check_hardened()
    exposed = device is not None and check_link(device, insecure_link)
    with open_backend(device, cross_check, hardened) as backend:
        # A device that lacks the algorithm is never sent the key.
        if exposed and algorithm.capability in cast("gold448.Device", backend).info.capabilities:
            warn_of_link(backend)
        yield backend


def check_link(device: str, insecure_link: bool, secret: str = "the private key") -> bool:
    """Refuse a network unless it is allowed, and tell whether a secret would leave the process."""
    spec = parse(device)
    if spec.is_network and not insecure_link:
        raise InputError(
            f"{secret} would cross the network unencrypted; nothing was sent",
            "tunnel the port to localhost, as with ssh -L, or accept the risk: --insecure-link",
        )
    return not spec.is_sim


def warn_of_link(backend: Backend) -> None:
    console.warn(f"the private key goes to {backend.name} over an unencrypted link")
