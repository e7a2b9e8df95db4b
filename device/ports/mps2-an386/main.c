/* gold448's library on QEMU's model of Arm's MPS2 board with a Cortex-M4. The host is on UART0. */
#include "gold448_server.h"
#include "gold448_version.h"

#define CLOCK_HZ 25000000u
#define TICK_MS 50u

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CTRL REGISTER(0x40004008)
#define UART_INTCLEAR REGISTER(0x4000400c)
#define UART_BAUDDIV REGISTER(0x40004010)
#define SYST_CSR REGISTER(0xe000e010)
#define SYST_RVR REGISTER(0xe000e014)
#define NVIC_ISER REGISTER(0xe000e100)
#define NVIC_ICPR REGISTER(0xe000e280)
#define SCB_ICSR REGISTER(0xe000ed04)

enum { TX_FULL = 1, RX_FULL = 2, RX_OVERRUN = 8 };       /* UART_STATE */
enum { TX_ENABLE = 1, RX_ENABLE = 2, RX_INTERRUPT = 8 }; /* UART_CTRL */
enum { RX_EVENT = 2, RX_IRQ = 1 };                       /* UART_INTCLEAR; the NVIC's */
enum { TICK_START = 7, TICK_PASSED = 1 << 16, TICK_CLEAR = 1 << 25 }; /* SYST_CSR; SCB_ICSR */

static void send_reply(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        while (UART_STATE & TX_FULL) {
        }
        UART_DATA = bytes[i];
    }
}

static uint8_t buffer[GOLD448_SERVER_BUFFER_SIZE(1024)];

static const gold448_server_port port = {
    .buffer = buffer,
    .buffer_size = sizeof buffer,
    .send = send_reply,
    .board = "mps2-an386",
    .build = "gold448 " GOLD448_SOURCE_VERSION,
};

int main(void)
{
    __asm__ volatile("cpsid i"); /* No handler runs, but a pending interrupt still ends a wfi. */
    UART_BAUDDIV = CLOCK_HZ / GOLD448_SERVER_BAUD;
    UART_CTRL = TX_ENABLE | RX_ENABLE | RX_INTERRUPT;
    NVIC_ISER = RX_IRQ;
    SYST_RVR = CLOCK_HZ / 1000 * TICK_MS - 1;
    SYST_CSR = TICK_START;
    if (!gold448_server_start(&port, &gold448_table))
        return 1;
    for (;;) {
        /* Before looking, so that whatever comes after the look is pending. */
        UART_INTCLEAR = RX_EVENT;
        NVIC_ICPR = RX_IRQ;
        SCB_ICSR = TICK_CLEAR;
        if (SYST_CSR & TICK_PASSED)
            gold448_server_tick(TICK_MS);
        if (!(UART_STATE & RX_FULL)) {
            __asm__ volatile("wfi");
            continue;
        }
        const uint8_t byte = (uint8_t)UART_DATA;
        if (UART_STATE & RX_OVERRUN) {
            UART_STATE = RX_OVERRUN;
            gold448_server_overrun();
        } else {
            gold448_server_receive(byte);
        }
    }
}
