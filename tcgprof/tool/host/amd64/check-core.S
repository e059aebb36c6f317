/*
 * For check-core.sh. It runs 19 instructions, and ends with status 0 only if the tool can change a
 * system call's arguments and result, and can follow a fault into its handler.
 */
#include <asm/unistd.h>

#define FIRST_VIRTUAL_ID 5000000
#define SA_RESTORER 0x04000000
#define SIGSEGV 11

    .text
    .globl _start
_start:
    mov $__NR_getpid, %eax
    syscall
    mov %eax, %ebx

    mov %eax, %edi
    xor %esi, %esi
    mov $__NR_kill, %eax
    syscall
    add %eax, %ebx

    mov $SIGSEGV, %edi
    lea action(%rip), %rsi
    xor %edx, %edx
    mov $8, %r10d
    mov $__NR_rt_sigaction, %eax
    syscall
    mov %ebx, (%rdx)

handler:
    cmp $FIRST_VIRTUAL_ID, %ebx
    setne %al
    movzbl %al, %edi
    mov $__NR_exit_group, %eax
    syscall

    .data
action:
    .quad handler, SA_RESTORER, handler, 0

    .section .note.GNU-stack, "", @progbits
