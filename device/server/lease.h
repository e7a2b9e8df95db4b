/* Leases of the baud rate and of the processor's clock. Each returns to its default by itself, so
 * that a host that was killed leaves nothing for the next one to undo. */
#ifndef GOLD448_LEASE_H
#define GOLD448_LEASE_H

#include "call.h"

#define BAUD_LEASE_MS 2000u

/* All zeros is the default rate and clock. */
typedef struct {
    bool baud_raised;
    uint32_t default_hz; /* 0 unless the clock was changed */
} lease;

bool gold448_server_lease_offers_baud(const gold448_server_port *port, uint32_t baud);

/* Does nothing if the rate is not offered. */
void gold448_server_lease_set_baud(lease *self, const gold448_server_port *port, uint32_t baud);
void gold448_server_lease_restore_baud(lease *self, const gold448_server_port *port);

gold448_Error gold448_server_lease_set_clock(lease *self, const gold448_server_port *port,
                                             uint32_t hz);
void gold448_server_lease_restore_clock(lease *self, const gold448_server_port *port);

#endif
