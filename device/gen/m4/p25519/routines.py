"""The contract of each field routine, and of the ladder.

An element is eight words, and a product takes any two. There is no room for a carry, so every
routine reduces: see top.py.
"""

from __future__ import annotations

from dataclasses import replace

from gold448.algorithms import P25519

from ...contracts import Contract, mask
from ...expressions import choice, two_to, variables
from ..calls import CACHE_ENTRY, Kernel, Placement

PREFIX = "gold448_m4_p25519_"
A24 = 121665
WORDS = 8
ELEMENT = 4 * WORDS  # in bytes

_ANY = two_to(256)
_REDUCED = two_to(255) + two_to(243)

r, a, b, d, s = variables("r a b d s")

MUL = Contract("mul", P25519, ("r", "a", "b"), (), {"r": a * b}, (r < _REDUCED,))
SQR = Contract("sqr", P25519, ("r", "a"), (), {"r": a * a}, (r < _REDUCED,))
SQR_CHOICE = replace(
    MUL, name="sqr_choice", gives={"r": choice(mask, b * b, a * a)}, last_argument="mask"
)

# A minuend must be reduced, and a difference is not.
PAIR = Contract(
    "pair",
    P25519,
    pointers=("s", "d", "a", "b"),
    needs=(a < _REDUCED,),
    gives={"s": a + b, "d": a - b},
    reduces=(s < _REDUCED, d < _ANY),
)
DOUBLING_FACTORS = Contract(
    "doubling_factors",
    P25519,
    pointers=("a b",),
    needs=PAIR.needs,
    gives={"a": a + A24 * (a - b), "b": a - b},
    reduces=(a < _REDUCED, b < _ANY),
)
ADD_SCALED = Contract("add_scaled", P25519, ("a", "b"), (), {"a": a + A24 * b}, (a < _REDUCED,))

_COMMON = MUL, SQR, SQR_CHOICE, PAIR
FAST = Kernel(PREFIX, (*_COMMON, DOUBLING_FACTORS), WORDS, scalar_bits=255)
COMPACT = FAST._replace(routines=(*_COMMON, ADD_SCALED))
# The loop and its routines just exceed a small cache. Most other offsets cost a G431 3 to 7%.
SMALL_CACHE = COMPACT._replace(
    alignment=CACHE_ENTRY, placements=[Placement("gold448_x25519_ladder", "loop", 2)]
)

u, x, z = variables("u x z")
LADDER = Contract(
    "gold448_x25519_ladder",
    P25519,
    pointers=("x", "z", "u"),
    needs=(u < two_to(255),),
    reduces=(x < _ANY, z < _ANY),
    last_argument="&k",
)
