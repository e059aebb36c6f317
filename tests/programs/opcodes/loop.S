/*
 * 1,000 passes of one add, one floating-point divide and one indirect call. No other instruction
 * has their mnemonics. Build with -nostdlib.
 */
#define PASSES 1000

#define FUNCTION(name) .globl name; .type name, %function; name:
#define END(name) .size name, . - name

        .text
#if defined __x86_64__
FUNCTION(_start)
        mov     $PASSES, %ebx
        mov     $1, %eax
        lea     leaf(%rip), %rbp
        cvtsi2sd %ebx, %xmm0
        cvtsi2sd %eax, %xmm1
1:      add     $3, %ecx
        divsd   %xmm1, %xmm0
        call    *%rbp
        dec     %ebx
        jne     1b
        mov     $60, %eax
        mov     $0, %edi
        syscall
END(_start)
FUNCTION(leaf)
        ret
END(leaf)

#elif defined __aarch64__
FUNCTION(_start)
        mov     x19, #PASSES
        adr     x20, leaf
        fmov    d0, #3.0
        fmov    d1, #1.0
1:      add     x2, x2, #3
        fdiv    d0, d0, d1
        blr     x20
        subs    x19, x19, #1
        b.ne    1b
        mov     x8, #93
        mov     x0, #0
        svc     #0
END(_start)
FUNCTION(leaf)
        ret
END(leaf)

#elif defined __riscv
        .option norvc
FUNCTION(_start)
        li      s1, PASSES
        li      s3, 1
        fcvt.d.w fa0, s1
        fcvt.d.w fa1, s3
        jal     s2, 1f          /* leaves the address of the next instruction in s2 */
        ret
1:      add     a2, a2, s3
        fdiv.d  fa0, fa0, fa1
        jalr    s2
        sub     s1, s1, s3
        bnez    s1, 1b
        li      a7, 93
        li      a0, 0
        ecall
END(_start)

#elif defined __arm__
        .syntax unified
        .thumb
FUNCTION(_start)
        movw    r4, #PASSES
        ldr     r5, =leaf
        vmov.f64 d0, #3.0
        vmov.f64 d1, #1.0
1:      adds    r2, #3
        vdiv.f64 d0, d0, d1
        blx     r5
        subs    r4, #1
        bne     1b
        movs    r7, #1
        movs    r0, #0
        svc     #0
END(_start)
        .ltorg
/* In the other instruction set. */
        .arm
        .balign 4
FUNCTION(leaf)
        bx      lr
END(leaf)
#endif

        .section .note.GNU-stack, "", %progbits
