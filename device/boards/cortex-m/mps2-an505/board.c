/* QEMU's model of Arm's MPS2 board with a Cortex-M33, run in the secure state. The host is on
 * UART0. docs/internals/registers.md says how the registers were checked. */
#include "board.h"

#include "cortex_m.h"

#define CLOCK_HZ 20000000u

#define UART_RX_IRQ 32u
#define UART_DATA REGISTER(0x50200000)
#define UART_STATE REGISTER(0x50200004)
#define UART_STATE_TXFULL (1u << 0)
#define UART_STATE_RXFULL (1u << 1)
#define UART_STATE_RXOVERRUN (1u << 3) /* cleared by writing a one */
#define UART_CTRL REGISTER(0x50200008)
#define UART_CTRL_TX_EN (1u << 0)
#define UART_CTRL_RX_EN (1u << 1)
#define UART_CTRL_RX_INTEN (1u << 3)
#define UART_INTCLEAR REGISTER(0x5020000c)
#define UART_INT_RX (1u << 1)
#define UART_BAUDDIV REGISTER(0x50200010)

/* The watchdog's interrupt is the NMI, which restarts the firmware. */
#define WATCHDOG_SECONDS 10u
#define WDOG_LOAD REGISTER(0x50081000)
#define WDOG_CONTROL REGISTER(0x50081008)
#define WDOG_CONTROL_INTEN (1u << 0)
#define WDOG_INTCLR REGISTER(0x5008100c)

void board_init(uint32_t baud)
{
    WDOG_LOAD = WATCHDOG_SECONDS * CLOCK_HZ;
    WDOG_CONTROL = WDOG_CONTROL_INTEN;
    board_set_baud(baud);
    UART_CTRL = UART_CTRL_TX_EN | UART_CTRL_RX_EN | UART_CTRL_RX_INTEN;
    cortex_m_init(CLOCK_HZ, UART_RX_IRQ);
}

uint32_t board_clock_hz(void)
{
    return CLOCK_HZ;
}

static void await_transmitter(void)
{
    while (UART_STATE & UART_STATE_TXFULL) { /* the watchdog bounds this */
    }
}

bool board_supports_baud(uint32_t baud)
{
    return cortex_m_baud_fits(CLOCK_HZ, baud);
}

void board_set_baud(uint32_t baud)
{
    await_transmitter();
    UART_BAUDDIV = cortex_m_baud_divisor(CLOCK_HZ, baud);
}

int board_wait(void)
{
    while (!(UART_STATE & UART_STATE_RXFULL)) {
        if (cortex_m_sleep(UART_RX_IRQ)) {
            WDOG_INTCLR = 1; /* reloads the count */
            return BOARD_TICK;
        }
    }
    UART_INTCLEAR = UART_INT_RX; /* first, since reading lets the next byte in */
    const int byte = (int)(UART_DATA & 0xffu);
    if (!(UART_STATE & UART_STATE_RXOVERRUN))
        return byte;
    UART_STATE = UART_STATE_RXOVERRUN;
    return BOARD_OVERRUN;
}

void board_send(const uint8_t *bytes, size_t size)
{
    WDOG_INTCLR = 1; /* here too, since on a busy line board_wait may never reach a tick */
    for (size_t i = 0; i < size; i++) {
        await_transmitter();
        UART_DATA = bytes[i];
    }
}
