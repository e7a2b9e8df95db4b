/* What both programs share: the start of an image, and a console by semihosting.
 * Semihosting needs QEMU or a debugger. Without one, replace `say` and `stop`. */
#ifndef GOLD448_EXAMPLE_PLATFORM_H
#define GOLD448_EXAMPLE_PLATFORM_H

#include <stdint.h>

#define STACK_TOP 0x20004000u

/* A vector table. The processor ignores its eighth word, so that holds the image's size. */
typedef struct {
    uint32_t stack_top;
    void (*reset)(void);
    void (*faults[5])(void);
    const void *size;
} image_header;

#ifdef GOLD448_EXAMPLE
extern const char link_image_size[];

void reset(void);

static inline void semihost(uint32_t operation, const void *argument)
{
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static inline void say(const char *text)
{
    semihost(0x04, text); /* SYS_WRITE0 */
}

static inline _Noreturn void stop(uint32_t status)
{
    const uint32_t reason[2] = {0x20026, status}; /* ADP_Stopped_ApplicationExit */
    for (;;)
        semihost(0x20, reason); /* SYS_EXIT_EXTENDED */
}

static void fault(void)
{
    stop(2);
}

__attribute__((section(".vectors"), used)) static const image_header vectors = {
    STACK_TOP, reset, {fault, fault, fault, fault, fault}, link_image_size};
#endif

#endif
