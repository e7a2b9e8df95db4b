"""The sample key files in ../shared, whose manifests state the right result for each."""

import json
import re

from support import needs

FOLDERS = ("keyfiles", "dialects")
_CAUSES = {
    "truncated": "truncated",
    "empty": "empty",
    "wrong-password": "password does not decrypt",
    "password-required": "no password",
    "key-mismatch": "does not match",
    "wrong-length": "wrong length",
    "invalid-point": "not a point",
    "small-order": "small order",
    "ambiguous": "several keys",
    "not-a-key": "not a key",
}
# What a message must name, where the entry's form or note says more than its cause.
_NAMES = {
    "openpgp.asc": "OpenPGP",
    "dek-info.pem": "DEK-Info",
    "letter-case.jwk": '"kty".*"OKP"',
    "acvp-bad-hex.json": "tcId 12: .* field '[a-z]+' has an odd number",
}


def check_every_entry(name, check):
    """Call `check(folder, entry)` for each, and report all that fail."""
    folder = needs.shared(name)
    entries = json.loads((folder / "manifest.json").read_text())["files"]
    assert entries
    failures = {}
    for entry in entries:
        try:
            check(folder, entry)
        except Exception as failure:
            failures[entry["file"]] = repr(failure)
    assert not failures, f"{len(failures)} of {len(entries)}: {json.dumps(failures, indent=2)}"


def check_refusal(entry, message):
    cause = _NAMES.get(entry["file"]) or _CAUSES.get(entry["cause"], entry["algorithm"])
    assert re.search(cause, message), message
    if entry["cause"] == "unsupported-format":
        assert not re.search("damaged|truncated|algorithm|not an? ", message), message
