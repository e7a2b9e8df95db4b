/* Frames: 0x00, COBS(payload, CRC-32), 0x00.
 *
 * Timing: for a payload of at most FRAME_SHORT bytes, no branch or address depends on its bytes.
 * A longer one reveals where its runs of 254 non-zero bytes lie, so the protocol keeps secrets
 * in short frames. Nor does this hold once damage on the line has turned data into COBS codes.
 */
#ifndef GOLD448_FRAME_H
#define GOLD448_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FRAME_CHECKSUM 4
#define FRAME_SHORT (253 - FRAME_CHECKSUM)

/* With the rest zeros, a reader that waits for a frame. */
typedef struct {
    uint8_t *bytes;
    size_t capacity; /* for a payload and its checksum */
    size_t size;
    uint32_t checksum;
    uint8_t left;         /* data bytes before the next COBS code */
    uint8_t implies_zero; /* 0xff if the next code stands for a zero, else 0 */
    bool started;
    bool skipping; /* to the next zero, after too many bytes or lost ones */
} frame_reader;

typedef enum { FRAME_PENDING, FRAME_DAMAGED, FRAME_READY } frame_status;

/* Wipes the reader and its bytes, and leaves it waiting for a frame. */
void gold448_server_frame_reset(frame_reader *reader);

/* Takes one byte. After FRAME_READY, `bytes`, `size` and `checksum` describe the payload.
 * After anything but FRAME_PENDING, reset the reader before the next call. */
frame_status gold448_server_frame_read(frame_reader *reader, uint8_t byte);

/* Refuses all bytes before the next zero, unread. After a loss, codes cannot be told from data. */
void gold448_server_frame_skip(frame_reader *reader);

/* A short frame, built in place. */
typedef struct {
    uint8_t bytes[2 + FRAME_SHORT + FRAME_CHECKSUM + 1];
    size_t size;
} frame_writer;

/* Where to put the payload, of at most FRAME_SHORT bytes. */
uint8_t *gold448_server_frame_payload(frame_writer *writer);

/* Turns the payload into a frame: `bytes` and `size` are then ready to send. */
void gold448_server_frame_seal(frame_writer *writer, size_t payload_size);

#endif
