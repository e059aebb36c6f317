#define FUNCTION(name) .type name, @function; name
#define END(name) .size name, . - name

        .arch   armv8.1-a
        .text
        .globl  _start
FUNCTION(_start):                       /* Ir 12 */
        mov     x0, #10
        bl      count_down
        bl      frameless
        bl      indirect
        bl      tail_caller
        bl      exclusive
        bl      atomics
        bl      returns_by_jump
        bl      leaf
        mov     x0, #5
        mov     x8, #93
        svc     #0
END(_start)

FUNCTION(count_down):                   /* Ir 21, Bc 10 */
        subs    x0, x0, #1
        b.ne    count_down
        ret
END(count_down)

FUNCTION(leaf):                         /* Ir 2, five times */
        nop
        ret
END(leaf)

/* Its callee has the same stack pointer as its caller. */
FUNCTION(frameless):                    /* Ir 3 */
        mov     x19, x30
        bl      leaf
        ret     x19
END(frameless)

FUNCTION(indirect):                     /* Ir 5, Bi 2 */
        stp     x29, x30, [sp, #-16]!
        adr     x1, leaf
        blr     x1
        ldp     x29, x30, [sp], #16
        br      x1
END(indirect)

FUNCTION(tail_caller):                  /* Ir 2 */
        nop
        b       leaf
END(tail_caller)

/* The load and the store are in two superblocks, and no store fails. */
FUNCTION(exclusive):                    /* Ir 703, Bc 300 */
        adr     x1, word
        mov     x3, #100
1:      ldxr    x2, [x1]
        tbnz    x2, #63, 2f
        add     x2, x2, #1
        stxr    w4, x2, [x1]
        cbnz    w4, 1b
2:      subs    x3, x3, #1
        b.ne    1b
        ret
END(exclusive)

FUNCTION(atomics):                      /* Ir 4 */
        ldaddal x3, x2, [x1]
        swp     x3, x2, [x1]
        cas     x3, x2, [x1]
        ret
END(atomics)

FUNCTION(returns_by_jump):              /* Ir 1, Bi 1 */
        br      x30
END(returns_by_jump)

        .data
        .balign 8
word:   .quad   0

        .section .note.GNU-stack, "", @progbits
