/*
 * main calls f1 directly in 100 of its 300 iterations, and through f2 in the other 200.
 * f1 loops 10 times for main and 50 times for f2. Link with -nostdlib. The instructions are:
 *
 *     main          2 + 300 * 8 + 100 * 3 + 200 * 1 =  2,902
 *     main;f1       100 * (2 + 10 * 2)              =  2,200
 *     main;f2       200 * 3                         =    600
 *     main;f2;f1    200 * (2 + 50 * 2)              = 20,400
 */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name

    .text
FUNCTION(_start)
    call main
    mov $60, %eax
    xor %edi, %edi
    syscall
END(_start)

FUNCTION(main)
    mov $300, %ebx
1:  mov %ebx, %eax
    xor %edx, %edx
    mov $3, %ecx
    div %ecx
    test %edx, %edx
    jnz 2f
    mov $10, %edi
    call f1
    jmp 3f
2:  call f2
3:  dec %ebx
    jnz 1b
    ret
END(main)

FUNCTION(f2)
    mov $50, %edi
    call f1
    ret
END(f2)

FUNCTION(f1)
    nop
1:  dec %edi
    jnz 1b
    ret
END(f1)

    .data /* Valgrind reads no symbols from a file without data */
    .byte 0

    .section .note.GNU-stack, "", @progbits
