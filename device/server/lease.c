#include "lease.h"

/* Below the default rate, a long frame could outlast the lease. */
bool gold448_server_lease_offers_baud(const gold448_server_port *port, uint32_t baud)
{
    return baud >= GOLD448_SERVER_BAUD && port->supports_baud && port->supports_baud(baud);
}

void gold448_server_lease_set_baud(lease *self, const gold448_server_port *port, uint32_t baud)
{
    if (gold448_server_lease_offers_baud(port, baud)) {
        port->set_baud(baud);
        self->baud_raised = baud != GOLD448_SERVER_BAUD;
    }
}

void gold448_server_lease_restore_baud(lease *self, const gold448_server_port *port)
{
    if (self->baud_raised)
        port->set_baud(GOLD448_SERVER_BAUD);
    self->baud_raised = false;
}

gold448_Error gold448_server_lease_set_clock(lease *self, const gold448_server_port *port,
                                             uint32_t hz)
{
    if (self->baud_raised)
        return gold448_ERROR_STATE; /* The new clock might not give this rate. */
    if (!port->set_clock)
        return gold448_ERROR_UNSUPPORTED;
    const uint32_t before = port->clock_hz();
    const bool reached = port->set_clock(hz);
    if (self->default_hz == 0 && port->clock_hz() != before) /* a failed switch can change it too */
        self->default_hz = before;
    return reached ? NO_ERROR : gold448_ERROR_UNSUPPORTED;
}

void gold448_server_lease_restore_clock(lease *self, const gold448_server_port *port)
{
    if (self->default_hz != 0 && self->default_hz != port->clock_hz())
        (void)port->set_clock(self->default_hz); /* If it fails, Info reports the actual clock. */
    self->default_hz = 0;
}
