/*
 * A PC's whole ROM, linked at 0xf0000. It runs with paging, and stops QEMU through isa-debug-exit
 * with status 67. No two pages in use share a TLB entry, but those of `victims`.
 */
#include "causes.h"

#define ROM 0xf0000
#define IDT 0x1000
#define RAM_CODE 0x2000
#define STACK 0x4000
#define DIRECTORY 0x4000
#define TABLE 0x5000
#define FRESH 0x108000
#define SHARED 0x128000
#define APIC 0x3ff000
#define LARGE 0x400000
#define PRESENT_AND_DIRTY 0x63

#define REPEAT(count) mov $count, %ecx; 1:
#define AGAIN dec %ecx; jnz 1b
#define GATE(vector, handler) \
        movl $0x80000 + handler - _start, IDT + 8 * vector; movl $ROM + 0x8e00, IDT + 8 * vector + 4

        .text
        .code16
        .globl  _start
FUNCTION(_start):
        lgdtl   %cs:gdt_descriptor - _start
        lidtl   %cs:idt_descriptor - _start
        mov     $1, %ax
        lmsw    %ax
        ljmpl   $8, $boot
END(_start)

        .code32
FUNCTION(boot):
        mov     $16, %eax
        mov     %eax, %ds
        mov     %eax, %ss
        mov     $STACK, %esp
        GATE(6, on_undefined)
        GATE(0x40, on_call)
        GATE(0x50, on_irq)
        mov     $1024 * PAGE + PRESENT_AND_DIRTY, %eax
        REPEAT(1024)
        sub     $PAGE, %eax
        mov     %eax, TABLE - 4(, %ecx, 4)
        AGAIN
        movl    $0xfee00000 + PRESENT_AND_DIRTY, TABLE + 4 * (APIC / PAGE)
        movl    $TABLE + PRESENT_AND_DIRTY, DIRECTORY
        movl    $0x80 + PRESENT_AND_DIRTY, DIRECTORY + 4
        mov     $DIRECTORY, %eax
        mov     %eax, %cr3
        mov     $0x10, %eax
        mov     %eax, %cr4
        mov     $0x80000011, %eax
        mov     %eax, %cr0
        movl    $0x1ff, APIC + 0xf0
        /* "ret", which runs once so that its page has code. */
        movb    $0xc3, RAM_CODE
        call    RAM_CODE
        .irp    step, walks, victims, far_calls, mmio, ports, rewrite, beside_code, states, \
                calls, faults, irqs, requests, flushes, remap
        call    \step
        .endr
        mov     $0x21, %al
        out     %al, $0xf4
        hlt
END(boot)

FUNCTION(walks):
        mov     $FRESH, %ebx
        REPEAT(10)
        mov     (%ebx), %eax
        add     $PAGE, %ebx
        AGAIN
        REPEAT(20)
        mov     %eax, (%ebx)
        add     $PAGE, %ebx
        AGAIN
        ret
END(walks)

/* Each page takes a walk at first, and is among the victims after that. */
FUNCTION(victims):
        REPEAT(16)
        mov     SHARED, %eax
        mov     SHARED + TLB_SPAN, %eax
        AGAIN
        ret
END(victims)

FUNCTION(far_calls):
        REPEAT(40)
        call    far_away
        AGAIN
        ret
END(far_calls)

/* None of these accesses is the last of its TB. */
FUNCTION(mmio):
        REPEAT(50)
        mov     APIC + 0x30, %eax
        AGAIN
        REPEAT(60)
        movl    $0, APIC + 0x80
        AGAIN
        ret
END(mmio)

FUNCTION(ports):
        REPEAT(70)
        in      $0x80, %al
        AGAIN
        REPEAT(80)
        out     %al, $0x80
        AGAIN
        ret
END(ports)

FUNCTION(rewrite):
        REPEAT(11)
        movb    $0xc3, RAM_CODE
        call    RAM_CODE
        AGAIN
        ret
END(rewrite)

FUNCTION(beside_code):
        REPEAT(12)
        mov     %eax, RAM_CODE + 0x800
        AGAIN
        ret
END(beside_code)

FUNCTION(states):
        REPEAT(13)
        pushf
        popf
        AGAIN
        ret
END(states)

FUNCTION(calls):
        REPEAT(14)
        int     $0x40
        AGAIN
        ret
END(calls)

FUNCTION(faults):
        REPEAT(15)
        ud2
        AGAIN
        ret
END(faults)

/* It interrupts itself. */
FUNCTION(irqs):
        sti
        REPEAT(16)
        movl    $0x44050, APIC + 0x300
        AGAIN
        cli
        ret
END(irqs)

/* With interrupts masked. Once the jump after the store is chained, its target does not start. */
FUNCTION(requests):
        REPEAT(22)
        movl    $0x44050, APIC + 0x300
        AGAIN
        ret
END(requests)

FUNCTION(flushes):
        mov     %cr3, %eax
        REPEAT(17)
        mov     %eax, %cr3
        AGAIN
        REPEAT(18)
        invlpg  FRESH
        AGAIN
        REPEAT(19)
        mov     LARGE, %eax
        invlpg  LARGE
        AGAIN
        ret
END(flushes)

/* Puts RAM at 0xc0000. That changes both of the CPU's address spaces: the usual one, and SMM's. */
FUNCTION(remap):
        mov     $0x80000058, %eax
        mov     $0xcf8, %dx
        out     %eax, %dx
        mov     $0x33, %al
        mov     $0xcfe, %dx
        out     %al, %dx
        ret
END(remap)

FUNCTION(on_undefined):
        addl    $2, (%esp)
        iret
END(on_undefined)

FUNCTION(on_call):
        iret
END(on_call)

FUNCTION(on_irq):
        movl    $0, APIC + 0xb0
        iret
END(on_irq)

        .p2align 3
segments:
        .quad   0, 0x00cf9b000000ffff, 0x00cf93000000ffff
gdt_descriptor:
        .word   23
        .long   segments
idt_descriptor:
        .word   0x7ff
        .long   IDT

        .org    PAGE
FUNCTION(far_away):
        ret
END(far_away)

        .org    0xfff0
        .code16
        ljmp    $ROM >> 4, $0
        .org    0x10000
