/* The Nucleo-F411RE: 8 MHz from its ST-LINK, and a 3.3 V supply. */
#ifndef GOLD448_CHIP_H
#define GOLD448_CHIP_H

#define CHIP_HSE_BYPASS true
#define CHIP_VOS_SCALE_1 (3u << 14)
#define CHIP_FULL_SPEED {.n = 100, .p = 2, .q = 5, .apb1_shift = 1, .apb2_shift = 0, .waits = 3}

/* B1 is on PC13, which is low while it is pressed. */
#define CHIP_BUTTON_CLOCK RCC_AHB1ENR_GPIOCEN
#define CHIP_BUTTON_PORT GPIOC_IDR
#define CHIP_BUTTON_PIN 13u
#define CHIP_BUTTON_DOWN 0u

#endif
