/* The processor's own peripherals, for a board's drivers. Interrupts stay masked throughout:
 * a pending one only ends a sleep. */
#ifndef GOLD448_CORTEX_M_H
#define GOLD448_CORTEX_M_H

#include <stdbool.h>
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))

/* Starts the tick and probes the cycle counter. `wake_irq` is the receiver's interrupt. */
void cortex_m_init(uint32_t clock_hz, unsigned wake_irq);

/* Sleeps until `wake_irq` or the tick is pending. Returns true if a tick has passed. */
bool cortex_m_sleep(unsigned wake_irq);

void cortex_m_reset(void);

#endif
