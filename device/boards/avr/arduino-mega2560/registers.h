/* The ATmega2560's registers, by their addresses in data space, with the numbers of their bits and
 * of the vectors. The names are Atmel's. docs/internals/registers.md says how they were checked. */
#ifndef GOLD448_REGISTERS_H
#define GOLD448_REGISTERS_H

#define PORTE 0x2e
#define PE0 0
#define SMCR 0x53
#define SE 0

#define TIMSK1 0x6f
#define TOIE1 0
#define TCCR1A 0x80
#define TCCR1B 0x81
#define CS10 0
#define TCNT1L 0x84
#define TCNT1H 0x85

#define TIMSK3 0x71
#define OCIE3A 1
#define TCCR3A 0x90
#define TCCR3B 0x91
#define CS30 0
#define CS31 1
#define WGM32 3
#define OCR3AL 0x98
#define OCR3AH 0x99

#define UCSR0A 0xc0
#define U2X0 1
#define DOR0 3
#define UDRE0 5
#define UCSR0B 0xc1
#define TXEN0 3
#define RXEN0 4
#define RXCIE0 7
#define UCSR0C 0xc2
#define UCSZ00 1
#define UCSZ01 2
#define UBRR0L 0xc4
#define UBRR0H 0xc5
#define UDR0 0xc6

#define TIMER1_OVF_vect_num 20
#define USART0_RX_vect_num 25
#define TIMER3_COMPA_vect_num 32

#endif
