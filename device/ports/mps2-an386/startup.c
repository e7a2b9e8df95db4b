#include <stdint.h>
#include <string.h>

extern char stack_top[], data_image[], data_start[], data_end[], bss_end[];
int main(void);

static void restart(void)
{
    for (;;)
        *(volatile uint32_t *)0xe000ed0c = 0x05fa0004; /* AIRCR: SYSRESETREQ */
}

void reset(void)
{
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(data_end, 0, (uintptr_t)bss_end - (uintptr_t)data_end);
    main();
    restart();
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[3])(void); /* reset, NMI and hard fault */
} vectors = {stack_top, {reset, restart, restart}};
