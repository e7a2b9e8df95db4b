#include "gold448_fpga.h"

#include <stddef.h>

#define SIZE GOLD448_FPGA_POINT_BYTES
#define REGISTER_SPACING (GOLD448_FPGA_POINT - GOLD448_FPGA_SCALAR)
#define BUSY GOLD448_FPGA_STATUS_BUSY
#define DONE GOLD448_FPGA_STATUS_DONE

#define GAP_US 1u /* four of the core's clocks, on each side of the rise of cs_n */
#define SHORTEST_PAUSE_US 16u
#define PAUSE_SHARE 32u

/* ---- Masks in place of branches ---- */

/* 0xff if the byte is zero, else 0. The volatile keeps the optimiser from making it a branch. */
static uint8_t ones_if_zero(uint8_t byte)
{
    volatile unsigned borrowed = byte - 1u;
    return (uint8_t)(borrowed >> 8);
}

/* `value` if the mask is 0xff, and 0 if it is 0. */
static int masked(int value, uint8_t mask)
{
    return value & -(mask & 1);
}

static uint8_t ones_if_all_zero(const uint8_t bytes[SIZE])
{
    uint8_t any = 0;
    for (unsigned i = 0; i < SIZE; i++)
        any |= bytes[i];
    return ones_if_zero(any);
}

/* bytes &= mask. The volatile store keeps the compiler from calling memset. */
static void mask_bytes(uint8_t bytes[SIZE], uint8_t mask)
{
    volatile uint8_t *const stored = bytes;
    for (unsigned i = 0; i < SIZE; i++)
        stored[i] = bytes[i] & mask;
}

/* ---- Frames ---- */

static void open_frame(const gold448_fpga *core, uint8_t command, uint8_t address)
{
    core->select(core->context, true);
    core->transfer(core->context, command);
    core->transfer(core->context, address);
    if (command == GOLD448_FPGA_SPI_READ)
        core->transfer(core->context, 0); /* while the core fetches the first byte */
}

static void close_frame(const gold448_fpga *core)
{
    core->wait(core->context, GAP_US);
    core->select(core->context, false);
    core->wait(core->context, GAP_US);
}

static void put_zeros(const gold448_fpga *core, uint8_t address, unsigned size)
{
    open_frame(core, GOLD448_FPGA_SPI_WRITE, address);
    for (unsigned i = 0; i < size; i++)
        core->transfer(core->context, 0);
    close_frame(core);
}

/* Sends a byte, and returns the frame's CRC with it. */
static uint16_t send_checked(const gold448_fpga *core, uint16_t crc, uint8_t byte)
{
    core->transfer(core->context, byte);
    /* All eight steps of x^16 + x^12 + x^5 + 1 at once, with no table and no branch. */
    unsigned top = (unsigned)crc >> 8 ^ byte;
    top ^= top >> 4;
    return (uint16_t)((unsigned)crc << 8 ^ top << 12 ^ top << 5 ^ top);
}

/* Sends `size` bytes, and then zeros to the next register. */
static uint16_t send_register(const gold448_fpga *core, uint16_t crc, const uint8_t *bytes,
                              unsigned size)
{
    for (unsigned i = 0; i < REGISTER_SPACING; i++)
        crc = send_checked(core, crc, i < size ? bytes[i] : 0);
    return crc;
}

/* The core starts only if all of this frame arrives. Else it might run on a scalar of zeros. */
static void load_and_start(const gold448_fpga *core, const uint8_t *secret, const uint8_t *u,
                           const uint8_t *random)
{
    core->select(core->context, true);
    uint16_t crc = send_checked(core, 0xffff, GOLD448_FPGA_SPI_RUN);
    crc = send_register(core, crc, secret, GOLD448_FPGA_SCALAR_BYTES);
    crc = send_register(core, crc, u, SIZE);
    crc = send_register(core, crc, random, random ? GOLD448_FPGA_RANDOM_BYTES : 0);
    core->transfer(core->context, (uint8_t)(crc >> 8));
    core->transfer(core->context, (uint8_t)crc);
    close_frame(core);
}

static void get(const gold448_fpga *core, uint8_t address, uint8_t *bytes, unsigned size)
{
    open_frame(core, GOLD448_FPGA_SPI_READ, address);
    for (unsigned i = 0; i < size; i++)
        bytes[i] = core->transfer(core->context, 0);
    close_frame(core);
}

/* 0xff if POINT reads as these bytes, else 0. */
static uint8_t ones_if_point_is(const gold448_fpga *core, const uint8_t bytes[SIZE])
{
    uint8_t difference = 0;
    open_frame(core, GOLD448_FPGA_SPI_READ, GOLD448_FPGA_POINT);
    for (unsigned i = 0; i < SIZE; i++)
        difference |= core->transfer(core->context, 0) ^ bytes[i];
    close_frame(core);
    return ones_if_zero(difference);
}

/* ---- The core's state ---- */

