/* What the firmware needs from a board. Its processor's folder supplies part of it.
 *
 * The build defines these from board.toml: BOARD_NAME, BOARD_CHUNK, BOARD_OSCILLATOR_HZ,
 * BOARD_MAX_WORK_MS, BOARD_FLASH_START, BOARD_STORE_START and BOARD_STORE_SIZE, and for each
 * feature a BOARD_HAS_ that is 0 or 1. With a core, also BOARD_FPGA_SIZE and BOARD_FPGA_HZ. */
#ifndef GOLD448_BOARD_H
#define GOLD448_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- Every board ---- */

#define BOARD_TICK_MS 50u
#define BOARD_TICK (-1)
#define BOARD_OVERRUN (-2)

/* The start-up code calls this once memory is ready. */
_Noreturn void firmware_main(void);

/* Starts the clock, the tick and the serial line, at this rate. */
void board_init(uint32_t baud);
uint32_t board_clock_hz(void);

/* Sleeps until it can return a byte from the host, or BOARD_TICK every BOARD_TICK_MS.
 * If the receiver has lost bytes, returns BOARD_OVERRUN in place of the one that it kept. */
int board_wait(void);
void board_send(const uint8_t *bytes, size_t size);

/* Clears what finished calls have left on the stack and in scratch registers. */
void board_scrub(void);

/* The rest is only for a board with the feature. The first function of each says whether the
 * hardware is there, since an emulator may lack it. If not, the others are never called. */

/* ---- "baud" ---- */

/* Whether the present clock gives this rate within 2%. What was sent before a change still leaves
 * at the old rate. */
bool board_supports_baud(uint32_t baud);
void board_set_baud(uint32_t baud);

/* ---- "button" ---- */

/* The user's button, for stored keys that require a touch. It is used whenever the store is. */
void board_button_init(void);
bool board_button_is_down(void);

/* ---- "clocks" ---- */

/* Switches the processor's clock, keeping the tick and the first baud rate. False if `hz` is not
 * offered. It is called only at that rate, and while the line is quiet. */
bool board_has_clocks(void);
bool board_set_clock(uint32_t hz);

/* ---- "cycles" ---- */

/* The counter runs only from start to stop, so an emulator need count nothing else. */
bool board_counts_cycles(void);
void board_cycles_start(void);
uint32_t board_cycles_stop(void);

/* ---- "fpga" ---- */

/* The SPI bus of an X448 core, with a chip select for each form, as gold448_fpga.h describes it.
 * It is used whether or not a core is there: the driver finds that out. */
void board_spi_init(void);
void board_spi_select(bool protected_form, bool selected);
uint8_t board_spi_transfer(uint8_t byte);
void board_pause(uint32_t microseconds);

/* ---- "hardening" ---- */

/* A hardware random number generator. board_random is false if it reports a fault. */
bool board_has_random(void);
bool board_random(uint32_t *word);

/* ---- "store" ---- */

/* Two flash sectors, 0 and 1, that belong to the key store. Erased words read as all ones, and only
 * those may be programmed. The size is 0 if the flash cannot be written. */
size_t board_sector_words(void);
const volatile uint32_t *board_sector(unsigned sector);
bool board_sector_erase(unsigned sector);
bool board_sector_program(unsigned sector, size_t index, uint32_t word);

#endif
