#ifndef GOLD448_FIRMWARE_H
#define GOLD448_FIRMWARE_H

/* Starts the server on our library and on the board's features. Call it after board_init. */
void firmware_start(void);

/* Call this for each BOARD_TICK. */
void firmware_tick(void);

#endif
