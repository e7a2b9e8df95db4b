/* A bootloader that starts the application only if its signature is good. */
#include "../core/gold448.h"
#include "platform.h"

#ifdef GOLD448_EXAMPLE /* so that a build of every source in the export is not disturbed */

#define SIGNATURE ((const uint8_t *)0x08020000)
#define APPLICATION ((const image_header *)0x08020200)
#define APPLICATION_MAX_SIZE (0x08100000u - 0x08020200u)
#define VECTOR_TABLE_OFFSET (*(volatile uintptr_t *)0xE000ED08)

static const uint8_t trusted_key[GOLD448_ED448_KEY_SIZE] = {PUBLIC_KEY};

static int is_signed(const image_header *image)
{
    /* The size is not to be trusted yet. It is among the signed bytes. */
    size_t size = (size_t)image->size;
    if (size < sizeof *image || size > APPLICATION_MAX_SIZE)
        return 0;
    const uint8_t *bytes = (const uint8_t *)image;
    return gold448_ed448_verify(SIGNATURE, trusted_key, bytes, size, NULL, 0) == GOLD448_OK;
}

static void start(const image_header *image)
{
    VECTOR_TABLE_OFFSET = (uintptr_t)image;
    __asm__ volatile("dsb; msr msp, %0; bx %1" : : "r"(image->stack_top), "r"(image->reset));
}

void reset(void)
{
    if (is_signed(APPLICATION)) {
        say("boot: the signature is good\n");
        start(APPLICATION);
    }
    say("boot: refused, the image is not signed by the trusted key\n");
    stop(1);
}

#endif
