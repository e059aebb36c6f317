/*
 * A bare machine that runs a loop as the kernel and another as the user, and then stops QEMU.
 *
 * For x86 it is a PC's whole ROM, linked at 0xf0000, which ends in a triple fault. It also runs code in 16-bit mode, patches an instruction, and runs a function where
 * Linux's first one lies in physical memory. For aarch64 it is a kernel for the machine virt.
 */
#define FUNCTION(name) .type name, %function; name
#define END(name) .size name, . - name

        .text
        .globl  _start

#ifdef __aarch64__

/* 2,008 instructions, and 3 in the handler. */
FUNCTION(_start):
        mov     x0, #1000
1:      subs    x0, x0, #1
        b.ne    1b
        adr     x0, vectors
        msr     vbar_el1, x0
        adr     x0, user
        msr     elr_el1, x0
        mov     x0, #0x3c0
        msr     spsr_el1, x0
        eret
END(_start)

/* 602 instructions. */
FUNCTION(user):
        mov     x0, #300
1:      subs    x0, x0, #1
        b.ne    1b
        svc     #0
END(user)

        .p2align 11
vectors:
        .skip   0x400
FUNCTION(power_off):
        mov     x0, #0x84000000
        add     x0, x0, #8
        hvc     #0
END(power_off)

#else

#define LINUX_TEXT 0x1000000

        .code16
/* 6 instructions, after the one at the reset vector. Read as 32-bit code, the first is too long. */
FUNCTION(_start):
        xor     $0x1234, %ax
        lgdtl   %cs:table - _start
        mov     %cr0, %eax
        or      $1, %al
        mov     %eax, %cr0
        ljmpl   $0x08, $kernel
END(_start)

        .code32
/* 3 + 3 + 2,001 + 8 instructions, and 4 at LINUX_TEXT. */
FUNCTION(kernel):
        mov     $0x10, %eax
        mov     %eax, %ds
        mov     %eax, %ss
        mov     $0x8000, %esp
        movl    $0xc3d0f7, LINUX_TEXT   /* not %eax; ret */
        call    LINUX_TEXT
        mov     $1000, %ecx
1:      dec     %ecx
        jnz     1b
        movb    $0xd8, LINUX_TEXT + 1   /* neg %eax */
        call    LINUX_TEXT
        push    $0x23
        push    $0x7000
        push    $0x3002                 /* IOPL 3 */
        push    $0x1b
        push    $user
        iret
END(kernel)

/* 604 instructions. */
FUNCTION(user):
        mov     $300, %ecx
1:      dec     %ecx
        jnz     1b
        mov     $0x21, %al
        out     %al, $0x80
        hlt
END(user)

        .p2align 3
flat:   .quad   0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00cffb000000ffff, 0x00cff3000000ffff
table:  .word   . - flat - 1
        .long   flat

        .org    0xfff0
        .code16
        ljmp    $0xf000, $0
        .org    0x10000

#endif
