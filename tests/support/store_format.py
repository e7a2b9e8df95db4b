"""The key store's formats, from docs/internals/store-format.md, with PyCryptodome's KMAC256.

    Store({0: Key(seed)}, Pin(stretched), log=TRY * 3).flash()    # both sectors
    read(flash, stretched)                                        # and back

Later firmware must go on reading what this writes.
"""

import functools
import struct
import zlib
from dataclasses import dataclass, field

from Crypto.Hash import KMAC256
from Crypto.Util.strxor import strxor
from cryptography.hazmat.primitives.asymmetric import ed448, x448, x25519

SECTOR, HALF, SLOTS = 128 << 10, 64 << 10, 8
BLANK = b"\xff" * SECTOR
ED448, X448, X25519 = 1, 2, 3
GENERATED, HARDENED, TOUCH, SEALED = 1, 2, 4, 8
TRY, PASS = b"TRY?", b"PASS"

# Where the parts of format 2 lie in each half of a sector.
HEADER, PIN = slice(0, 16), slice(16, 100)
RECORDS = [slice(100 + 192 * slot, 292 + 192 * slot) for slot in range(SLOTS)]
LOG = slice(1636, HALF)
MARKS = (LOG.stop - LOG.start) // 4

_SIZES = {ED448: 57, X448: 56, X25519: 32}
_CLASSES = {ED448: ed448.Ed448PrivateKey, X448: x448.X448PrivateKey}
_CLASSES[X25519] = x25519.X25519PrivateKey


def checksummed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def header(version, generation):
    return checksummed(b"G448" + struct.pack("<II", version, generation))


def _kmac(key, data, size, customization):
    return KMAC256.new(key=key, data=data, mac_len=size, custom=customization).digest()


def _padded(key, secret, tag):
    return strxor(secret, _kmac(key, tag, len(secret), b"gold448 pad"))


@functools.cache
def seal(key, clear, secret):
    tag = _kmac(key, clear + secret, 32, b"gold448 tag")
    return clear + _padded(key, secret, tag) + tag


def unseal(key, sealed, clear_size):
    secret = _padded(key, sealed[clear_size:-32], sealed[-32:])
    assert seal(key, sealed[:clear_size], secret) == sealed, "the tag does not match"
    return secret


@dataclass(frozen=True)
class Key:
    secret: bytes  # whose size gives the type
    label: bytes = b"key"
    flags: int = 0  # without SEALED

    @property
    def type(self):
        return {size: kind for kind, size in _SIZES.items()}[len(self.secret)]

    @property
    def private_key(self):
        return _CLASSES[self.type].from_private_bytes(self.secret)

    @functools.cached_property
    def public_key(self):
        return self.private_key.public_key().public_bytes_raw()

    def record(self, slot, store_key=None):
        """In format 2: sealed under the store key, or plain."""
        secret = self.secret.ljust(60, b"\0")
        if not store_key:
            return checksummed(self._start(slot, self.flags) + bytes(60) + secret + bytes(32))
        clear = self._start(slot, self.flags | SEALED) + self.public_key.ljust(60, b"\0")
        return checksummed(seal(store_key, clear, secret))

    def format1_record(self, slot):
        return checksummed(self._start(slot, self.flags) + self.secret.ljust(60, b"\0"))

    def _start(self, slot, flags):
        return struct.pack("<4B32s", slot, self.type, flags, len(self.label), self.label)


@dataclass(frozen=True)
class Pin:
    key: bytes  # the stretched PIN
    salt: bytes = bytes(range(16))
    store_key: bytes = bytes(range(100, 132))

    def cell(self):
        return checksummed(seal(self.key, self.salt, self.store_key))


@dataclass(frozen=True)
class Store:
    keys: dict[int, Key] = field(default_factory=dict)
    pin: Pin | None = None
    log: bytes = b""
    generation: int = 1
    version: int = 2

    @property
    def failures(self):
        return self.log.rpartition(PASS)[2].count(TRY)

    def sector(self):
        start = header(self.version, self.generation)
        if self.version == 1:
            assert not self.pin and not self.log
            empty = [checksummed(bytes([slot]) + b"\xff" * 95) for slot in range(SLOTS)]
            records = dict(enumerate(empty))
            records |= {slot: key.format1_record(slot) for slot, key in self.keys.items()}
            return b"".join([start, *records.values(), bytes(4)]).ljust(SECTOR, b"\xff")
        half = bytearray(start.ljust(LOG.start, b"\xff") + self.log)
        if self.pin:
            half[PIN] = self.pin.cell()
        for slot, key in self.keys.items():
            half[RECORDS[slot]] = key.record(slot, self.pin and self.pin.store_key)
        return 2 * bytes(half).ljust(HALF, b"\xff")

    def flash(self, sector=0):
        """Both sectors, with the store in this one."""
        return BLANK + self.sector() if sector else self.sector() + BLANK


def read(flash, key=None):
    """The store in flash that is at rest and undamaged, or None. A PIN needs its stretched `key`.

    It fails unless writing that store gives the same flash, byte for byte.
    """
    if flash == 2 * BLANK:
        return None
    number = int(flash.startswith(BLANK))
    sector = flash[number * SECTOR :][:SECTOR]
    version, generation = struct.unpack_from("<II", sector, 4)
    pin, log = None, b""
    if version == 1:
        records = [sector[16 + 100 * slot :][:100] for slot in range(SLOTS)]
        secrets = [record[36:96] for record in records]
    else:
        records, log = [sector[place] for place in RECORDS], sector[LOG].rstrip(b"\xff")
        if sector[PIN].strip(b"\xff"):
            pin = Pin(key, sector[PIN][:16], unseal(key, sector[PIN][:-4], 16))
        secrets = [
            unseal(pin.store_key, record[:-4], 96) if pin and record[1] != 0xFF else record[96:156]
            for record in records
        ]
    keys = {
        slot: Key(secret[: _SIZES[record[1]]], record[4:36][: record[3]], record[2] & ~SEALED)
        for slot, (record, secret) in enumerate(zip(records, secrets, strict=True))
        if record[1] != 0xFF
    }
    store = Store(keys, pin, log, generation, version)
    if store.flash(number) != flash:  # not an assert, whose report would compare 256 KB
        raise AssertionError("the flash holds more than its store, or is damaged")
    return store
