/* The Nucleo-F411RE: 8 MHz from its ST-LINK, and a 3.3 V supply. */
#ifndef GOLD448_CHIP_H
#define GOLD448_CHIP_H

#define CHIP_BOARD_NAME "nucleo-f411re"
#define CHIP_HAS_RNG false
#define CHIP_STORE_SECTOR 6u
#define CHIP_HSE_HZ 8000000u
#define CHIP_HSE_BYPASS true
#define CHIP_VOS_SCALE_1 (3u << 14)
#define CHIP_FULL_SPEED {.n = 100, .p = 2, .q = 5, .apb1_shift = 1, .apb2_shift = 0, .waits = 3}

#endif
