# Prints amd64 assembly for flags.c: random runs of vector and x87 instructions, which read and write
# overlapping parts of registers. Registers 0 to 3 hold any bits, and 4 to 7 finite doubles. The x87
# numbers stay small and whole, because Valgrind computes them in 64 bits. With any tool it also
# gets the upper half of a scalar FMA's result wrong, so that half is overwritten.

# X and Y are each one of the registers 0 to 3, and F and G one of 4 to 7, narrow and wide.
function emit(text) {
    while (sub(/X/, "%xmm" random(4), text) || sub(/Y/, "%ymm" random(4), text) ||
           sub(/F/, "%xmm" (4 + random(4)), text) || sub(/G/, "%ymm" (4 + random(4)), text) ||
           sub(/S/, "%st(" (1 + random(3)) ")", text) || sub(/N/, "$" random(256), text)) {
    }
    print text
}

function print_case(number,    i) {
    print ".text\n.Lcase" number ":"
    for (i = 0; i < 4; i++) {
        print "imul %rsi, %rdi; add %rdx, %rdi; vmovq %rdi, %xmm8; vpbroadcastq %xmm8, %ymm" i
        print "pinsrq $1, %rsi, %xmm" i "; mov %di, -8(%rsp); filds -8(%rsp)"
        print "cvtsi2sd %edi, %xmm8; sqrtsd seven(%rip), %xmm9; mulsd %xmm9, %xmm8"
        print "vbroadcastsd %xmm8, %ymm" (4 + i)
    }
    for (i = 0; i < 16; i++) {
        emit(instructions[1 + random(count)])
    }
    print "jmp finish\n.section .rodata\n.Ltitle" number ": .asciz \"case " number "\""
    print ".data\n.quad .Ltitle" number ", .Lcase" number
}

BEGIN {
    count = split("paddd X, X|pxor X, X|pshufd N, X, X|movss X, X|movsd X, X|movhlps X, X|" \
        "movlhps X, X|movd %edi, X|movq X, X|movq X, %rdi|pinsrb $3, %esi, X|pinsrw $5, %edi, X|" \
        "pextrd $1, X, %esi|movaps F, X|vpaddq Y, Y, Y|vpsubb X, X, X|vmovdqa Y, Y|vmovdqa X, X|" \
        "vinserti128 $1, X, Y, Y|vextracti128 $1, Y, X|vpermq N, Y, Y|vzeroupper|" \
        "vmovdqu Y, -40(%rsp); movhps -28(%rsp), X|addsd F, F|subpd F, F|vaddpd G, G, G|" \
        "divsd seven(%rip), F|cvtsi2sd %esi, F|unpcklpd F, F|vmulsd seven(%rip), F, F|" \
        "vfmadd231sd seven(%rip), F, %xmm4; movddup %xmm4, %xmm4|" \
        "vfmadd132sd seven(%rip), F, %xmm5; movddup %xmm5, %xmm5|" \
        "ucomisd F, F; cmovb %rsi, %rdi|fadd S, %st|fsub %st, S|fxch S|fchs|fabs|fst S|" \
        "fld S; faddp|fucomi S, %st; fcmovb S, %st|fistl -8(%rsp); add -8(%rsp), %esi|" \
        "jmp 1f; ud2; 1:", instructions, "|")
    print ".text\nfinish: lea (%rdi,%rsi,2), %rax"
    for (r = 0; r < 8; r++) {
        print "vmovdqu %ymm" r ", -32(%rsp)"
        for (offset = 8; offset <= 32; offset += 8) {
            print "rol $7, %rax; add -" offset "(%rsp), %rax"
        }
    }
    for (r = 0; r < 4; r++) {
        print "fistpq -8(%rsp); rol $7, %rax; add -8(%rsp), %rax"
    }
    print "vzeroupper; ret\n.data\nseven: .double 7\n.globl cases\ncases:"
    for (c = 1; c <= 500; c++) {
        print_case(c)
    }
    print ".data\n.quad 0, 0\n.section .note.GNU-stack, \"\", @progbits"
}
