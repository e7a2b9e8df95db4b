#include "p448/field.h"

#include "routines.h"

#define SCALAR sizeof(scalar)

static void nothing(value *r, const value *v)
{
    (void)r, (void)v;
}

static void reduce(value *r, const value *v)
{
    gold448_scalar_from_hash(&r->number, v[0].bytes);
}

static void multiply_add(value *r, const value *v)
{
    gold448_scalar_mul_add(&r->number, &v[0].number, &v[1].number, &v[2].number);
}

static const routine routines[] = {
    {gold448_ROUTINE_NOTHING, nothing, 0, 0, 0, 0},
    {gold448_ROUTINE_FIELD_MUL, multiply, ELEMENT, ELEMENT, ELEMENT, 0},
    {gold448_ROUTINE_FIELD_SQR, square, ELEMENT, ELEMENT, 0, 0},
    {gold448_ROUTINE_FIELD_INVERT, invert, ELEMENT, ELEMENT, 0, 0},
    {gold448_ROUTINE_FIELD_ADD, add, ELEMENT, ELEMENT, ELEMENT, 0},
    {gold448_ROUTINE_FIELD_SUB, subtract, ELEMENT, ELEMENT, ELEMENT, 0},
    {gold448_ROUTINE_FIELD_ENCODE, encode, ENCODED, ELEMENT, 0, 0},
    {gold448_ROUTINE_SCALAR_REDUCE, reduce, SCALAR, HASH, 0, 0},
    {gold448_ROUTINE_SCALAR_MUL_ADD, multiply_add, SCALAR, SCALAR, SCALAR, SCALAR},
    {.name = gold448_ROUTINE_DESCRIBE},
};

gold448_Error diagnose_p448(const gold448_Diagnose *request, bool count, gold448_Reply *reply)
{
    return answer(routines, request, count, reply);
}
