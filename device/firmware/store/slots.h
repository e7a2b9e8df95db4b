/* The requests about stored keys and their PIN.
 * Secrets that these leave on the stack go with board_scrub, after each request. */
#ifndef GOLD448_SLOTS_H
#define GOLD448_SLOTS_H

#include "call.h"

extern const server_store slots_store;

#endif
