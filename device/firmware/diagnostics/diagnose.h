/* Runs the library's inner routines on the host's operands, for benchmarks and kernel tests. */
#ifndef GOLD448_DIAGNOSE_H
#define GOLD448_DIAGNOSE_H

#include "call.h"

gold448_Error diagnose(const gold448_Diagnose *request, bool count, gold448_Reply *reply);

/* Each field's share. A routine of another is UNSUPPORTED. */
gold448_Error diagnose_p448(const gold448_Diagnose *request, bool count, gold448_Reply *reply);
gold448_Error diagnose_p25519(const gold448_Diagnose *request, bool count, gold448_Reply *reply);

#endif
