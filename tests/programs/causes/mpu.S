/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For a Cortex-R5, at address 0. It loads 41 times from a region of the MPU that is smaller than a
 * page, and as often from a whole page. Then it exits through semihosting.
 */
#define SMALL 0x10000
#define WHOLE 0x20000

.macro  region number, base, size_bits
        mov     r0, #\number
        mcr     p15, 0, r0, c6, c2, 0
        mov     r0, #\base
        mcr     p15, 0, r0, c6, c1, 0
        mov     r0, #0x300
        mcr     p15, 0, r0, c6, c1, 4
        mov     r0, #(\size_bits - 1) * 2 + 1
        mcr     p15, 0, r0, c6, c1, 2
.endm

.macro  loads name, address
        .type   \name, %function
\name:  mov     r1, #\address
        mov     r2, #41
1:      ldr     r0, [r1]
        subs    r2, r2, #1
        bne     1b
        bx      lr
        .size   \name, . - \name
.endm

        .text
        .arm
        .globl  _start
_start: region  0, 0, 24
        region  1, SMALL, 5
        mrc     p15, 0, r0, c1, c0, 0
        orr     r0, r0, #1
        mcr     p15, 0, r0, c1, c0, 0
        bl      small
        bl      whole
        mov     r0, #0x18
        ldr     r1, =0x20026
        svc     0x123456
        loads   small, SMALL
        loads   whole, WHOLE
