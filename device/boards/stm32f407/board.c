/* STM32F407 on its internal 16 MHz clock, with the host on USART2: PA2 sends, PA3 receives. */
#include "board.h"

#include "cortex_m.h"

#define HSI_HZ 16000000u
#define QEMU_HZ 168000000u
#define BAUD 115200u

#define RCC_CR REGISTER(0x40023800)
#define RCC_CR_HSIRDY (1u << 1)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_AHB1ENR_GPIOAEN (1u << 0)
#define RCC_APB1ENR REGISTER(0x40023840)
#define RCC_APB1ENR_USART2EN (1u << 17)

#define GPIOA_MODER REGISTER(0x40020000)
#define GPIOA_PUPDR REGISTER(0x4002000c)
#define GPIOA_AFRL REGISTER(0x40020020)
#define MODE_ALTERNATE 2u
#define PULL_UP 1u
#define AF_USART2 7u
#define TX_PIN 2u
#define RX_PIN 3u

#define USART2_SR REGISTER(0x40004400)
#define USART2_DR REGISTER(0x40004404)
#define USART2_BRR REGISTER(0x40004408)
#define USART2_CR1 REGISTER(0x4000440c)
#define USART2_IRQ 38u
#define USART_SR_ORE (1u << 3)
#define USART_SR_RXNE (1u << 5)
#define USART_SR_TXE (1u << 7)
#define USART_CR1_RE (1u << 2)
#define USART_CR1_TE (1u << 3)
#define USART_CR1_RXNEIE (1u << 5)
#define USART_CR1_UE (1u << 13)

const char *board_name(void)
{
    return "stm32f407";
}

uint32_t board_clock_hz(void)
{
    /* QEMU's RCC reads as zero, and its clock is fixed. */
    return RCC_CR & RCC_CR_HSIRDY ? HSI_HZ : QEMU_HZ;
}

static void give_pin_to_usart(unsigned pin)
{
    GPIOA_AFRL = (GPIOA_AFRL & ~(15u << 4 * pin)) | AF_USART2 << 4 * pin;
    GPIOA_PUPDR = (GPIOA_PUPDR & ~(3u << 2 * pin)) | PULL_UP << 2 * pin;
    GPIOA_MODER = (GPIOA_MODER & ~(3u << 2 * pin)) | MODE_ALTERNATE << 2 * pin;
}

void board_init(void)
{
    RCC_AHB1ENR |= RCC_AHB1ENR_GPIOAEN;
    RCC_APB1ENR |= RCC_APB1ENR_USART2EN;
    (void)RCC_APB1ENR; /* a peripheral needs a moment after its clock starts */
    give_pin_to_usart(TX_PIN);
    give_pin_to_usart(RX_PIN);

    uint32_t clock_hz = board_clock_hz();
    USART2_BRR = (clock_hz + BAUD / 2) / BAUD;
    USART2_CR1 = USART_CR1_UE | USART_CR1_TE | USART_CR1_RE | USART_CR1_RXNEIE;
    cortex_m_init(clock_hz, USART2_IRQ);
}

int board_wait(void)
{
    /* Reading SR and then DR also clears an overrun. The checksum catches the lost byte. */
    while (!(USART2_SR & (USART_SR_RXNE | USART_SR_ORE))) {
        if (cortex_m_sleep(USART2_IRQ))
            return BOARD_TICK;
    }
    return (int)(USART2_DR & 0xffu);
}

void board_send(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        while (!(USART2_SR & USART_SR_TXE)) {
        }
        USART2_DR = bytes[i];
    }
}
