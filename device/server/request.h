/* Decodes a Request. */
#ifndef GOLD448_REQUEST_H
#define GOLD448_REQUEST_H

#include "gold448.pb.h"
#include "gold448_server.h"

/* The largest request is a verify. Besides the message it has a key (57 bytes), a signature (114),
 * a context (255), an id and two flags (6), and the tags and lengths of nine fields (up to 26). */
#define REQUEST_OVERHEAD 458

/* A digest takes a chunk's place in a request. */
#define SMALLEST_CHUNK pb_membersize(gold448_Content_digest_t, bytes)

/* The most bytes of a message in one request. */
static inline size_t largest_chunk(const gold448_server_port *port)
{
    return port->buffer_size - GOLD448_SERVER_BUFFER_SIZE(0);
}

/* `request` starts as zeros. Then its spans, of up to `chunk` bytes, point into `payload`. */
bool gold448_server_request_decode(gold448_Request *request, const uint8_t *payload, size_t size,
                                   size_t chunk);

#endif
