/*
 * For check-core.sh. It runs 19 instructions, and ends with status 0 only if the tool can change a
 * system call's arguments and result, and can follow a fault into its handler.
 */
#include <asm/unistd.h>

#define FIRST_VIRTUAL_ID 5000000
#define SIGSEGV 11

    .text
    .globl _start
_start:
    mov x8, #__NR_getpid
    svc #0
    mov w19, w0

    mov x1, #0
    mov x8, #__NR_kill
    svc #0
    add w19, w19, w0

    mov x0, #SIGSEGV
    adr x1, action
    mov x2, #0
    mov x3, #8
    mov x8, #__NR_rt_sigaction
    svc #0
    str w19, [x2]

handler:
    movz w1, #FIRST_VIRTUAL_ID & 0xffff
    movk w1, #FIRST_VIRTUAL_ID >> 16, lsl #16
    cmp w19, w1
    cset w0, ne
    mov x8, #__NR_exit_group
    svc #0

    .data
action:
    .quad handler, 0, 0, 0

    .section .note.GNU-stack, "", @progbits
