/* The secure aliases of two SSRAMs. The first stands in for flash. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x10000000, LENGTH = 1024K
    RAM (rw) : ORIGIN = 0x38000000, LENGTH = 128K
}
