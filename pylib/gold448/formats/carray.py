"""Writes a public key as a C array, under a name that compiles and that is read back."""

from __future__ import annotations

import re

from gold448.errors import InputError
from gold448.formats.rawkey import PublicValue, RawKey, quoted
from gold448.formats.reading import find_key

_BYTES_IN_A_ROW = 12
_HINT = "choose another, such as release_public_key"
# C23's keywords, and then what C reserves for <stdint.h>, which the file includes.
_TAKEN = re.compile(
    r"""alignas|alignof|asm|auto|bool|break|case|char|const|constexpr|continue|default|do|double
    |else|enum|extern|false|float|for|goto|if|inline|int|long|nullptr|register|restrict|return
    |short|signed|sizeof|static|static_assert|struct|switch|thread_local|true|typedef|typeof
    |typeof_unqual|union|unsigned|void|volatile|while|_[A-Z][a-z]\w*
    |u?int\w*_t|U?INT\w*_(MIN|MAX|WIDTH|C)|(PTRDIFF|SIG_ATOMIC|SIZE|WCHAR|WINT)_(MIN|MAX|WIDTH)""",
    re.VERBOSE,
)


def write(key: RawKey, name: str | None, public_value: PublicValue) -> bytes:
    if name is None:
        name = f"{key.algorithm.id}_public_key"
    if not (name.isascii() and name.isidentifier()):
        raise InputError(
            f"the name {quoted(name)} is not a C identifier",
            "use letters, digits and _, and start with a letter",
        )
    if _TAKEN.fullmatch(name):
        raise InputError(f"the name {quoted(name)} is reserved in C", _HINT)
    size = len(key.value)
    rows = (key.value[at : at + _BYTES_IN_A_ROW] for at in range(0, size, _BYTES_IN_A_ROW))
    body = "".join("    " + " ".join(f"0x{byte:02x}," for byte in row) + "\n" for row in rows)
    source = (
        f"#include <stdint.h>\n\nstatic const uint8_t {name}[{size}] = {{\n{body}}};\n".encode()
    )
    try:  # The reader heeds the name, so it alone can say which names will do.
        find_key(source, public_value=public_value, private=False, algorithm=key.algorithm)
    except InputError as error:
        raise InputError(
            f"an array named {quoted(name)} could not be read back: {error}", _HINT
        ) from None
    return source
