#include "frame.h"

#include "crc32.h"
#include "secrecy.h"

#define COBS_FULL_RUN 0xffu

static frame_status end_frame(frame_reader *reader)
{
    if (reader->skipping || reader->left != 0 || reader->size < FRAME_CHECKSUM)
        return FRAME_DAMAGED;
    reader->size -= FRAME_CHECKSUM;
    reader->checksum = 0;
    for (size_t i = 0; i < FRAME_CHECKSUM; i++)
        reader->checksum |= (uint32_t)reader->bytes[reader->size + i] << (8 * i);
    return reader->checksum == gold448_server_crc32(reader->bytes, reader->size) ? FRAME_READY
                                                                                 : FRAME_DAMAGED;
}

void gold448_server_frame_reset(frame_reader *reader)
{
    uint8_t *const bytes = reader->bytes;
    const size_t capacity = reader->capacity;
    wipe(bytes, capacity);
    wipe(reader, sizeof *reader);
    reader->bytes = bytes;
    reader->capacity = capacity;
}

frame_status gold448_server_frame_read(frame_reader *reader, uint8_t byte)
{
    if (byte == 0) {
        if (reader->started)
            return end_frame(reader);
        reader->skipping = false;
        return FRAME_PENDING;
    }
    reader->started = true;
    if (reader->skipping)
        return FRAME_PENDING;

    /* The codes lie where the payload has zeros, so they take the same path as data. */
    const uint8_t is_code = ones_if_zero(reader->left), is_data = (uint8_t)~is_code;
    const uint8_t produces = is_data | reader->implies_zero;
    const uint8_t is_short_run = (uint8_t)~ones_if_zero(byte ^ COBS_FULL_RUN);
    reader->left = (uint8_t)((reader->left | (byte & is_code)) - 1);
    reader->implies_zero = (reader->implies_zero & is_data) | (is_short_run & is_code);

    /* Only the first code, and one that follows a full run, produce nothing. */
    if (opaque(produces) == 0)
        return FRAME_PENDING;
    if (reader->size == reader->capacity) {
        wipe(reader->bytes, reader->capacity);
        gold448_server_frame_skip(reader);
    } else {
        reader->bytes[reader->size++] = byte & is_data;
    }
    return FRAME_PENDING;
}

void gold448_server_frame_skip(frame_reader *reader)
{
    reader->skipping = true;
}

uint8_t *gold448_server_frame_payload(frame_writer *writer)
{
    return writer->bytes + 2;
}

void gold448_server_frame_seal(frame_writer *writer, size_t payload_size)
{
    uint8_t *body = gold448_server_frame_payload(writer);
    uint32_t checksum = gold448_server_crc32(body, payload_size);
    size_t size = payload_size;
    for (size_t i = 0; i < FRAME_CHECKSUM; i++)
        body[size++] = (uint8_t)(checksum >> (8 * i));

    /* Backwards, each zero becomes the distance to the next one. */
    uint8_t distance = 1;
    for (size_t i = size; i-- > 0;) {
        const uint8_t is_zero = ones_if_zero(body[i]);
        body[i] |= distance & is_zero;
        distance = (uint8_t)((distance & ~is_zero) + 1);
    }
    writer->bytes[0] = 0;
    writer->bytes[1] = distance;
    body[size] = 0;
    writer->size = size + 3;
}
