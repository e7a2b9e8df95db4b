/* Every board's layout, within the FLASH and RAM that its link.ld declares. */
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
