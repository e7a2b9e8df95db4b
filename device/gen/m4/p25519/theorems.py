"""The statements about this prime's functions that C calls."""

from __future__ import annotations

from gold448.algorithms import P25519

from ...proof.curves import exact_start
from ...proof.statements import keeps, ladder
from . import routines

PRIME, WORDS = P25519, routines.WORDS

STATEMENTS = {
    "gold448_p25519_mul": keeps(routines.MUL),
    "gold448_p25519_sqr": keeps(routines.SQR),
    # The numbers are those of RFC 7748, section 5.
    "gold448_x25519_ladder": ladder(routines.LADDER, range(3, 254), 121665, exact_start),
}
