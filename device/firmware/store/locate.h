/* Finds the sector that holds the store. */
#ifndef GOLD448_LOCATE_H
#define GOLD448_LOCATE_H

#include "call.h"

typedef struct {
    gold448_Error error; /* STORE_NEWER or STORE_FOREIGN */
    uint32_t version;    /* 0 with an error, or if nothing was ever stored */
    unsigned sector;
    uint32_t generation;
} location;

location locate(void);

#endif
