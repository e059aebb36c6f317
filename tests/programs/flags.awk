# Prints amd64 assembly for flags.c: each flag-setting instruction, at each width, after random
# others, and then each user of the flags that it leaves defined, in the same block and in a later.

function operation(name, widths, text, defines, undefines) {
    names[++operations] = name
    width_list[name] = widths
    template[name] = text
    defined_by[name] = defines
    undefined_by[name] = undefines
}

# In a template, A and B are the operands, and N is a constant below the width. So is %cl.
function tabulate(    list, i, count) {
    count = split("add sub cmp and or xor test adc sbb", list, " ")
    for (i = 1; i <= count; i++) {
        operation(list[i], "8 16 32 64", list[i] " B, A", "CZSOP")
        operation(list[i] "-constant", "8 16 32 64", list[i] " $N, A", "CZSOP")
    }
    operation("neg", "8 16 32 64", "neg A", "CZSOP")
    operation("inc", "8 16 32 64", "inc A", "ZSOP")
    operation("dec", "8 16 32 64", "dec A", "ZSOP")
    count = split("shl shr sar rol ror rcl rcr", list, " ")
    for (i = 1; i <= count; i++) {
        operation(list[i] "-1", "8 16 32 64", list[i] " $1, A", i <= 3 ? "CZSOP" : "CO")
        operation(list[i] "-constant", "8 16 32 64", list[i] " $N, A", i <= 3 ? "CZSP" : "C", "O")
        # A count of zero changes nothing, so this defines nothing for sure.
        operation(list[i] "-cl", "8 16 32 64", list[i] " %cl, A", "", "O")
    }
    operation("shld", "16 32 64", "shld $N, B, A", "CZSP", "O")
    operation("mul", "8 16 32 64", "mul B", "CO", "ZSP")
    operation("imul", "8 16 32 64", "imul B", "CO", "ZSP")
    operation("imul-2", "16 32 64", "imul B, A", "CO", "ZSP")
    operation("bt", "16 32 64", "bt B, A", "C", "SOP")
    operation("btc", "16 32 64", "btc $N, A", "C", "SOP")
    split("8 %al %sil 16 %ax %si 32 %eax %esi 64 %rax %rsi", list, " ")
    for (i = 1; i <= 12; i += 3) {
        first[list[i]] = list[i + 1]
        second[list[i]] = list[i + 2]
    }
    user_count = split("o:O no:O b:C ae:C e:Z ne:Z be:CZ a:CZ s:S ns:S p:P np:P l:SO ge:SO " \
        "le:ZSO g:ZSO adc:C sbb:C", users, " ")
}

function set_flags(name, width,    text) {
    text = template[name]
    sub(/A/, first[width], text)
    sub(/B/, second[width], text)
    sub(/N/, 2 + random(width - 2), text)
    code = code text "\n"
    title = title " " name "/" width
    if (undefined_by[name] != "") {
        gsub("[" undefined_by[name] "]", "", defined)
    }
    defined = defined defined_by[name]
}

function end_block() {
    code = code "jmp 2f\nud2\n2:\n"
    title = title " |"
}

function use_flags(user,    width) {
    title = title " " user
    if (user == "adc" || user == "sbb") {
        width = pick("8 16 32 64")
        code = code user " " second[width] ", " first[width] "\nsetc %r8b\n"
    } else {
        code = code "set" user " %r8b\ncmov" user " %rsi, %r9\nj" user " 1f\nlea 2(%r8), %r8\n1:\n"
    }
}

function print_case(name, width, later, user, needs,    other, i) {
    code = title = defined = ""
    set_flags(pick("add sub cmp and or xor test neg"), pick("8 16 32 64"))
    other = names[1 + random(operations)]
    # Valgrind itself, with any tool, loses the flags that a rotation, inc or adc kept, when a shift
    # by a count of zero follows.
    if (random(3) == 0 && other !~ /-cl/ && name !~ /^s..-cl/) {
        set_flags(other, pick(width_list[other]))
    }
    if (random(3) == 0) {
        end_block()
    }
    set_flags(name, width)
    for (i = 1; i <= length(needs); i++) {
        if (!index(defined, substr(needs, i, 1))) {
            return
        }
    }
    if (later) {
        end_block()
    }
    use_flags(user)
    cases++
    print ".text\n.Lcase" cases ":\nmov %rdi, %rax\nmov %edx, %ecx\nand $" (width - 1) ", %ecx"
    printf "xor %%r8d, %%r8d\nmov %%rdi, %%r9\n%sjmp finish\n", code
    print ".section .rodata\n.Ltitle" cases ": .asciz \"" substr(title, 2) "\""
    print ".data\n.quad .Ltitle" cases ", .Lcase" cases
}

BEGIN {
    tabulate()
    print ".text\nfinish: lea (%rax,%r9,2), %rax\nlea (%rax,%rax,8), %rax\nadd %r8, %rax\nret"
    print ".data\n.globl cases\ncases:"
    for (o = 1; o <= operations; o++) {
        for (w = split(width_list[names[o]], widths, " "); w > 0; w--) {
            for (u = 2 * user_count - 1; u >= 0; u--) {
                split(users[1 + int(u / 2)], user_and_needs, ":")
                print_case(names[o], widths[w], u % 2, user_and_needs[1], user_and_needs[2])
            }
        }
    }
    print ".data\n.quad 0, 0\n.section .note.GNU-stack, \"\", @progbits"
}
