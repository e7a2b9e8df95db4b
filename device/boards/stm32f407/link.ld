/* STM32F407VG. Only SRAM1 is used: SRAM2 is slower, and QEMU has no CCM. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 768K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 112K
}

/* The key store, sectors 10 and 11, begins where the image must end. */
link_store = ORIGIN(FLASH) + LENGTH(FLASH);
