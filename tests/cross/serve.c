/* Serves calls to the library over stdin and stdout, with no C library: see qemu_library.py.
 * A request is a header and the arena's first `size` bytes; so is the reply, with the result in
 * place of the function. */
#include <stddef.h>
#include <stdint.h>

enum { ARGUMENTS = 8 };
typedef int (*function)(size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t);

_Alignas(64) uint8_t arena[1 << 20];

#ifdef __aarch64__
enum { READ = 63, WRITE = 64, EXIT = 93 };
__asm__(".globl _start\n_start: bl serve");

static long system_call(long number, long a, void *b, size_t c)
{
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = (long)b, x2 __asm__("x2") = (long)c;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}
#else
enum { READ = 0, WRITE = 1, EXIT = 60 };
__asm__(".globl _start\n_start: call serve");

static long system_call(long number, long a, void *b, size_t c)
{
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
    return number;
}
#endif

/* The compiler calls these for large structs. */
void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}

void *memset(void *to, int value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile uint8_t *)to)[i] = (uint8_t)value;
    return to;
}

static void transfer(long direction, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const long count =
            system_call(direction, direction == WRITE, (uint8_t *)data + done, size - done);
        if (count <= 0)
            system_call(EXIT, 0, NULL, 0);
        done += (size_t)count;
    }
}

void serve(void)
{
    for (;;) {
        struct {
            size_t word, size, arguments[ARGUMENTS];
        } header;
        transfer(READ, &header, sizeof header);
        transfer(READ, arena, header.size);
        const size_t *a = header.arguments;
        header.word =
            (size_t)((function)header.word)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
        transfer(WRITE, &header, sizeof header);
        transfer(WRITE, arena, header.size);
    }
}
