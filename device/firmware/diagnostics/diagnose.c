#include "diagnose.h"

gold448_Error diagnose(const gold448_Diagnose *request, bool count, gold448_Reply *reply)
{
    const gold448_Error error = diagnose_p448(request, count, reply);
    return error == gold448_ERROR_UNSUPPORTED ? diagnose_p25519(request, count, reply) : error;
}
