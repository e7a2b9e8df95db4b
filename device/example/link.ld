/* For both programs; CMakeLists.txt gives the address. Neither has static RAM to set up. */
ENTRY(reset)

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.*) }
    .data 0x20000000 : { *(.data .data.*) *(.bss .bss.* COMMON) }
    /DISCARD/ : { *(.ARM.exidx*) }
}

link_image_size = SIZEOF(.text);
ASSERT(SIZEOF(.data) == 0, "static variables need start-up code, which this example lacks")
