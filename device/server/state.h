/* All of the server's memory, besides the port's buffer and the table's state. */
#ifndef GOLD448_STATE_H
#define GOLD448_STATE_H

#include "frame.h"
#include "lease.h"
#include "operation.h"

typedef struct {
    frame_reader reader;
    uint16_t ms_since_byte, ms_since_request; /* each stops at the idle timeout */
    server_setup setup;
    lease lease;
    gold448_Request request;

    /* Everything that outlives a request, besides the table's state. */
    struct {
        operation op;
        uint32_t id, checksum; /* of the last request; id 0 if there is none */
        frame_writer reply;
    } session;
} server;

/* Global only so that tests can look for secrets in it. */
extern server gold448_server_state;

#endif
