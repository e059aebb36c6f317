/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A multiboot kernel for a PC with VGA and two vCPUs. Each function does one costly thing a known
 * number of times. It stops QEMU through isa-debug-exit with status 67.
 */
#include "causes.h"

#define STACK 0x90000
#define DIRECTORY 0x91000
#define DATA 0x210000
#define VGA_TEXT 0xb8000
#define LARGE_PAGE 0xe3
#define RET 0xc3

#define REPEAT(count) mov $count, %ecx; 1:
#define AGAIN dec %ecx; jnz 1b

        .text
        .code32
        .long   0x1badb002, 0, -0x1badb002
        .globl  _start
FUNCTION(_start):
        mov     $STACK, %esp
        movl    $LARGE_PAGE, DIRECTORY
        mov     $DIRECTORY, %eax
        mov     %eax, %cr3
        mov     $0x10, %eax
        mov     %eax, %cr4
        mov     $0x80000011, %eax
        mov     %eax, %cr0
        movb    $RET, VGA_TEXT
        .irp    step, pauses, atomics, ports, in_device, first_touch, refills
        call    \step
        .endr
        mov     $0x21, %al
        out     %al, $0xf4
        hlt
END(_start)

FUNCTION(pauses):
        REPEAT(37)
        pause
        AGAIN
        ret
END(pauses)

/* The host cannot do an atomic that is out of line. */
FUNCTION(atomics):
        REPEAT(23)
        lock incl STACK + 15
        lock incl STACK + 32
        AGAIN
        ret
END(atomics)

FUNCTION(ports):
        REPEAT(29)
        out     %al, $0x80
        AGAIN
        ret
END(ports)

FUNCTION(in_device):
        mov     $VGA_TEXT, %eax
        REPEAT(31)
        call    *%eax
        AGAIN
        ret
END(in_device)

.macro  touch_five
        .irp    page, 0, 1, 2, 3, 4
        mov     DATA + \page * PAGE, %edx
        .endr
.endm

FUNCTION(first_touch):
        touch_five
        ret
END(first_touch)

/* Each flush throws out the five pages, and that of this code. The stack is needed again once. */
FUNCTION(refills):
        mov     %cr3, %eax
        REPEAT(11)
        mov     %eax, %cr3
        touch_five
        AGAIN
        ret
END(refills)
