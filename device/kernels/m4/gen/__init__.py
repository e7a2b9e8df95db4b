"""Generates the Cortex-M4 assembly.

block      straight-line code over named values, each with an upper bound
backend    pairs loads with stores, allocates registers and picks encodings
multiply   multiplication, squaring and their reduction
linear     sums and differences
compact    looped versions of some of those, for -DGOLD448_COMPACT
field      the field routines, their contracts and their C entry points
formula    sequences of calls to those routines, with the bounds checked
curve      the ladder, the point operations and the table scan
keccak     the Keccak-f[1600] permutation
"""