/* Checks that this is the core, and gives its BUSY and DONE. */
static int get_state(const gold448_fpga *core, uint8_t *state)
{
    uint8_t status;
    get(core, GOLD448_FPGA_STATUS, &status, 1);
    *state = status & (BUSY | DONE);
    if ((status & GOLD448_FPGA_STATUS_SIGNATURE) != GOLD448_FPGA_SIGNATURE)
        return GOLD448_FPGA_ERR_NO_CORE;
    const bool is_protected = status & GOLD448_FPGA_STATUS_PROTECTED;
    const bool right_size = !core->size || core->size == (status & GOLD448_FPGA_STATUS_SIZE);
    return right_size && is_protected == core->is_protected ? GOLD448_FPGA_OK
                                                            : GOLD448_FPGA_ERR_WRONG_CORE;
}

static int expect_state(const gold448_fpga *core, uint8_t expected)
{
    uint8_t state;
    const int result = get_state(core, &state);
    return result == GOLD448_FPGA_OK && state != expected ? GOLD448_FPGA_ERR_INTERRUPTED : result;
}

/* Each pause is a share of the time so far. So polls are few, and the last is late by that share.
 */
static int await_rest(const gold448_fpga *core)
{
    for (uint32_t waited = 0;;) {
        uint8_t state;
        const int result = get_state(core, &state);
        if (result != GOLD448_FPGA_OK || !(state & BUSY))
            return result;
        if (waited >= core->timeout_ms * UINT32_C(1000))
            return GOLD448_FPGA_ERR_TIMEOUT;
        const uint32_t pause = SHORTEST_PAUSE_US + waited / PAUSE_SHARE;
        core->wait(core->context, pause);
        waited += pause;
    }
}

/* ---- One X448 ---- */

static int run(const gold448_fpga *core, const uint8_t *secret, const uint8_t *u,
               const uint8_t *random)
{
    put_zeros(core, GOLD448_FPGA_SCALAR, 1); /* so that a later DONE is this run's */
    int result = expect_state(core, 0);
    if (result != GOLD448_FPGA_OK)
        return result;
    load_and_start(core, secret, u, random);
    result = await_rest(core);
    return result != GOLD448_FPGA_OK ? result : expect_state(core, DONE);
}

/* As gold448_fpga_x448, but a result of zero is not an error. */
static int multiply(const gold448_fpga *core, uint8_t output[SIZE], const uint8_t *secret,
                    const uint8_t *u, const uint8_t *random)
{
    uint8_t steady = 0;
    int result =
        (random != NULL) == core->is_protected ? await_rest(core) : GOLD448_FPGA_ERR_WRONG_CORE;
    if (result == GOLD448_FPGA_OK) {
        result = run(core, secret, u, random);
        if (result == GOLD448_FPGA_OK) {
            /* The second reading shows a loose wire, and DONE after it that no reset came. */
            get(core, GOLD448_FPGA_POINT, output, SIZE);
            steady = ones_if_point_is(core, output);
            result = expect_state(core, DONE);
        }
        if (result == GOLD448_FPGA_OK)
            put_zeros(core, GOLD448_FPGA_POINT, SIZE); /* The run has wiped the rest. */
        else if (result != GOLD448_FPGA_ERR_TIMEOUT)
            (void)gold448_fpga_wipe(core); /* It may still be running, after one bad poll. */
    }
    mask_bytes(output, result == GOLD448_FPGA_OK ? steady : 0);
    return result != GOLD448_FPGA_OK ? result
                                     : masked(GOLD448_FPGA_ERR_INTERRUPTED, (uint8_t)~steady);
}

int gold448_fpga_x448(const gold448_fpga *core, uint8_t shared[56], const uint8_t secret[56],
                      const uint8_t peer[56], const uint8_t *random)
{
    const int result = multiply(core, shared, secret, peer, random);
    const uint8_t is_zero = ones_if_all_zero(shared) & ones_if_zero((uint8_t)result);
    return result | masked(GOLD448_FPGA_ERR_ZERO_SECRET, is_zero);
}

int gold448_fpga_x448_public(const gold448_fpga *core, uint8_t public_key[56],
                             const uint8_t secret[56], const uint8_t *random)
{
    static const uint8_t base[SIZE] = {5};
    return multiply(core, public_key, secret, base, random);
}

int gold448_fpga_cycles(const gold448_fpga *core, uint32_t *cycles)
{
    uint8_t bytes[GOLD448_FPGA_CYCLES_BYTES], state;
    get(core, GOLD448_FPGA_CYCLES, bytes, sizeof bytes);
    const int result = get_state(core, &state);
    *cycles = 0;
    for (unsigned i = 0; i < sizeof bytes && result == GOLD448_FPGA_OK; i++)
        *cycles |= (uint32_t)bytes[i] << 8 * i;
    return result;
}

int gold448_fpga_wipe(const gold448_fpga *core)
{
    const int result = await_rest(core);
    if (result == GOLD448_FPGA_OK)
        put_zeros(core, GOLD448_FPGA_SCALAR, GOLD448_FPGA_STATUS - GOLD448_FPGA_SCALAR);
    return result;
}
