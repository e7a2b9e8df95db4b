"""What the key classes share: checks, loading, message sources and batches."""

from gold448.keys.anykey import find_digest_signer, find_signer
from gold448.keys.sources import Watched, can_rewind
from gold448.keys.values import checked_context, checked_label

__all__ = [
    "Watched",
    "can_rewind",
    "checked_context",
    "checked_label",
    "find_digest_signer",
    "find_signer",
]
