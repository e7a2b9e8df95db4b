/* The whole firmware of a PC in Bochs: it enters long mode, and then makes one call each time the
 * debugger resumes it. bochs.py defines the addresses, and fills in and reads the mailbox. */
#define AT(label) (ROM + label - start)

#define FUNCTION (MAILBOX + 0)
#define STACK_POINTER (MAILBOX + 8)
#define ARGUMENT(n) (MAILBOX + 16 + 8 * n)

start:
    .code16
    cli
    lgdtl %cs:(gdt_pointer - start)
    movl $0x620, %eax /* PAE, OSFXSR, OSXMMEXCPT */
    movl %eax, %cr4
    movl $AT(level_4), %eax
    movl %eax, %cr3
    movl $0xc0000080, %ecx /* EFER */
    rdmsr
    orl $0x100, %eax /* long mode */
    wrmsr
    movl $0x80000033, %eax /* paging, protection and the FPU */
    movl %eax, %cr0
    ljmpl $8, $AT(long_mode)

    .code64
long_mode:
    movl $16, %eax
    movl %eax, %ss
    movl $STACK + STACK_SIZE, %esp
    lidt AT(idt_pointer)

    /* Bochs scrambles a RAM image unless its pages are first touched in order. */
    movl $IMAGE, %esi
1:  movb (%rsi), %al
    addl $4096, %esi
    cmpl $RAM_END, %esi
    jb 1b

    /* As a system would, enable the state that both it and the processor know. r15 = XCR0. */
    xorl %r15d, %r15d
    movl $1, %eax
    cpuid
    btl $26, %ecx /* XSAVE */
    jnc wait
    movl $13, %eax
    xorl %ecx, %ecx
    cpuid
    andl SYSTEM_SAVES, %eax
    jz wait
    movl %eax, %r15d
    movq %cr4, %rdx
    btsl $18, %edx /* OSXSAVE */
    movq %rdx, %cr4
    xorl %ecx, %ecx
    xorl %edx, %edx
    xsetbv

.macro transfer op, area
    movl %r15d, %eax
    xorl %edx, %edx
    fx\op \area
    testl %eax, %eax
    jz 1f
    x\op \area
1:
.endm

.macro fill area, size, word
    movl $\area, %edi
    movl $\size / 8, %ecx
    movabsq $\word, %rax
    rep stosq
.endm

wait:
    xchgw %bx, %bx /* Bochs's breakpoint */
    fill STACK, STACK_SIZE, 0xa5a5a5a5a5a5a5a5
    transfer rstor, AT(no_state)
    movq STACK_POINTER, %rsp
    .irp n, 9, 8, 7, 6
    pushq ARGUMENT(\n)
    .endr
    movq ARGUMENT(0), %rdi
    movq ARGUMENT(1), %rsi
    movq ARGUMENT(2), %rdx
    movq ARGUMENT(3), %rcx
    movq ARGUMENT(4), %r8
    movq ARGUMENT(5), %r9
    .irp register, eax, ebx, ebp, r10d, r11d, r12d, r13d, r14d
    xorl %\register, %\register
    .endr
    movl $-1, EXCEPTION
    call *FUNCTION
    movl %eax, RESULT
    transfer save, VECTOR_STATE
    jmp wait

    .org MEMSET - ROM
    movq %rdi, %r8
    movl %esi, %eax
    movq %rdx, %rcx
    rep stosb
    movq %r8, %rax
    ret

    .balign 16
handlers:
    .set number, 0
    .rept 32
    movl $number, EXCEPTION
    jmp wait
    .balign 16
    .set number, number + 1
    .endr

idt:
    .set number, 0
    .rept 32
    .word handlers - start + 16 * number, 8, 0x8e00, ROM >> 16, 0, 0, 0, 0
    .set number, number + 1
    .endr
idt_pointer:
    .word idt_pointer - idt - 1
    .quad AT(idt)

    .balign 8
gdt:
    .quad 0, 0x00209b0000000000, 0x0000930000000000 /* none, code and data */
gdt_pointer:
    .word gdt_pointer - gdt - 1
    .long AT(gdt)

    .balign 4096, 0
no_state:
    .skip 24
    .long 0x1f80 /* MXCSR's default */

    /* RAM at its own addresses, in pages of 2 MB. ROM is read-only, so each is marked as used. */
    .balign 4096, 0
level_4:
    .quad AT(level_3) + 0x23
    .balign 4096, 0
level_3:
    .quad AT(level_2) + 0x23
    .balign 4096, 0
level_2:
    .set number, 0
    .rept RAM_END >> 21
    .quad (number << 21) + 0xe3
    .set number, number + 1
    .endr

    .org 0xfff0
    .code16
    ljmp $ROM >> 4, $0
    .org 0x10000
