/*
 * A kernel for aarch64's machine virt, linked at 0x40230000, which ends by powering it off. The MMU
 * stays off, so a walk reads no tables. Only the pages of `victims` push one another out of the TLB.
 */
#include "causes.h"

#define FRESH 0x40408000
#define SHARED 0x40428000
#define GIC_DISTRIBUTOR 0x8000000
#define GIC_CPU 0x8010000
#define UART 0x9000000
#define SYSTEM_OFF 0x84000008

#define REPEAT(count) mov x9, count; 1:
#define AGAIN subs x9, x9, 1; b.ne 1b

        .text
        .globl  _start
FUNCTION(_start):
        adr     x0, vectors
        msr     vbar_el1, x0
        ldr     x20, =GIC_DISTRIBUTOR
        ldr     x21, =GIC_CPU
        mov     w0, 0xff
        str     w0, [x21, 4]
        mov     w0, 1
        str     w0, [x20]
        str     w0, [x21]
        bl      rewritten
        .irp    step, walks, victims, far_calls, mmio, rewrite, beside_code, states, calls, \
                faults, irqs, requests, flushes
        bl      \step
        .endr
        ldr     x0, =SYSTEM_OFF
        hvc     0
END(_start)

FUNCTION(walks):
        ldr     x1, =FRESH
        REPEAT(10)
        ldr     x0, [x1]
        add     x1, x1, PAGE
        AGAIN
        REPEAT(20)
        str     x0, [x1]
        add     x1, x1, PAGE
        AGAIN
        ret
END(walks)

/* Each page takes a walk at first, and is among the victims after that. */
FUNCTION(victims):
        ldr     x1, =SHARED
        add     x2, x1, TLB_SPAN
        REPEAT(16)
        ldr     x0, [x1]
        ldr     x0, [x2]
        AGAIN
        ret
END(victims)

FUNCTION(far_calls):
        mov     x19, x30
        REPEAT(40)
        bl      far_away
        AGAIN
        ret     x19
END(far_calls)

/* None of these accesses is the last of its TB. */
FUNCTION(mmio):
        ldr     x1, =UART
        REPEAT(50)
        ldr     w0, [x1, 0x18]
        AGAIN
        REPEAT(60)
        str     wzr, [x1, 0x38]
        AGAIN
        ret
END(mmio)

FUNCTION(rewrite):
        mov     x19, x30
        adr     x1, rewritten
        ldr     w0, [x1]
        REPEAT(11)
        str     w0, [x1]
        bl      rewritten
        AGAIN
        ret     x19
END(rewrite)

FUNCTION(beside_code):
        adr     x1, rewritten
        REPEAT(12)
        str     x0, [x1, 0x800]
        AGAIN
        ret
END(beside_code)

FUNCTION(states):
        REPEAT(13)
        msr     daifclr, 8
        AGAIN
        ret
END(states)

FUNCTION(calls):
        REPEAT(14)
        svc     0
        AGAIN
        ret
END(calls)

FUNCTION(faults):
        REPEAT(15)
        udf     0
        AGAIN
        ret
END(faults)

/* It interrupts itself. */
FUNCTION(irqs):
        msr     daifclr, 2
        mov     w1, 2 << 24
        REPEAT(16)
        str     w1, [x20, 0xf00]
        AGAIN
        msr     daifset, 2
        ret
END(irqs)

/* With interrupts masked. Once the jump after the store is chained, its target does not start. */
FUNCTION(requests):
        REPEAT(22)
        str     w1, [x20, 0xf00]
        AGAIN
        ret
END(requests)

FUNCTION(flushes):
        REPEAT(17)
        tlbi    vmalle1
        AGAIN
        REPEAT(18)
        tlbi    vae1, xzr
        AGAIN
        REPEAT(19)
        tlbi    vmalle1is
        AGAIN
        ret
END(flushes)

        .ltorg

        .org    0x800
vectors:
        .org    0xa00
/* An undefined instruction has class 0, and must be skipped. */
FUNCTION(on_exception):
        mrs     x10, esr_el1
        lsr     x10, x10, 26
        mrs     x11, elr_el1
        cbnz    x10, 1f
        add     x11, x11, 4
1:      msr     elr_el1, x11
        eret
END(on_exception)

        .org    0xa80
FUNCTION(on_irq):
        ldr     w10, [x21, 0xc]
        str     w10, [x21, 0x10]
        eret
END(on_irq)

        .org    PAGE
FUNCTION(far_away):
        ret
END(far_away)

        .org    2 * PAGE
FUNCTION(rewritten):
        ret
END(rewritten)
        .org    3 * PAGE
