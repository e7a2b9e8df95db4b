/* The STM32F4 registers in use, under ST's names. docs/internals/registers.md has their sources. */
#ifndef GOLD448_REGISTERS_H
#define GOLD448_REGISTERS_H

#include "cortex_m.h"

#define RCC_CR REGISTER(0x40023800)
#define RCC_CR_HSIRDY (1u << 1)
#define RCC_CR_HSEON (1u << 16)
#define RCC_CR_HSERDY (1u << 17)
#define RCC_CR_HSEBYP (1u << 18)
#define RCC_CR_PLLON (1u << 24)
#define RCC_CR_PLLRDY (1u << 25)
#define RCC_PLLCFGR REGISTER(0x40023804)
#define RCC_PLLCFGR_PLLM (63u << 0)
#define RCC_PLLCFGR_PLLN (511u << 6)
#define RCC_PLLCFGR_PLLP (3u << 16)
#define RCC_PLLCFGR_PLLSRC (1u << 22)
#define RCC_PLLCFGR_PLLQ (15u << 24)
#define RCC_CFGR REGISTER(0x40023808)
#define RCC_CFGR_SW (3u << 0)
#define RCC_CFGR_SWS (3u << 2)
#define RCC_CFGR_PPRE1 (7u << 10)
#define RCC_CFGR_PPRE2 (7u << 13)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_AHB1ENR_GPIOAEN (1u << 0)
#define RCC_AHB1ENR_GPIOBEN (1u << 1)
#define RCC_AHB1ENR_GPIOCEN (1u << 2)
#define RCC_AHB2ENR REGISTER(0x40023834)
#define RCC_AHB2ENR_RNGEN (1u << 6)
#define RCC_APB1ENR REGISTER(0x40023840)
#define RCC_APB1ENR_TIM2EN (1u << 0)
#define RCC_APB1ENR_SPI2EN (1u << 14)
#define RCC_APB1ENR_USART2EN (1u << 17)
#define RCC_APB1ENR_PWREN (1u << 28)

#define PWR_CR REGISTER(0x40007000)
#define PWR_CSR REGISTER(0x40007004)
#define PWR_CSR_VOSRDY (1u << 14)

#define FLASH_ACR REGISTER(0x40023c00)
#define FLASH_ACR_LATENCY (7u << 0)
#define FLASH_ACR_PRFTEN (1u << 8)
#define FLASH_ACR_ICEN (1u << 9)
#define FLASH_ACR_DCEN (1u << 10)
#define FLASH_ACR_DCRST (1u << 12)
#define FLASH_KEYR REGISTER(0x40023c04)
#define FLASH_KEY1 0x45670123u
#define FLASH_KEY2 0xcdef89abu
#define FLASH_SR REGISTER(0x40023c0c)
#define FLASH_SR_OPERR (1u << 1)
#define FLASH_SR_WRPERR (1u << 4)
#define FLASH_SR_PGAERR (1u << 5)
#define FLASH_SR_PGPERR (1u << 6)
#define FLASH_SR_PGSERR (1u << 7)
#define FLASH_SR_BSY (1u << 16)
#define FLASH_CR REGISTER(0x40023c10)
#define FLASH_CR_PG (1u << 0)
#define FLASH_CR_SER (1u << 1)
#define FLASH_CR_SNB (15u << 3)
#define FLASH_CR_PSIZE (3u << 8)
#define FLASH_CR_STRT (1u << 16)
#define FLASH_CR_LOCK (1u << 31)

#define GPIOA_MODER REGISTER(0x40020000)
#define GPIOA_PUPDR REGISTER(0x4002000c)
#define GPIOA_IDR REGISTER(0x40020010)
#define GPIOA_AFRL REGISTER(0x40020020)

#define GPIOB_MODER REGISTER(0x40020400)
#define GPIOB_OSPEEDR REGISTER(0x40020408)
#define GPIOB_PUPDR REGISTER(0x4002040c)
#define GPIOB_BSRR REGISTER(0x40020418)
#define GPIOB_AFRH REGISTER(0x40020424)

#define GPIOC_IDR REGISTER(0x40020810)

#define SPI2_CR1 REGISTER(0x40003800)
#define SPI_CR1_MSTR (1u << 2)
#define SPI_CR1_BR (7u << 3)
#define SPI_CR1_SPE (1u << 6)
#define SPI_CR1_SSI (1u << 8)
#define SPI_CR1_SSM (1u << 9)
#define SPI2_SR REGISTER(0x40003808)
#define SPI_SR_RXNE (1u << 0)
#define SPI_SR_BSY (1u << 7)
#define SPI2_DR REGISTER(0x4000380c)

#define TIM2_CR1 REGISTER(0x40000000)
#define TIM_CR1_CEN (1u << 0)
#define TIM_CR1_OPM (1u << 3)
#define TIM2_ARR REGISTER(0x4000002c)

#define USART2_IRQ 38u
#define USART2_SR REGISTER(0x40004400)
#define USART_SR_ORE (1u << 3)
#define USART_SR_RXNE (1u << 5)
#define USART_SR_TC (1u << 6)
#define USART_SR_TXE (1u << 7)
#define USART2_DR REGISTER(0x40004404)
#define USART2_BRR REGISTER(0x40004408)
#define USART2_CR1 REGISTER(0x4000440c)
#define USART_CR1_RE (1u << 2)
#define USART_CR1_TE (1u << 3)
#define USART_CR1_RXNEIE (1u << 5)
#define USART_CR1_UE (1u << 13)

#define RNG_CR REGISTER(0x50060800)
#define RNG_CR_RNGEN (1u << 2)
#define RNG_SR REGISTER(0x50060804)
#define RNG_SR_DRDY (1u << 0)
#define RNG_SR_CECS (1u << 1)
#define RNG_SR_SECS (1u << 2)
#define RNG_SR_CEIS (1u << 5)
#define RNG_SR_SEIS (1u << 6)
#define RNG_DR REGISTER(0x50060808)

#define IWDG_KR REGISTER(0x40003000)
#define IWDG_KEY_RELOAD 0xaaaau
#define IWDG_KEY_ENABLE 0xccccu
#define IWDG_KEY_WRITE_ACCESS 0x5555u
#define IWDG_PR REGISTER(0x40003004)
#define IWDG_RLR REGISTER(0x40003008)
#define IWDG_SR REGISTER(0x4000300c)
#define IWDG_SR_PVU (1u << 0)
#define IWDG_SR_RVU (1u << 1)

/* `value`, moved to where `mask` lies. */
#define FIELD(mask, value) ((uint32_t)(value) * ((mask) & -(mask)))

#endif
