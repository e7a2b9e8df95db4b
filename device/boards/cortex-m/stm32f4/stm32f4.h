/* What the STM32F4 drivers need from each other. A board's chip.h gives its clocks and button. */
#ifndef GOLD448_STM32F4_H
#define GOLD448_STM32F4_H

#include "board.h"
#include "chip.h"
#include "registers.h"

/* QEMU has no RCC, flash controller or RNG: they read as zero. On a chip HSIRDY is always set,
 * since these drivers never stop the HSI. */
static inline bool stm32f4_is_qemu(void)
{
    return !(RCC_CR & RCC_CR_HSIRDY);
}

static inline void stm32f4_feed_watchdog(void)
{
    IWDG_KR = IWDG_KEY_RELOAD;
}

/* Waits until the bits under `mask` equal `value`. False after 100 ms or more at 16 MHz. */
bool stm32f4_await(const volatile uint32_t *status, uint32_t mask, uint32_t value);

void stm32f4_clock_init(void);
uint32_t stm32f4_apb1_hz(void);

void stm32f4_usart_init(uint32_t baud);
uint32_t stm32f4_usart_baud(void);
void stm32f4_usart_drain(void);

#endif
