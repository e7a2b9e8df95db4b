"""Looks for a secret in text."""

import base64

_WINDOW = 6  # a multiple of 3, so that base64 has no padding


def shows(text, secret):
    """Whether any few bytes of `secret` in a row are in `text`, in any usual encoding."""
    parts = [secret[at : at + _WINDOW] for at in range(len(secret) - _WINDOW + 1)]
    forms = {str(int.from_bytes(secret, order))[:16] for order in ("big", "little")}
    for part in parts + [part[::-1] for part in parts]:
        for digits in part.hex(), part.hex(" "), part.hex(":"), part.hex().encode().hex(" "):
            forms |= {digits, digits.upper()}
        forms |= {base64.b64encode(part).decode(), base64.urlsafe_b64encode(part).decode()}
        forms |= {part.decode("latin-1"), repr(part)[2:-1], str(list(part))[1:-1]}
        # Protobuf's own text format.
        forms.add("".join(chr(b) if 32 <= b < 127 else f"\\{b:03o}" for b in part))
    return any(form in text for form in forms)
