/* The diagnostics of one field, written once. A source file includes its prime's field.h first. */
#ifndef GOLD448_ROUTINES_H
#define GOLD448_ROUTINES_H

#include <string.h>

#include "board.h"
#include "diagnose.h"
#include "edwards/scalar.h"

#define ELEMENT (FE_LIMBS * sizeof(fe_limb))
#define ENCODED ((FE_BITS + 7) / 8)
#define HASH 114

_Static_assert(ELEMENT <= pb_membersize(gold448_Diagnose_b_t, bytes) &&
                   ELEMENT <= pb_membersize(gold448_Reply_result_t, bytes),
               "raise max_size of Diagnose.b and Reply.result in gold448.options");

static const gold448_Representation representation = {
    .limbs = FE_LIMBS,
    .limb_bytes = sizeof(fe_limb),
    .radix_bits = FE_RADIX_BITS,
    .unit_bits = FE_UNIT_BITS,
    .max_magnitude = FE_MAX_MAGNITUDE,
    .max_subtrahend = FE_MAX_SUBTRAHEND,
    .sub_growth = FE_SUB_GROWTH,
};

typedef union {
    fe element;
    scalar number;
    uint8_t bytes[HASH];
} value;

/* Each routine takes its operands from v[0], v[1] and v[2]. */
static void multiply(value *r, const value *v)
{
    FE_NAME(mul)(&r->element, &v[0].element, &v[1].element);
}

static void square(value *r, const value *v)
{
    FE_NAME(sqr)(&r->element, &v[0].element);
}

static void invert(value *r, const value *v)
{
    FE_NAME(invert)(&r->element, &v[0].element);
}

static void add(value *r, const value *v)
{
    FE_NAME(add)(&r->element, &v[0].element, &v[1].element);
}

static void subtract(value *r, const value *v)
{
    FE_NAME(sub)(&r->element, &v[0].element, &v[1].element);
}

static void encode(value *r, const value *v)
{
    FE_NAME(to_bytes)(r->bytes, &v[0].element);
}

typedef struct {
    gold448_Routine name;
    void (*run)(value *r, const value *v);
    uint8_t result, a, b, c; /* the sizes in bytes of the result and the operands */
} routine;

static gold448_Error run(const routine *chosen, const gold448_Diagnose *request, bool count,
                         gold448_Reply *reply)
{
    if (request->a.size != chosen->a || request->b.size != chosen->b ||
        request->c.size != chosen->c)
        return gold448_ERROR_LENGTH;

    value result, operands[3];
    memcpy(&operands[0], request->a.bytes, chosen->a);
    memcpy(&operands[1], request->b.bytes, chosen->b);
    memcpy(&operands[2], request->c.bytes, chosen->c);
    reply->has_cycles = count;
    if (BOARD_HAS_CYCLES && count)
        board_cycles_start();
    chosen->run(&result, operands);
    if (BOARD_HAS_CYCLES && count)
        reply->cycles = board_cycles_stop();

    reply->which_body = gold448_Reply_result_tag;
    reply->body.result.size = chosen->result;
    memcpy(reply->body.result.bytes, &result, chosen->result);
    return NO_ERROR;
}

/* `routines` ends with the one that describes the field, which has nothing to run. */
static gold448_Error answer(const routine *routines, const gold448_Diagnose *request, bool count,
                            gold448_Reply *reply)
{
    for (; routines->run; routines++)
        if (routines->name == request->routine)
            return run(routines, request, count, reply);
    if (routines->name != request->routine)
        return gold448_ERROR_UNSUPPORTED;
    reply->which_body = gold448_Reply_representation_tag;
    reply->body.representation = representation;
    return NO_ERROR;
}

#endif
