/*
 * A PC's whole ROM, linked at 0xf0000, so that a test need not wait for a BIOS. Each of CPUS
 * processors calls spin, of 200,000 instructions. The first also calls code in RAM that it rewrites
 * 100 times. It then stops QEMU through isa-debug-exit, with status 67 if that code gave the right sum.
 */
#define FUNCTION(name) .type name, @function; name
#define END(name) .size name, . - name
#define ROM 0xf0000
#define FINISHED 0x1000
#define STARTED 0x1004
#define RAM_CODE 0x2000
#define APIC_COMMAND 0xfee00300

        .text
        .code16
        .globl  _start
FUNCTION(_start):
        cli
        lgdtl   %cs:descriptor - _start
        mov     %cr0, %eax
        or      $1, %al
        mov     %eax, %cr0
        ljmpl   $8, $boot
END(_start)

        .code32
FUNCTION(boot):
        mov     $16, %eax
        mov     %eax, %ds
        mov     %eax, %ss
        mov     $1, %ebx
        lock xadd %ebx, STARTED
        lea     8(%ebx), %esp
        shl     $12, %esp
#ifdef SHUTTLE
        imul    $1000, %ebx, %ecx
        call    shuttle
#endif
        test    %ebx, %ebx
        jnz     1f
        /* INIT, then start at ROM, to all the others. */
        movl    $0xc4500, APIC_COMMAND
        movl    $0xc4600 + (ROM >> 12), APIC_COMMAND
1:      call    spin
        lock incl FINISHED
        test    %ebx, %ebx
        jnz     3f
        call    rewrite
2:      pause
        cmpl    $CPUS, FINISHED
        jne     2b
        sub     $5050 - 0x21, %eax
        out     %al, $0xf4
3:      hlt
        jmp     3b
END(boot)

FUNCTION(spin):
        mov     $200000 / 2 - 1, %ecx
1:      dec     %ecx
        jnz     1b
        ret
END(spin)

#ifdef SHUTTLE
/* 3 instructions, and 3 for each pass. The first processor makes none, so the second translates the jmp. */
FUNCTION(shuttle):
        sub     $1, %ecx
        js      1f
        jmp     shuttle
1:      ret
END(shuttle)
#endif

/* Adds up 100 to 1, each with a new "add $n, %eax; ret". 4 + 100 * 4 + 1 instructions. */
FUNCTION(rewrite):
        xor     %eax, %eax
        mov     $100, %ecx
        movb    $0x05, RAM_CODE
        movb    $0xc3, RAM_CODE + 5
1:      mov     %ecx, RAM_CODE + 1
        call    RAM_CODE
        dec     %ecx
        jnz     1b
        ret
END(rewrite)

        .p2align 3
segments:
        .quad   0, 0x00cf9b000000ffff, 0x00cf93000000ffff
descriptor:
        .word   23
        .long   segments

        .org    0xfff0
        .code16
        ljmp    $ROM >> 4, $0
        .org    0x10000
