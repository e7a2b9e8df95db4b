/* STM32F411RE. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}

/* The key store, sectors 6 and 7, begins where the image must end. */
link_store = ORIGIN(FLASH) + LENGTH(FLASH);
