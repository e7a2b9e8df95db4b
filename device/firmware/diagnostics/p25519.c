#include "p25519/field.h"

#include "routines.h"

static const routine routines[] = {
    {gold448_ROUTINE_P25519_FIELD_MUL, multiply, ELEMENT, ELEMENT, ELEMENT, 0},
    {gold448_ROUTINE_P25519_FIELD_SQR, square, ELEMENT, ELEMENT, 0, 0},
    {gold448_ROUTINE_P25519_FIELD_INVERT, invert, ELEMENT, ELEMENT, 0, 0},
    {gold448_ROUTINE_P25519_FIELD_ADD, add, ELEMENT, ELEMENT, ELEMENT, 0},
    {gold448_ROUTINE_P25519_FIELD_SUB, subtract, ELEMENT, ELEMENT, ELEMENT, 0},
    {gold448_ROUTINE_P25519_FIELD_ENCODE, encode, ENCODED, ELEMENT, 0, 0},
    {.name = gold448_ROUTINE_P25519_DESCRIBE},
};

gold448_Error diagnose_p25519(const gold448_Diagnose *request, bool count, gold448_Reply *reply)
{
    return answer(routines, request, count, reply);
}
