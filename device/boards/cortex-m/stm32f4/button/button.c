/* The user's button, on the pin that chip.h names. The board has its pull resistor, and the pin is
 * an input from reset. */
#include "stm32f4.h"

void board_button_init(void)
{
    RCC_AHB1ENR |= CHIP_BUTTON_CLOCK;
    (void)RCC_AHB1ENR; /* a peripheral needs a moment after its clock starts */
}

bool board_button_is_down(void)
{
    return (CHIP_BUTTON_PORT >> CHIP_BUTTON_PIN & 1) == CHIP_BUTTON_DOWN;
}
