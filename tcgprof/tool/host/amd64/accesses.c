/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/amd64/accesses.h"

/* Sizes that depend on the prefixes. Any other is a number of bytes. */
enum {
    INTEGER = 0xfd, /* 2, 4 or 8 */
    WORDS = 0xfe,   /* 4 or 8 */
    VECTOR = 0xff,  /* 16 or 32 */
};

enum {
    READS,
    WRITES
};

/* The first row that fits holds. */
static const struct {
    OpcodeMap map;
    const HChar *opcodes; /* as in a Form */
    UChar prefixes;
    UChar size;
    Bool writes;
} operands[] = {
    {MAP_PLAIN, "00 08 10 18 20 28 30 88 c0 c6 d0 d2 fe", GP, 1, WRITES},
    {MAP_PLAIN, "80 /0123456", GP, 1, WRITES},
    {MAP_PLAIN, "f6 /23", GP, 1, WRITES},
    {MAP_PLAIN, "02 0a 12 1a 22 2a 32 38 3a 80 84 8a f6", GP, 1, READS},
    {MAP_PLAIN, "01 09 11 19 21 29 31 89 c1 c7 d1 d3", GP, INTEGER, WRITES},
    {MAP_PLAIN, "81 83 /0123456", GP, INTEGER, WRITES},
    {MAP_PLAIN, "f7 /23", GP, INTEGER, WRITES},
    {MAP_PLAIN, "ff /01", GP, INTEGER, WRITES},
    {MAP_PLAIN, "03 0b 13 1b 23 2b 33 39 3b 69 6b 81 83 85 8b f7", GP, INTEGER, READS},
    {MAP_PLAIN, "ff", NP | PF2, 8, READS},
    {MAP_PLAIN, "63", NP, 4, READS},
    {MAP_PLAIN, "8d", GP, 0, READS},
    {MAP_0F, "0d 18 1f", GP, 0, READS},
    {MAP_0F, "40-4f af b8 bc bd", ANY, INTEGER, READS},
    {MAP_0F, "90-9f", GP, 1, WRITES},
    {MAP_0F, "b6 be", GP, 1, READS},
    {MAP_0F, "b7 bf", GP, 2, READS},
    {MAP_0F38, "f0", GP, INTEGER, READS},
    {MAP_0F38, "f1", GP, INTEGER, WRITES},
    {MAP_0F38, "f2 f3 f5-f7", ANY, WORDS, READS},

    {MAP_0F, "10 28 54-57", GP, VECTOR, READS},
    {MAP_0F, "11 29 2b", GP, VECTOR, WRITES},
    {MAP_0F, "10 58 59 5c-5f", PF3, 4, READS},
    {MAP_0F, "10 58 59 5c-5f", PF2, 8, READS},
    {MAP_0F, "11", PF3, 4, WRITES},
    {MAP_0F, "11", PF2, 8, WRITES},
    {MAP_0F, "12 16", GP, 8, READS},
    {MAP_0F, "13 17", GP, 8, WRITES},
    {MAP_0F, "2e 2f", NP, 4, READS},
    {MAP_0F, "2e 2f", P66, 8, READS},
    {MAP_0F, "64-66 6f 74-76 d4 d8-df e8-ef f8-fe", P66 | PF3, VECTOR, READS},
    {MAP_0F, "7f e7", P66 | PF3, VECTOR, WRITES},
    {MAP_0F, "6e", P66, WORDS, READS},
    {MAP_0F, "7e", P66, WORDS, WRITES},
    {MAP_0F, "7e", PF3, 8, READS},
    {MAP_0F, "d6", P66, 8, WRITES},
    {MAP_0F38, "00", P66, VECTOR, READS},
};

#define OPERAND_ROWS (sizeof operands / sizeof operands[0])

/* OPERAND_ROWS if there is none. */
static UInt find_row(const Insn *insn, Prefix prefix)
{
    /* Each search's result, plus one. */
    static UChar found[MAPS][PREFIXES][256][8];
    UChar *known = &found[insn->map][prefix][insn->opcode][insn_digit(insn)];
    UInt row = 0;

    if (!*known) {
        while (row < OPERAND_ROWS &&
               !(operands[row].map == insn->map && operands[row].prefixes >> prefix & 1 &&
                 form_lists(operands[row].opcodes, insn->opcode, insn_digit(insn)))) {
            row++;
        }
        *known = row + 1;
    }
    return *known - 1;
}

static UInt bytes_of(UInt size, const Insn *insn, const InsnEncoding *encoding)
{
    UInt word_bytes = insn->rex & REX_W ? 8 : 4;

    return size == VECTOR                           ? 16U << encoding->is_long
           : size == WORDS                          ? word_bytes
           : size != INTEGER                        ? size
           : encoding->is_narrow && word_bytes == 4 ? 2
                                                    : word_bytes;
}

/*
 * False if it uses memory that neither its operand nor one word at the top of the stack describes.
 */
static Bool find_stack_use(const Insn *insn, const InsnEncoding *encoding, StackUse *use)
{
    switch (insn->map << 8 | insn->opcode) {
    case MAP_0F << 8 | 0xa3:
        *use = STACK_TESTS_BIT;
        return True;
    case MAP_0F << 8 | 0xab:
    case MAP_0F << 8 | 0xb3:
    case MAP_0F << 8 | 0xbb:
        *use = STACK_CHANGES_BIT;
        return True;
    case 0x50 ... 0x57:
    case 0x68:
    case 0x6a:
        *use = STACK_PUSHES;
        return !encoding->is_narrow;
    case 0x58 ... 0x5f:
    case 0xc3:
    case 0xc9:
        *use = insn->opcode == 0xc9 ? STACK_LEAVES : STACK_POPS;
        return !encoding->is_narrow;
    case 0xe8:
    case 0xff:
        *use = insn->kind == INSN_CALL || insn_digit(insn) == 6 ? STACK_PUSHES : STACK_UNUSED;
        return insn_digit(insn) != 6 || !encoding->is_narrow;
    case 0x8f:
    case 0xa4 ... 0xa7: /* the string instructions */
    case 0xaa ... 0xaf:
        return False;
    default:
        return True;
    }
}

Bool accesses_of(const Insn *insn, Accesses *accesses)
{
    InsnEncoding encoding = insn_encoding(insn);
    UInt row = insn_uses_memory(insn) ? find_row(insn, encoding.prefix) : 0;

    *accesses = (Accesses){0};
    if (row == OPERAND_ROWS || insn_is_atomic(insn)) {
        return False;
    }
    if (insn_uses_memory(insn)) {
        accesses->operand_bytes = bytes_of(operands[row].size, insn, &encoding);
        accesses->writes_operand = operands[row].writes;
    }
    return find_stack_use(insn, &encoding, &accesses->stack);
}
