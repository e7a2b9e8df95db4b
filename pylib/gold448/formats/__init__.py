"""Key files to raw keys and back. A file's format is told from its content.

Nothing here computes on a curve. Where a format needs a private key's public half, the caller's
`public_value` gives it; `gold448.keys.encoding` passes the host's.
"""

from gold448.formats.digest import read_digest
from gold448.formats.files import is_sim_store
from gold448.formats.rawkey import Found, NoIdError, RawKey, quoted
from gold448.formats.reading import MAX_FILE_SIZE, find_key, read_signature
from gold448.formats.writing import (
    BARE_FORMATS,
    BINARY_FORMATS,
    ENCRYPTABLE_FORMATS,
    FORMATS,
    fingerprint,
    write_bare,
    write_key,
)

__all__ = [
    "BARE_FORMATS",
    "BINARY_FORMATS",
    "ENCRYPTABLE_FORMATS",
    "FORMATS",
    "MAX_FILE_SIZE",
    "Found",
    "NoIdError",
    "RawKey",
    "find_key",
    "fingerprint",
    "is_sim_store",
    "quoted",
    "read_digest",
    "read_signature",
    "write_bare",
    "write_key",
]
