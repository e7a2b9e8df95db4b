/* The MSP430F1611's registers by their addresses, the masks of their bits, and the offsets of the
 * vectors. The names are TI's. docs/internals/registers.md says how they were checked. */
#ifndef GOLD448_REGISTERS_H
#define GOLD448_REGISTERS_H

#define IE1 0x00
#define URXIE0 0x40
#define IFG1 0x02
#define OFIFG 0x02
#define UTXIFG0 0x80
#define ME1 0x04
#define URXE0 0x40
#define UTXE0 0x80
#define P3SEL 0x1b

#define BCSCTL1 0x57
#define XT2OFF 0x80
#define BCSCTL2 0x58
#define SELS 0x08
#define SELM_2 0x80

#define U0CTL 0x70
#define SWRST 0x01
#define CHAR 0x10
#define U0TCTL 0x71
#define SSEL1 0x20
#define U0RCTL 0x72
#define URXEIE 0x08
#define OE 0x20
#define U0MCTL 0x73
#define U0BR0 0x74
#define U0BR1 0x75
#define U0RXBUF 0x76
#define U0TXBUF 0x77

#define TACTL 0x160
#define TAIFG 0x001
#define TAIE 0x002
#define TACLR 0x004
#define MC_1 0x010
#define MC_2 0x020
#define ID_3 0x0c0
#define TASSEL_2 0x200
#define TAR 0x170

#define TBCTL 0x180
#define TBSSEL_2 0x200
#define TBCCTL0 0x182
#define CCIE 0x010
#define TBCCR0 0x192

#define TIMERA1_VECTOR 0x0a
#define USART0RX_VECTOR 0x12
#define TIMERB0_VECTOR 0x1a

#endif
