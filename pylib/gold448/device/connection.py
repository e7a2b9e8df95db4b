"""Opens a device, for use as a key's `backend`."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, overload

from gold448.algorithms import Algorithm, named
from gold448.device.conversation import DeviceInfo
from gold448.device.slots import Placement, Slots
from gold448.ed448 import Ed448PrivateKey
from gold448.formats import RawKey
from gold448.keys.classes import algorithm_of
from gold448.x448 import X448PrivateKey
from gold448.x25519 import X25519PrivateKey

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric import ed448, x448, x25519

    from gold448.backends.base import Exchanger, Signer, Verifier
    from gold448.keyinfo import KeyInfo

# `Any` stands for X25519PrivateKey. Naming it would fail the type checks of programs that take
# whatever is not an Ed448 key for X448, which is right for every store that they have written.
_StoredKey: TypeAlias = Ed448PrivateKey | X448PrivateKey | Any


class Device:
    """An open connection, made by `connect`. Close it, or use it in a `with` statement."""

    def __init__(self, slots: Slots) -> None:
        self._slots, self._device, self._backend = slots, slots.device, slots.backend

    @property
    def name(self) -> str:
        return self._device.name

    @property
    def info(self) -> DeviceInfo:
        """What the device says of itself: protocol, board, build, chunk size, capabilities."""
        return self._device.info

    def keys(self) -> list[KeyInfo]:
        """Describe the stored keys, in the order of their slots.

        Raises:
            StoreError: The store is damaged, is in a newer format, or holds other data; or an
                FPGA core that an X448 key needs does not work.
        """
        return self._slots.keys()

    def key(self, slot: int) -> _StoredKey:
        """Return a stored key, which works like any other but refuses export.

        With `cross_check`, the host verifies its signatures. Its shared secrets cannot be checked.

        Raises:
            InputError: The slot is empty, or there is no such slot.
        """
        return self._slots.private_key(self._slots.occupant(slot))

    @overload
    def generate_key(
        self,
        slot: int,
        algorithm: Literal["Ed448", "ed448"] = "Ed448",
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> Ed448PrivateKey: ...
    @overload
    def generate_key(
        self,
        slot: int,
        algorithm: Literal["X448", "x448"],
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> X448PrivateKey: ...
    @overload
    def generate_key(
        self,
        slot: int,
        algorithm: Literal["X25519", "x25519"],
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> X25519PrivateKey: ...
    @overload
    def generate_key(
        self,
        slot: int,
        algorithm: str,
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> _StoredKey: ...
    def generate_key(
        self,
        slot: int,
        algorithm: str = "Ed448",
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> _StoredKey:
        """Make an "Ed448", "X448" or "X25519" key on the device. No copy exists elsewhere.

        With `require_touch`, each signature or shared secret takes a press of the board's button.

        Raises:
            InputError: The slot is taken and `replace` is false, or a sim would forget the key.
            DeviceError: The board has no random number generator.
        """
        place = Placement(slot, label, replace, require_touch)
        return self._slots.private_key(self._slots.generate(place, named(algorithm)))

    @overload
    def import_key(
        self,
        slot: int,
        key: ed448.Ed448PrivateKey,
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> Ed448PrivateKey: ...
    @overload
    def import_key(
        self,
        slot: int,
        key: x448.X448PrivateKey,
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> X448PrivateKey: ...
    @overload
    def import_key(
        self,
        slot: int,
        key: x25519.X25519PrivateKey,
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> X25519PrivateKey: ...
    def import_key(
        self,
        slot: int,
        key: ed448.Ed448PrivateKey | x448.X448PrivateKey | x25519.X25519PrivateKey,
        *,
        label: str = "",
        replace: bool = False,
        require_touch: bool = False,
    ) -> _StoredKey:
        """Store a private key, ours or `cryptography`'s. It crosses the link unencrypted.

        Raises:
            InputError: The slot is taken and `replace` is false, or a sim would forget the key.
        """
        raw = RawKey(algorithm_of(key), key.private_bytes_raw(), private=True)
        place = Placement(slot, label, replace, require_touch)
        return self._slots.private_key(self._slots.import_key(place, raw))

    def delete_key(self, slot: int) -> None:
        """Remove a key's bytes from flash. Raises InputError if the slot is empty."""
        self._slots.delete(slot)

    def erase_keys(self) -> None:
        """Destroy every stored key and the PIN, or whatever else is in the store's place."""
        self._slots.erase()

    def set_pin(self, pin: str | bytes) -> None:
        """Set a PIN, or change the one that `connect` was given. The connection goes on working.

        Raises:
            InputError: The new PIN has fewer than four characters.
            PinError: The device has a PIN, and `connect` was not given it.
        """
        self._slots.set_pin(pin)

    def remove_pin(self) -> None:
        """Remove the PIN that `connect` was given, which leaves the keys unencrypted in flash."""
        self._slots.remove_pin()

    def pin_tries_left(self) -> int | None:
        """Tell how many wrong PINs in a row would lock the device out; None without a PIN."""
        return self._slots.tries_left()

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

    def exchanger(self, algorithm: Algorithm, secret: bytes) -> Exchanger:
        return self._backend.exchanger(algorithm, secret)


def connect(
    spec: str, *, cross_check: bool = True, hardened: bool = False, pin: str | bytes | None = None
) -> Device:
    """Open `"sim"`, a serial port, a USB serial number or a pyserial URL.

    A port may be followed by a rate and by the states of DTR and RTS: `/dev/ttyUSB0@921600,dtr=0`.
    If the logger `gold448.link` is enabled for DEBUG by now, it gets each frame, without secrets.

    The link is not encrypted, and a private key that is not stored on the device travels over it.
    With `cross_check`, the host computes each result too, and withholds any that differs.
    With `hardened`, the device guards each use of a private key against side channels and faults,
    and a key that is stored through this connection requires that for good. That mode refuses
    X25519.

    `pin` is tried at once, and again whenever the device has locked itself. Once it has cost a try,
    or the device has another PIN, it is never sent again.

    Raises:
        DeviceError: The device cannot be reached, or does not offer the hardened mode.
        InputError: A `pin` is given, and the device has none.
        PinError: The PIN is wrong.
        StoreError: No try is left.
        ValueError: `spec` is malformed.
    """
    source = None if pin is None else lambda _tries_left: pin
    slots = Slots.open(spec, cross_check=cross_check, hardened=hardened, pin=source)
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(slots.close)
        if source:
            slots.check_has_pin()
            slots.unlock()
        on_failure.pop_all()
    return Device(slots)
