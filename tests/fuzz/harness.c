/* A mock board and a host for the firmware, driven by libFuzzer.
 *
 * An input is steps joined by SEPARATOR, which survives insertions better than lengths would.
 * A step's first byte picks its kind. campaign.py writes the same format.
 */
#include <pb_decode.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"
#include "firmware.h"
#include "state.h"

#define SEPARATOR "\xfe\xa7"
#define IDLE_TICKS (10000u / BOARD_TICK_MS)
#define LONGEST_STEP 4096
#define LARGEST_OBJECT 2048

enum {
    STEP_FRAMED,
    STEP_RAW,
    STEP_REPEAT,
    STEP_PAUSE,
    STEP_OVERRUN,
    STEP_UNLOCK,
    STEP_BUTTON,
    STEP_RESET,
    STEP_KINDS
};

#define REQUIRE(promise) require(promise, #promise)

static void require(bool kept, const char *promise)
{
    if (!kept) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

#include "mock_hardware.h"
#include "store_rules.h"

#define device gold448_server_state
static frame_writer sent;       /* by the device, since the last byte that it took */
static gold448_Request request; /* the one that it answered, and its frame's checksum */
static uint32_t request_checksum;
static gold448_Reply reply;
static bool counting, tracing;

uint32_t board_clock_hz(void)
{
    return UINT32_MAX;
}

bool board_counts_cycles(void)
{
    return true;
}

void board_cycles_start(void)
{
    REQUIRE(!counting);
    counting = true;
}

uint32_t board_cycles_stop(void)
{
    REQUIRE(counting);
    counting = false;
    return 1;
}

void board_send(const uint8_t *bytes, size_t size)
{
    REQUIRE(sent.size == 0 && size <= sizeof sent.bytes);
    memcpy(sent.bytes, bytes, size);
    sent.size = size;
    request = device.request;
    request_checksum = device.reader.checksum;
}

static bool is_wiped(const void *object, size_t size)
{
    static const uint8_t zeros[LARGEST_OBJECT];
    return memcmp(object, zeros, size) == 0;
}

static bool operation_is_wiped(void)
{
    return is_wiped(&device.session.op, sizeof device.session.op) &&
           is_wiped(device.setup.table->state, device.setup.table->state_size);
}

static bool reader_is_wiped(void)
{
    const frame_reader *reader = &device.reader;
    return is_wiped(reader->bytes, reader->capacity) &&
           is_wiped(&reader->size, offsetof(frame_reader, skipping) - offsetof(frame_reader, size));
}

/* All that outlives a request. */
typedef struct {
    uint8_t session[sizeof device.session], state[LARGEST_OBJECT];
} snapshot;

static snapshot take_snapshot(void)
{
    snapshot taken = {0};
    REQUIRE(device.setup.table->state_size <= sizeof taken.state);
    memcpy(taken.session, &device.session, sizeof taken.session);
    memcpy(taken.state, device.setup.table->state, device.setup.table->state_size);
    return taken;
}

static bool unchanged_since(const snapshot *before)
{
    const snapshot after = take_snapshot();
    return memcmp(before, &after, sizeof after) == 0;
}

static bool refused_as(gold448_Error error)
{
    return reply.which_body == gold448_Reply_error_tag && reply.body.error == error;
}

static void read_reply(void)
{
    uint8_t bytes[sizeof sent.bytes];
    frame_reader reader = {.bytes = bytes, .capacity = sizeof bytes};
    REQUIRE(sent.size > 2 && sent.bytes[0] == 0 && sent.bytes[sent.size - 1] == 0);
    for (size_t i = 0; i + 1 < sent.size; i++)
        REQUIRE(gold448_server_frame_read(&reader, sent.bytes[i]) == FRAME_PENDING);
    REQUIRE(gold448_server_frame_read(&reader, 0) == FRAME_READY);
    pb_istream_t stream = pb_istream_from_buffer(reader.bytes, reader.size);
    REQUIRE(pb_decode(&stream, gold448_Reply_fields, &reply) && reply.which_body != 0);
    if (tracing)
        printf("%d\n", reply.which_body == gold448_Reply_error_tag ? -(int)reply.body.error
                                                                   : reply.which_body);
}

/* Sends a zero, or reports an overrun. */
static void end_frame(bool overrun)
{
    sent.size = 0;
    const snapshot before = take_snapshot();
    const uint32_t last_id = device.session.id, last_checksum = device.session.checksum;
    bool ends_frame = device.reader.started;
    REQUIRE((overrun ? gold448_server_overrun() : gold448_server_receive(0)) == ends_frame);
    REQUIRE(!device.reader.started && device.reader.skipping == overrun);
    if (!ends_frame)
        return;
    read_reply();
    REQUIRE(!counting);
    REQUIRE(reader_is_wiped());
    REQUIRE(is_wiped(&device.request, sizeof device.request));
    if (refused_as(gold448_ERROR_DAMAGED_FRAME))
        REQUIRE(unchanged_since(&before));
    else if (reply.which_body != gold448_Reply_done_tag &&
             reply.which_body != gold448_Reply_public_key_tag)
        REQUIRE(operation_is_wiped());

    if (refused_as(gold448_ERROR_MALFORMED))
        rules_end_session();
    else if (!refused_as(gold448_ERROR_DAMAGED_FRAME))
        rules_judge(&request, &reply, request.id == last_id && request_checksum == last_checksum);
}

static void send_byte(uint8_t byte)
{
    sent.size = 0;
    if (byte == 0)
        end_frame(false);
    else
        REQUIRE(!gold448_server_receive(byte) && sent.size == 0);
}

/* Its branches would only distract the fuzzer. */
__attribute__((no_sanitize("coverage"))) static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++)
        crc = (crc >> 1) ^ (((crc ^ (bytes[bit / 8] >> (bit % 8))) & 1) ? 0xedb88320u : 0);
    return ~crc;
}

