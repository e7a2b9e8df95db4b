/* Waits for a fresh press of the user's button, while the server goes on answering. */
#ifndef GOLD448_TOUCH_H
#define GOLD448_TOUCH_H

#include <stdbool.h>
#include <stdint.h>

/* True once for each press that began while this slot was being asked for. Otherwise the wait for
 * one starts, or goes on. */
bool touch_take(uint32_t slot);

/* Call this every BOARD_TICK_MS. */
void touch_tick(void);

void touch_forget(void);

#endif
