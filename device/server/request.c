#include "request.h"

#include <pb_decode.h>

/* Nanopb does not tell a callback the field's wire type. It passes bytes as a substream, which
 * inherits the unused member `callback`, and a number as a new stream over its own stack, where
 * that is NULL. So the member tells the two apart, and it points to the largest size. */
bool gold448_server_request_decode_span(pb_istream_t *input, pb_ostream_t *output,
                                        const pb_field_t *field)
{
    if (output != NULL || input->callback == NULL ||
        input->bytes_left > *(const size_t *)(const void *)input->callback)
        return false;
    *(server_span *)field->pData = (server_span){input->state, input->bytes_left};
    if (PB_HTYPE(field->type) == PB_HTYPE_ONEOF)
        *(pb_size_t *)field->pSize = field->tag; /* Nanopb leaves `which_` to a callback. */
    return pb_read(input, NULL, input->bytes_left);
}

bool gold448_server_request_decode(gold448_Request *request, const uint8_t *payload, size_t size,
                                   size_t chunk)
{
    pb_istream_t stream = pb_istream_from_buffer(payload, size);
    stream.callback = (void *)&chunk;
    return pb_decode(&stream, gold448_Request_fields, request) && request->id != 0;
}