static void send_framed(const uint8_t *payload, size_t payload_size)
{
    uint8_t body[LONGEST_STEP + FRAME_CHECKSUM];
    size_t size = payload_size;
    uint32_t crc = checksum(payload, size);
    memcpy(body, payload, size);
    for (int i = 0; i < FRAME_CHECKSUM; i++)
        body[size++] = (uint8_t)(crc >> (8 * i));

    send_byte(0);
    for (size_t at = 0; at <= size;) {
        size_t run = 0;
        while (run < 254 && at + run < size && body[at + run] != 0)
            run++;
        send_byte((uint8_t)(run + 1));
        for (size_t i = 0; i < run; i++)
            send_byte(body[at + i]);
        at += run + (run < 254);
    }
    send_byte(0);
    REQUIRE(refused_as(gold448_ERROR_DAMAGED_FRAME) == (size > device.reader.capacity));
}

static void send_twice(const uint8_t *payload, size_t size)
{
    send_framed(payload, size);
    frame_writer first = sent;
    const snapshot before = take_snapshot();
    send_framed(payload, size);
    REQUIRE(sent.size == first.size && memcmp(sent.bytes, first.bytes, sent.size) == 0);
    REQUIRE(unchanged_since(&before));
}

/* Puts the current `attempt` in the last four bytes, which is where an `unlock` has it. */
static void send_with_attempt(const uint8_t *payload, size_t size)
{
    uint8_t filled[LONGEST_STEP];
    const uint32_t attempt = pin_state().attempt;
    memcpy(filled, payload, size);
    for (size_t i = 0; i < 4 && size >= 4; i++)
        filled[size - 4 + i] = (uint8_t)(attempt >> (8 * i));
    send_framed(filled, size);
}

static void tick(void)
{
    firmware_tick();
    rules_tick(button_is_down);
}

/* Each byte's low bit is the button for one tick. It stays as the last one leaves it. */
static void move_button(const uint8_t *levels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        button_is_down = levels[i] & 1;
        tick();
    }
}

static void wait_ticks(unsigned ticks)
{
    for (unsigned i = 0; i < ticks; i++)
        tick();
    if (ticks >= IDLE_TICKS) {
        REQUIRE(operation_is_wiped() && is_wiped(&device.session, sizeof device.session));
        REQUIRE(reader_is_wiped() && !device.reader.skipping);
    }
}

static void take_step(uint8_t kind, const uint8_t *bytes, size_t size)
{
    switch (kind % STEP_KINDS) {
    case STEP_FRAMED:
        send_framed(bytes, size);
        break;
    case STEP_RAW:
        for (size_t i = 0; i < size; i++)
            send_byte(bytes[i]);
        break;
    case STEP_REPEAT:
        send_twice(bytes, size);
        break;
    case STEP_OVERRUN:
        end_frame(true);
        break;
    case STEP_UNLOCK:
        send_with_attempt(bytes, size);
        break;
    case STEP_BUTTON:
        move_button(bytes, size);
        break;
    case STEP_RESET:
        firmware_start();
        rules_end_session();
        break;
    default:
        wait_ticks(size ? bytes[0] : 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tracing = getenv("GOLD448_FUZZ_TRACE") != NULL; /* prints each reply's field, or -error */
    reset_hardware();
    rules_start();
    firmware_start();
    for (size_t start = 0, end; start < size; start = end + 2) {
        for (end = start; end < size; end++)
            if (end + 1 < size && data[end] == (uint8_t)SEPARATOR[0] &&
                data[end + 1] == (uint8_t)SEPARATOR[1])
                break;
        if (end > start && end - start <= LONGEST_STEP)
            take_step(data[start], data + start + 1, end - start - 1);
    }
    return 0;
}
