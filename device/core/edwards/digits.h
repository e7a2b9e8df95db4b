/* Signed sliding-window digits of the four half-size factors of an equation. Public data only. */
#ifndef GOLD448_DIGITS_H
#define GOLD448_DIGITS_H

#include "tables.h"

#define HALF_BITS 224
#define WINDOW 5 /* for the two variable points; the base point's is in tables.h */
#define MULTIPLES (1 << (WINDOW - 2))
#define MOST_DIGITS (HALF_BITS / (BASE_WINDOW < WINDOW ? BASE_WINDOW : WINDOW) + 1)

/* The non-zero digits of the two terms' factors, and of the low and the high half of the base
 * point's. Each is odd, and those of one factor lie a window apart. */
typedef struct {
    uint8_t due[HALF_BITS + 1]; /* bit i is set if factor i has a digit at this position */
    uint8_t count[4];
    int8_t digit[4][MOST_DIGITS]; /* lowest first */
} digits;

void gold448_digits_vartime(digits *factors, const equation *e);

/* Takes the highest digit that factor i has left. */
GOLD448_INLINE int digits_pop(digits *factors, unsigned i)
{
    return factors->digit[i][--factors->count[i]];
}

#endif
