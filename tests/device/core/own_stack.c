/* Calls a function on a stack that the test can read afterwards. On x86-64 it starts with zeros in
 * the vector registers, and they are saved as it leaves them. */
#define _XOPEN_SOURCE 600
#include <stddef.h>
#include <ucontext.h>

typedef int (*function)(size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t);

_Alignas(64) unsigned char vector_state[4096]; /* as XSAVE lays it out */

static ucontext_t caller, callee;
static function target;
static const size_t *arguments;
static int result;

#ifdef __x86_64__
#include <cpuid.h>

enum { VECTORS = 0xe6 }; /* XSAVE's components: SSE, AVX, the masks and the rest of AVX-512 */
static _Alignas(64) const unsigned zeros[1024] = {[6] = 0x1f80 /* MXCSR's default */};
static int has_xsave;

#define TRANSFER(op, state)                                                                        \
    if (has_xsave)                                                                                 \
        __asm__ volatile("x" op " (%0)" : : "r"(state), "a"(VECTORS), "d"(0) : "memory");          \
    else                                                                                           \
        __asm__ volatile("fx" op " (%0)" : : "r"(state) : "memory")

__attribute__((constructor)) static void detect(void)
{
    unsigned a, b, c, d;
    has_xsave = __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE;
}
#else
#define TRANSFER(op, state)
#endif

static void enter(void)
{
    const size_t *a = arguments;
    TRANSFER("rstor", zeros);
    result = target(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    TRANSFER("save", vector_state);
}

int call_on_stack(function chosen, const size_t words[8], void *stack, size_t size)
{
    /* Only once, so that every call finds the same registers, and saves the same. */
    if (!target)
        getcontext(&callee);
    target = chosen;
    arguments = words;
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = size;
    callee.uc_link = &caller;
    makecontext(&callee, enter, 0);
    swapcontext(&caller, &callee);
    return result;
}
