# Prints amd64 assembly for machine.c: functions of random instructions on every register, with
# every kind of transfer. Flags and the red zone carry values across all of them.

# R is any register but rsp, D the same in 32 bits and B in 8. P stays one register throughout the
# text. M is a word in one of the two data pages, Z one in the red zone, and C a condition.
function emit(text,    fixed) {
    fixed = wide[1 + random(15)]
    gsub(/P/, fixed, text)
    gsub(/L/, ".L" ++labels "_", text)
    while (sub(/R/, wide[1 + random(15)], text) || sub(/D/, narrow[1 + random(15)], text) ||
           sub(/B/, bytes[1 + random(15)], text) || sub(/X/, "%xmm" random(16), text) ||
           sub(/Y/, "%ymm" random(16), text) || sub(/N/, "$" random(100), text) ||
           sub(/M/, "pages+" (4096 * (1 + random(2)) + 8 * random(400)) "(%rip)", text) ||
           sub(/Z/, -8 * (1 + random(15)) "(%rsp)", text) ||
           sub(/C/, pick("o no b ae e ne be a s ns p np l ge le g"), text)) {
    }
    print text
}

function emit_plain(count) {
    while (count-- > 0) {
        emit(plain[1 + random(plain_count)])
    }
}

function emit_piece(number,    callee, choice) {
    callee = "f" (number + 1 + random(FUNCTIONS - number))
    choice = random(24)
    if (choice < 3 && number < FUNCTIONS && calls++ < 2) {
        emit(choice == 0 ? "call " callee "; add -8(%rsp), R" : \
             choice == 1 ? "lea " callee "(%rip), P; call *P" : \
                           "lea " callee "(%rip), P; mov P, pages+8000(%rip); call *pages+8000(%rip)")
    } else if (choice < 8) {
        print "j" pick("o no b ae e ne be a s ns p np l ge le g") " 7f"
        emit_plain(1 + random(4))
        print "7:"
    } else if (choice < 10) {
        print "movq $" (1 + random(4)) ", counter(%rip); 8:"
        emit_plain(1 + random(6))
        print "decq counter(%rip); jnz 8b"
    } else if (choice < 14) {
        emit(awkward[1 + random(awkward_count)])
    } else {
        emit_plain(3)
    }
}

function print_function(number,    i) {
    print ".type f" number ", @function\nf" number ":"
    calls = 0
    for (i = 5 + random(25); i > 0; i--) {
        emit_piece(number)
    }
    if (number < FUNCTIONS && random(4) == 0) {
        emit(random(2) ? "jC f" (number + 1) "; ret" : "lea f" (number + 1) "(%rip), P; jmp *P")
    } else {
        print "ret"
    }
    print ".size f" number ", . - f" number
}

# The handler runs on a stack of its own, so the code can have one of the pages for its stack.
function print_round(    i) {
    print ".globl run_round\n.type run_round, @function\nrun_round:"
    print "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15"
    print "mov %rsp, real_sp(%rip); lea pages+4000(%rip), %rsp"
    for (i = 1; i <= 15; i++) {
        print "mov state+" 8 * i "(%rip), " wide[i] "; lea " i "(" wide[i] "), " wide[i]
    }
    for (i = 0; i < 16; i++) {
        print "vmovdqu state+" (128 + 32 * i) "(%rip), %ymm" i
    }
    print "cmp %rax, %rbx; call f1"
    for (i = 1; i <= 15; i++) {
        print "mov " wide[i] ", state+" 8 * i "(%rip)"
    }
    for (i = 0; i < 16; i++) {
        print "vmovdqu %ymm" i ", state+" (128 + 32 * i) "(%rip)"
    }
    print "mov real_sp(%rip), %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx"
    print "vzeroupper; ret\n.size run_round, . - run_round"
}

BEGIN {
    FUNCTIONS = 12
    split("%rax %rbx %rcx %rdx %rsi %rdi %rbp %r8 %r9 %r10 %r11 %r12 %r13 %r14 %r15", wide, " ")
    split("%eax %ebx %ecx %edx %esi %edi %ebp %r8d %r9d %r10d %r11d %r12d %r13d %r14d %r15d", narrow, " ")
    split("%al %bl %cl %dl %sil %dil %bpl %r8b %r9b %r10b %r11b %r12b %r13b %r14b %r15b", bytes, " ")
    plain_count = split("add R, R|sub M, R|adc R, R|sbb N, D|xor R, M|cmp R, R|test D, D|neg R|" \
        "inc R|dec D|mov R, R|mov R, M|mov M, R|movb B, M|movzbl M, D|lea 5(R,R,4), R|xchg R, R|" \
        "bswap R|not R|setC B|cmovC M, R|addq N, M|mov R, Z|add Z, R|push R; pop R|pushq M; pop R|" \
        "push R; popq M|add %r10, %r11|mov %r11, M|sub M, %r10|rorx $7, R, R|shlx R, R, R|" \
        "vmovq R, X|vpaddq M, Y, Y|vpxor Y, Y, Y|paddq X, X|vmovdqu Y, M|vpextrq $1, X, R|" \
        "lea M, P; add 8(P), R|lock addq R, M|xchg R, M|lock xadd R, M|lock cmpxchg R, M",
        plain, "|")
    awkward_count = split("ud2|int3|xor %ecx, %ecx; cmp R, R; div %ecx|" \
        "lea M, %rsi; lea M, %rdi; mov N, %ecx; rep movsb|lea M, %rdi; mov N, %ecx; rep stosq|" \
        "lea Z, %rdi; mov $1, %ecx; std; rep stosb; cld|lea L(%rip), P; push P; ret; ud2; L:|" \
        "lea L(%rip), P; jmp *P; ud2; L:|lea L(%rip), P; mov P, Z; jmp L; ud2; L:|" \
        "call L; L: pop R|mov $3, %ecx; L: adc R, %rax; loop L|fildq M; fstp %st(0)|" \
        "movq R, %mm0; movq %mm0, R; emms|" \
        "lea La(%rip), %r10; lea Lb(%rip), %r11; cmovC %r10, %r11; jmp *%r11; La: inc R; Lb:",
        awkward, "|")
    print ".text"
    for (f = 1; f <= FUNCTIONS; f++) {
        print_function(f)
    }
    print_round()
    print ".data\ncounter: .quad 0\nreal_sp: .quad 0\n.section .note.GNU-stack, \"\", @progbits"
}
