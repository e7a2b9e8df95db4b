/* The STM32F407 Discovery: an 8 MHz crystal and a 3 V supply. */
#ifndef GOLD448_CHIP_H
#define GOLD448_CHIP_H

#define CHIP_HSE_BYPASS false
#define CHIP_VOS_SCALE_1 (1u << 14)
#define CHIP_FULL_SPEED {.n = 168, .p = 2, .q = 7, .apb1_shift = 2, .apb2_shift = 1, .waits = 5}

/* B1 is on PA0, which is high while it is pressed. */
#define CHIP_BUTTON_CLOCK RCC_AHB1ENR_GPIOAEN
#define CHIP_BUTTON_PORT GPIOA_IDR
#define CHIP_BUTTON_PIN 0u
#define CHIP_BUTTON_DOWN 1u

#endif
