/* Calls a function by Windows' x64 convention, from the same registers and stack every time, and
 * records both as it leaves them. own_stack.c does this elsewhere, with calls that Windows lacks.
 */
#include <stdint.h>
#include <string.h>

enum { STACK_WORDS = 0x4000, ARGUMENTS = 8 };
enum { VECTORS = 0xe6 }; /* XSAVE's components: SSE, AVX, the masks and the rest of AVX-512 */

/* The caller fills these before each call, and reads them after it. */
__declspec(dllexport) _Alignas(64) uint8_t vector_state[4096]; /* as XSAVE lays it out */
__declspec(dllexport) uint64_t preserved[8];                   /* in the order of EACH_PRESERVED */
__declspec(dllexport) uint64_t stack[STACK_WORDS];

uint64_t own_rsp, function, result; /* Not static: the compiler cannot see the assembly use them. */

#define EACH_PRESERVED(X)                                                                          \
    X(rbx, 0) X(rbp, 8) X(rdi, 16) X(rsi, 24) X(r12, 32) X(r13, 40) X(r14, 48) X(r15, 56)
#define LOAD(name, offset) "mov preserved+" #offset "(%%rip), %%" #name "\n"
#define STORE(name, offset) "mov %%" #name ", preserved+" #offset "(%%rip)\n"
#define CLOBBER(name, offset) #name,
#define TRANSFER(op) "mov %[vectors], %%eax; xor %%edx, %%edx\n" op " vector_state(%%rip)\n"

__attribute__((noinline)) static void call_on(uint64_t *top)
{
    /* clang-format off */
    __asm__ volatile("mov %%rsp, own_rsp(%%rip); mov %[top], %%rsp\n"
                     EACH_PRESERVED(LOAD)
                     TRANSFER("xrstor")
                     "mov (%%rsp), %%rcx; mov 8(%%rsp), %%rdx\n"
                     "mov 16(%%rsp), %%r8; mov 24(%%rsp), %%r9\n"
                     "xor %%r10d, %%r10d; xor %%r11d, %%r11d\n"
                     "call *function(%%rip); mov %%rax, result(%%rip)\n"
                     TRANSFER("xsave")
                     EACH_PRESERVED(STORE)
                     "mov own_rsp(%%rip), %%rsp"
                     : [top] "+c"(top)
                     : [vectors] "i"(VECTORS)
                     : EACH_PRESERVED(CLOBBER) "rax", "rdx", "r8", "r9", "r10", "r11",
                       "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory");
    /* clang-format on */
}

/* `skew` lowers the stack pointer, by a multiple of 16. */
__declspec(dllexport) int record(uint64_t chosen, const uint64_t arguments[ARGUMENTS], int skew)
{
    _Alignas(64) uint64_t copy[STACK_WORDS]; /* Inside the thread's stack, as __chkstk assumes. */
    uint64_t *top = copy + STACK_WORDS - ARGUMENTS - skew / 8;
    memcpy(copy, stack, sizeof copy);
    memcpy(top, arguments, 8 * ARGUMENTS); /* The first four's place is the callee's to use. */
    function = chosen;
    call_on(top);
    memcpy(stack, copy, sizeof copy);
    return (int)result;
}
