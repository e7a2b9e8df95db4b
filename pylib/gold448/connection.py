"""Opens a device, for use as a key's `backend`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from gold448.backends.crosscheck import CrossCheckBackend

if TYPE_CHECKING:
    from gold448.backends.base import Backend, Exchanger, Signer, Verifier
    from gold448.backends.device import DeviceBackend, DeviceInfo


class Device:
    """An open connection, made by `connect`. Close it, or use it in a `with` statement."""

    def __init__(self, device: DeviceBackend, *, cross_check: bool) -> None:
        self._device = device
        self._backend: Backend = CrossCheckBackend(device) if cross_check else device

    @property
    def name(self) -> str:
        return self._device.name

    @property
    def info(self) -> DeviceInfo:
        """What the device says of itself: protocol, board, build, chunk size, capabilities."""
        return self._device.info

    def close(self) -> None:
        self._device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Device {self.name}>"

    # The Backend protocol, which the key classes call.

    def signer(self, seed: bytes) -> Signer:
        return self._backend.signer(seed)

    def verifier(self, public: bytes) -> Verifier:
        return self._backend.verifier(public)

    def exchanger(self, secret: bytes) -> Exchanger:
        return self._backend.exchanger(secret)


def connect(spec: str, *, cross_check: bool = True) -> Device:
    """Open `"sim"`, a serial port, a USB serial number or a pyserial URL.

    The link is not encrypted, and private keys used on the device travel over it. With
    `cross_check`, the host computes each result too, and withholds any that differs.

    Raises:
        DeviceError: The device cannot be reached.
        ValueError: `spec` is malformed.
    """
    from gold448.backends.device import DeviceBackend  # Brings in pyserial and protobuf.

    return Device(DeviceBackend.open(spec), cross_check=cross_check)
