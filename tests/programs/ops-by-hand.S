/*
 * A loop of PASSES passes that is short enough to compile by hand: it loads from an address that
 * must be computed, adds, stores, and counts down. tests/qemu/ops.bats has the counts.
 */
        .globl  _start
        .text
_start:
#if defined __x86_64__
        lea     data(%rip), %rsi
        mov     $PASSES, %ecx
1:      mov     8(%rsi), %rax
        lea     (%rbx, %rax), %rbx
        mov     %rbx, (%rsi)
        sub     $1, %rcx
        jnz     1b
        mov     $60, %eax
        xor     %edi, %edi
        syscall
#elif defined __aarch64__
        ldr     x1, =data
        mov     x2, #PASSES
1:      ldr     x3, [x1, #8]
        add     x4, x4, x3
        str     x4, [x1]
        sub     x2, x2, #1
        cbnz    x2, 1b
        mov     x8, #93
        mov     x0, #0
        svc     #0
#elif defined __riscv
        .option norelax
        lla     a1, data
        li      a2, PASSES
1:      ld      a3, 8(a1)
        add     a4, a4, a3
        sd      a4, 0(a1)
        addi    a2, a2, -1
        bnez    a2, 1b
        li      a7, 93
        li      a0, 0
        ecall
#endif
        .data
        .balign 16
data:   .zero   16
