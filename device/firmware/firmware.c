/* Each BOARD_HAS_ is a constant from board.toml, so nothing refers to a feature that is left out.
 * The call beside it asks whether the hardware is there: QEMU lacks parts of the chip. */
#include "firmware.h"

#include "board.h"
#include "button/touch.h"
#include "call.h"
#include "diagnostics/diagnose.h"
#include "fpga/agreement.h"
#include "hardening/entropy.h"
#include "store/slots.h"
#include "store/store.h"

_Static_assert(SERVER_RANDOM_SIZE == GOLD448_RANDOM_SIZE, "the library takes what is drawn");
_Static_assert(BOARD_CHUNK >= 64, "a chunk is at least as large as a digest");

static gold448_server_port make_port(void)
{
    /* Aligned, so that it is wiped by words. */
    static _Alignas(uint32_t) uint8_t buffer[GOLD448_SERVER_BUFFER_SIZE(BOARD_CHUNK)];
    gold448_server_port port = {
        .buffer = buffer,
        .buffer_size = sizeof buffer,
        .board = BOARD_NAME,
        .build = GOLD448_BUILD,
        .send = board_send,
        .clock_hz = board_clock_hz,
        .max_work_ms = BOARD_MAX_WORK_MS,
    };
    if (BOARD_HAS_CLOCKS && board_has_clocks())
        port.set_clock = board_set_clock;
    if (BOARD_HAS_BAUD) {
        port.supports_baud = board_supports_baud;
        port.set_baud = board_set_baud;
    }
    if (BOARD_HAS_CYCLES && board_counts_cycles()) {
        port.cycles_start = board_cycles_start;
        port.cycles_stop = board_cycles_stop;
    }
    return port;
}

void firmware_start(void)
{
    static gold448_server_port port;
    port = make_port();
    server_setup setup = {.port = &port, .table = &gold448_table};
    if (BOARD_HAS_FPGA)
        fpga_take_over_x448(&setup);
    if (BOARD_HAS_DIAGNOSTICS)
        setup.diagnose = diagnose;
    if (BOARD_HAS_HARDENING && board_has_random())
        setup.draw_random = entropy_draw;
    if (BOARD_HAS_STORE && board_sector_words() > 0) {
        setup.store = &slots_store;
        store_tidy();
        if (BOARD_HAS_BUTTON)
            board_button_init();
    }
    (void)gold448_server_set_up(&setup); /* The port is complete. */
}

void firmware_tick(void)
{
    gold448_server_tick(BOARD_TICK_MS);
    if (BOARD_HAS_BUTTON)
        touch_tick();
}
