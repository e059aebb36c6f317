/* For x86_64. bump stores 3,000 times to the page of victim's code, each after that has run. */
#include "causes.h"

        .text
        .globl  _start
FUNCTION(_start):
        mov     $3000, %ebx
1:      call    victim
        call    bump
        dec     %ebx
        jnz     1b
        call    victim
        call    protect
        mov     $60, %eax
        xor     %edi, %edi
        syscall
END(_start)

FUNCTION(bump):
        incl    counter(%rip)
        ret
END(bump)

/* mprotect(victim, PAGE, PROT_READ) */
FUNCTION(protect):
        mov     $10, %eax
        lea     victim(%rip), %rdi
        mov     $PAGE, %esi
        mov     $1, %edx
        syscall
        ret
END(protect)

        .section .mixed, "awx"
        .balign PAGE
FUNCTION(victim):
        ret
END(victim)
        .skip   1024
counter:
        .long   0
