#include "prepared.h"

#include "../core/ed448/equation.h"
#include "roots.h"

_Static_assert(sizeof(point) <= sizeof((gold448_prepared_key *)0)->point, "a point must fit");
_Static_assert(SMALL_ORDER == 0, "a wiped key must be refused: its point satisfies any equation");

static void begin_key(gold448_prepared_key *key, decoder *d, const uint8_t public_key[57])
{
    __builtin_memcpy(key->encoded, public_key, sizeof key->encoded);
    gold448_edwards_decode_begin(d, key->encoded);
}

static void end_key(gold448_prepared_key *key, decoder *d)
{
    point a = {0};
    key->outcome = gold448_edwards_decode_end_vartime(&a, d, key->encoded);
    __builtin_memcpy(key->point, &a, sizeof a);
}

/* The claim's status, once the root that decodes R is taken. The errors come in the order of
 * core/ed448/verify.c. */
static int judge(const gold448_claim *claim, decoder *r)
{
    const domain dom = {claim->prehashed != 0, claim->ctx, claim->ctx_len};
    const gold448_prepared_key *key = claim->key;
    equation e;
    scalar k;
    if (claim->ctx_len > GOLD448_ED448_CONTEXT_MAX)
        return GOLD448_ERR_CONTEXT_LENGTH;
    int status = key_status((decoding)key->outcome);
    if (status == GOLD448_OK)
        status = r_status(gold448_edwards_decode_end_vartime(&e.terms[TERM_R].base, r, claim->sig));
    if (status != GOLD448_OK)
        return status;
    __builtin_memcpy(&e.terms[TERM_A].base, key->point, sizeof(point));
    gold448_ed448_challenge(&k, claim->sig, key->encoded, &dom, claim->msg, claim->msg_len);
    status = gold448_equation_set_factors(&e, claim->sig, &k);
    if (status != GOLD448_OK)
        return status;
    return gold448_equation_holds_vartime(&e) ? GOLD448_OK : GOLD448_ERR_MISMATCH;
}

void gold448_prepared_key_init(gold448_prepared_key *key, const uint8_t public_key[57])
{
    decoder a;
    begin_key(key, &a, public_key);
    gold448_take_roots(&a, 1);
    end_key(key, &a);
}

int gold448_prepared_first_verify(gold448_prepared_key *key, const uint8_t public_key[57],
                                  const gold448_claim *claim)
{
    decoder decoders[2];
    begin_key(key, &decoders[TERM_A], public_key);
    gold448_edwards_decode_begin(&decoders[TERM_R], claim->sig);
    gold448_take_roots(decoders, 2);
    end_key(key, &decoders[TERM_A]);
    return judge(claim, &decoders[TERM_R]);
}

int gold448_prepared_verify(const gold448_claim *claim)
{
    int status;
    gold448_verify_many(&status, claim, 1);
    return status;
}

/* Only the roots are shared. Each signature keeps its own equation, and so its own verdict. */
void gold448_verify_many(int *statuses, const gold448_claim *claims, size_t count)
{
    decoder decoders[MOST_ROOTS];
    for (size_t first = 0; first < count; first += MOST_ROOTS) {
        const unsigned size = count - first < MOST_ROOTS ? (unsigned)(count - first) : MOST_ROOTS;
        for (unsigned i = 0; i < size; i++)
            gold448_edwards_decode_begin(&decoders[i], claims[first + i].sig);
        gold448_take_roots(decoders, size);
        for (unsigned i = 0; i < size; i++)
            statuses[first + i] = judge(&claims[first + i], &decoders[i]);
    }
}

const char *gold448_kernel_name(void)
{
    return KERNEL_NAME;
}

#ifndef KERNEL_HAS_BATCHES

void gold448_take_roots(decoder *decoders, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        gold448_fe_inverse_sqrt(&decoders[i].x, &decoders[i].radicand);
}

void gold448_x448_many(int *statuses, uint8_t *shared, const uint8_t *secrets, const uint8_t *peers,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        statuses[i] = gold448_x448(shared + 56 * i, secrets + 56 * i, peers + 56 * i);
}

#endif
