/* STM32F407VG. Only SRAM1 is used: SRAM2 is slower, and QEMU has no CCM. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 1024K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 112K
}

ENTRY(cortex_m_reset)

SECTIONS
{
    .vectors : { KEEP(*(.vectors)) } > FLASH
    .text : { *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.*) . = ALIGN(4); } > FLASH

    /* The stack is lowest, so that an overflow faults instead of overwriting data. */
    .stack (NOLOAD) : ALIGN(8)
    {
        link_stack_limit = .;
        . += 12K;
        link_stack_top = .;
    } > RAM

    .bss (NOLOAD) : ALIGN(8)
    {
        link_bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        link_bss_end = .;
    } > RAM

    .data : ALIGN(4)
    {
        link_data_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        link_data_end = .;
    } > RAM AT > FLASH
    link_data_image = LOADADDR(.data);

    /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
}
