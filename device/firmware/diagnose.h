/* Runs the library's inner routines on the host's operands, for benchmarks and kernel tests. */
#ifndef GOLD448_DIAGNOSE_H
#define GOLD448_DIAGNOSE_H

#include <stdbool.h>

#include "gold448.pb.h"

/* Sets the body of `reply`, which starts as zeros, and with `count` the routine's cycles. */
void diagnose(const gold448_Diagnose *request, bool count, gold448_Reply *reply);

#endif
