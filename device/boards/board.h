/* What the firmware needs from hardware. cortex_m.c has the part that all Cortex-M boards share. */
#ifndef GOLD448_BOARD_H
#define GOLD448_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BOARD_TICK_MS 50u
#define BOARD_TICK (-1)

/* The start-up code calls this once memory is ready. */
_Noreturn void firmware_main(void);

void board_init(void);
const char *board_name(void);
uint32_t board_clock_hz(void);

/* Sleeps until it can return a byte from the host, or BOARD_TICK every BOARD_TICK_MS. */
int board_wait(void);
void board_send(const uint8_t *bytes, size_t size);

/* The counter runs only from start to stop, so an emulator need count nothing else. */
bool board_counts_cycles(void);
void board_cycles_start(void);
uint32_t board_cycles_stop(void);

/* Clears what finished calls have left on the stack and in scratch registers. */
void board_scrub(void);

#endif
