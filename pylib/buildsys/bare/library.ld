/* The library with no firmware, at the addresses of an STM32's flash and RAM. */
ENTRY(gold448_wipe)

SECTIONS
{
    .text 0x08000000 : { *(.text .text.*) *(.rodata .rodata.*) }
    .data 0x20000000 : { *(.data .data.*) *(.bss .bss.*) }
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
