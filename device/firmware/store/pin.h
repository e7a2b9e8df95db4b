/* Setting, changing and removing the PIN, each of which rewrites every key. */
#ifndef GOLD448_PIN_H
#define GOLD448_PIN_H

#include "call.h"

/* Leaves the store unlocked. With `hardened`, public keys are derived in that mode. */
gold448_Error pin_set(const server_setup *setup, const gold448_SetPin *request, bool hardened);
gold448_Error pin_remove(const server_setup *setup);

#endif
