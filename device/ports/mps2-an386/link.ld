MEMORY
{
    CODE (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
ENTRY(reset)
SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > CODE
    .ARM.exidx : { *(.ARM.exidx*) } > CODE
    .stack (NOLOAD) : { . += 12K; stack_top = .; } > RAM /* first, so it overflows into no data */
    .data : { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > CODE
    .bss : { *(.bss .bss.* COMMON) bss_end = .; } > RAM
    data_image = LOADADDR(.data);
}
