/* Random bytes from the board's generator. */
#ifndef GOLD448_ENTROPY_H
#define GOLD448_ENTROPY_H

#include "call.h"

/* SHAKE256 of 1,024 health-checked bits and of `extra`, so that either source alone is enough. */
gold448_Error entropy_draw(uint8_t out[SERVER_RANDOM_SIZE], server_span extra);

#endif
