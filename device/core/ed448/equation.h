/* The steps of verification, for callers that decode a key once or check many signatures. */
#ifndef GOLD448_EQUATION_H
#define GOLD448_EQUATION_H

#include "../edwards/edwards.h"
#include "ed448.h"

enum { TERM_R, TERM_A };

GOLD448_INLINE int key_status(decoding outcome)
{
    if (outcome == DECODED)
        return GOLD448_OK;
    return outcome == SMALL_ORDER ? GOLD448_ERR_KEY_SMALL_ORDER : GOLD448_ERR_KEY_ENCODING;
}

GOLD448_INLINE int r_status(decoding outcome)
{
    if (outcome == DECODED)
        return GOLD448_OK;
    return outcome == SMALL_ORDER ? GOLD448_ERR_R_SMALL_ORDER : GOLD448_ERR_R_ENCODING;
}

void gold448_ed448_challenge(scalar *k, const uint8_t sig[114], const uint8_t public_key[57],
                             const domain *dom, const uint8_t *msg, size_t msg_len);

/* Checks the range of S, and sets the three factors. */
GOLD448_MUST_CHECK
int gold448_equation_set_factors(equation *e, const uint8_t sig[114], const scalar *k);

#endif
