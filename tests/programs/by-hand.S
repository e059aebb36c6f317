/* A program without libc whose events can be counted by eye. Link it with -nostdlib. */
#define FUNCTION(name) .type name, @function; name
#define END(name) .size name, . - name

        .text
        .globl  _start
FUNCTION(_start):                       /* Ir 8 */
        mov     passes(%rip), %ecx
        call    loop_to_entry
        call    indirect
        call    repeat_store
        call    tail_caller
        mov     $231, %eax
        mov     $5, %edi
        syscall
END(_start)

FUNCTION(loop_to_entry):                /* Ir 21, Bc 10 */
        dec     %ecx
        jnz     loop_to_entry
        ret
END(loop_to_entry)

FUNCTION(indirect):                     /* Ir 4, Bi 3 */
        call    *leaf_address(%rip)
        call    *leaf_address(%rip)
        jmp     *end_address(%rip)
.Lend:  ret
END(indirect)

FUNCTION(repeat_store):                 /* 13 steps; the last test of the rep makes Ir 14 */
        lea     buffer(%rip), %rdi
        mov     passes(%rip), %ecx
        rep stosb
        ret
END(repeat_store)

FUNCTION(tail_caller):                  /* Ir 2 */
        nop
        jmp     leaf
END(tail_caller)

        .p2align 4
FUNCTION(leaf):                         /* Ir 2, three times */
        nop
        ret
END(leaf)

        .data
passes:         .long   10
leaf_address:   .quad   leaf
end_address:    .quad   .Lend
buffer:         .zero   16
        .section .note.GNU-stack, "", @progbits
