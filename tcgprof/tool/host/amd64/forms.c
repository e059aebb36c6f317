/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/amd64/forms.h"

enum {
    REG = FORM_REG,
    MEM = FORM_MEM,
    IB = FORM_IB,
    UNARY = FORM_NO_VVVV,
    BOTH = FORM_LEGACY | FORM_VEX,
    RM = FORM_LEGACY | REG | MEM,
    AVX = FORM_VEX | REG | MEM,
    SSE = RM | AVX,
    LOCKABLE = RM | FORM_LOCKABLE,
    IN_OPCODE = FORM_LEGACY | FORM_IN_OPCODE,
};

/*
 * Left out on purpose: whatever asks the kernel or the processor something (syscall, cpuid, rdtsc),
 * traps, or uses state that VEX keeps (x87, MMX, MXCSR, the direction flag); and AVX-512.
 */
static const Form forms[] = {
    /* Arithmetic and moves. */
    {MAP_PLAIN, "00 01 08 09 10 11 18 19 20 21 28 29 30 31", GP, LOCKABLE, INSN_PLAIN},
    {MAP_PLAIN, "02 03 0a 0b 12 13 1a 1b 22 23 2a 2b 32 33 38-3b 63 84 85 88-8b", GP, RM,
     INSN_PLAIN},
    {MAP_PLAIN, "04 0c 14 1c 24 2c 34 3c 6a a8", GP, FORM_LEGACY | IB, INSN_PLAIN},
    {MAP_PLAIN, "05 0d 15 1d 25 2d 35 3d 68 a9", GP, FORM_LEGACY | FORM_IZ, INSN_PLAIN},
    {MAP_PLAIN, "50-5f 90-97", GP, IN_OPCODE, INSN_PLAIN},
    {MAP_PLAIN, "69", GP, RM | FORM_IZ, INSN_PLAIN},
    {MAP_PLAIN, "6b", GP, RM | IB, INSN_PLAIN},
    {MAP_PLAIN, "80 83 /0123456", GP, LOCKABLE | IB, INSN_PLAIN},
    {MAP_PLAIN, "80 83 /7", GP, RM | IB, INSN_PLAIN},
    {MAP_PLAIN, "81 /0123456", GP, LOCKABLE | FORM_IZ, INSN_PLAIN},
    {MAP_PLAIN, "81 /7", GP, RM | FORM_IZ, INSN_PLAIN},
    {MAP_PLAIN, "86 87", GP, LOCKABLE | FORM_LOCKED, INSN_PLAIN},
    {MAP_PLAIN, "8d", GP, FORM_LEGACY | MEM, INSN_PLAIN},
    {MAP_PLAIN, "8f /0", GP, RM, INSN_PLAIN},
    {MAP_PLAIN, "98 99 9e 9f a4-a7 aa-af c9 f5 f8 f9", GP, FORM_LEGACY, INSN_PLAIN},
    {MAP_PLAIN, "a4 a5 aa ab", PF3, FORM_LEGACY, INSN_REP},
    {MAP_PLAIN, "b0-b7", GP, IN_OPCODE | IB, INSN_PLAIN},
    {MAP_PLAIN, "b8-bf", GP, IN_OPCODE | FORM_IV, INSN_PLAIN},
    {MAP_PLAIN, "c0 c1 /0123457", GP, RM | IB, INSN_PLAIN},
    {MAP_PLAIN, "d0-d3 /0123457", GP, RM, INSN_PLAIN},
    {MAP_PLAIN, "c6 f6 /0", GP, RM | IB, INSN_PLAIN},
    {MAP_PLAIN, "c7 f7 /0", GP, RM | FORM_IZ, INSN_PLAIN},
    {MAP_PLAIN, "f6 f7 /23", GP, LOCKABLE, INSN_PLAIN},
    {MAP_PLAIN, "f6 f7 /4567", GP, RM, INSN_PLAIN},
    {MAP_PLAIN, "fe ff /01", GP, LOCKABLE, INSN_PLAIN},
    {MAP_PLAIN, "ff /6", GP, RM, INSN_PLAIN},
    {MAP_0F, "40-4f 90-9f a3 a5 ad af b6 b7 bc-bf", GP, RM, INSN_PLAIN},
    {MAP_0F, "a4 ac", GP, RM | IB, INSN_PLAIN},
    {MAP_0F, "ab b3 bb c0 c1", GP, LOCKABLE, INSN_PLAIN},
    {MAP_0F, "b0 b1", GP, LOCKABLE | FORM_CAS, INSN_PLAIN},
    {MAP_0F, "b8 bc bd", PF3, RM, INSN_PLAIN},
    {MAP_0F, "ba /4", GP, RM | IB, INSN_PLAIN},
    {MAP_0F, "ba /567", GP, LOCKABLE | IB, INSN_PLAIN},
    {MAP_0F, "c3", NP, FORM_LEGACY | MEM, INSN_PLAIN},
    {MAP_0F, "c7 /1", GP, FORM_LEGACY | MEM | FORM_LOCKABLE | FORM_CAS, INSN_PLAIN},
    {MAP_0F, "c8-cf", NP, IN_OPCODE, INSN_PLAIN},
    {MAP_0F38, "f0 f1", GP, FORM_LEGACY | MEM, INSN_PLAIN},
    {MAP_0F38, "f0 f1", PF2, RM, INSN_PLAIN},
    {MAP_0F38, "f6", P66 | PF3, RM, INSN_PLAIN},
    /* Transfers. F2 is the ignored bnd. */
    {MAP_PLAIN, "70-7f", NP | PF2, FORM_LEGACY | IB, INSN_BRANCH},
    {MAP_0F, "80-8f", NP | PF2, FORM_LEGACY | FORM_IZ, INSN_BRANCH},
    {MAP_PLAIN, "eb", NP | PF2, FORM_LEGACY | IB, INSN_JUMP},
    {MAP_PLAIN, "e9", NP | PF2, FORM_LEGACY | FORM_IZ, INSN_JUMP},
    {MAP_PLAIN, "ff /4", NP | PF2, RM, INSN_JUMP},
    {MAP_PLAIN, "e8", GP | PF2, FORM_LEGACY | FORM_IZ, INSN_CALL},
    {MAP_PLAIN, "ff /2", GP | PF2, RM, INSN_CALL},
    {MAP_PLAIN, "c3", NP | PF3 | PF2, FORM_LEGACY, INSN_RETURN},
    /* Prefetches, endbr64, nops and fences. */
    {MAP_0F, "0d /01", NP, FORM_LEGACY | MEM, INSN_PLAIN},
    {MAP_0F, "18 /0123", NP, FORM_LEGACY | MEM, INSN_PLAIN},
    {MAP_0F, "1e /7", PF3, FORM_LEGACY | REG, INSN_PLAIN},
    {MAP_0F, "1f /0", GP, RM, INSN_PLAIN},
    {MAP_0F, "ae /567", NP, FORM_LEGACY | REG, INSN_PLAIN},
    /* BMI. */
    {MAP_0F38, "f2", NP, AVX | FORM_L0, INSN_PLAIN},
    {MAP_0F38, "f3 /123", NP, AVX | FORM_L0, INSN_PLAIN},
    {MAP_0F38, "f5", NP | PF3 | PF2, AVX | FORM_L0, INSN_PLAIN},
    {MAP_0F38, "f6", PF2, AVX | FORM_L0, INSN_PLAIN},
    {MAP_0F38, "f7", ANY, AVX | FORM_L0, INSN_PLAIN},
    {MAP_0F3A, "f0", PF2, AVX | FORM_L0 | UNARY | IB, INSN_PLAIN},
    /* SSE, and the same in AVX. The forms for MMX are left out. */
    {MAP_0F, "10 11 28 29 2e 2f 51 5a 5b", GP, SSE | UNARY, INSN_PLAIN},
    {MAP_0F, "10 11", PF3 | PF2, BOTH | REG, INSN_PLAIN},
    {MAP_0F, "10 11", PF3 | PF2, BOTH | MEM | UNARY, INSN_PLAIN},
    {MAP_0F, "12 16", NP, SSE | FORM_L0, INSN_PLAIN},
    {MAP_0F, "12 16", P66, BOTH | MEM | FORM_L0, INSN_PLAIN},
    {MAP_0F, "12 2c 2d e6", PF3 | PF2, SSE | UNARY, INSN_PLAIN},
    {MAP_0F, "16 5b 6f 7f", PF3, SSE | UNARY, INSN_PLAIN},
    {MAP_0F, "13 17", GP, BOTH | MEM | FORM_L0 | UNARY, INSN_PLAIN},
    {MAP_0F, "14 15 54-57", GP, SSE, INSN_PLAIN},
    {MAP_0F, "2a 51 5a", PF3 | PF2, SSE, INSN_PLAIN},
    {MAP_0F, "2b", GP, BOTH | MEM | UNARY, INSN_PLAIN},
    {MAP_0F, "50", GP, BOTH | REG | UNARY, INSN_PLAIN},
    {MAP_0F, "52 53", NP, SSE | UNARY, INSN_PLAIN},
    {MAP_0F, "52 53", PF3, SSE, INSN_PLAIN},
    {MAP_0F, "58 59 5c-5f", ANY, SSE, INSN_PLAIN},
    {MAP_0F, "60-6d 74-76 d1-d5 d8-e5 e8-ef f1-f6 f8-fe", P66, SSE, INSN_PLAIN},
    {MAP_0F, "6e 7e d6", P66, SSE | FORM_L0 | UNARY, INSN_PLAIN},
    {MAP_0F, "6f 7f e6", P66, SSE | UNARY, INSN_PLAIN},
    {MAP_0F, "70", P66 | PF3 | PF2, SSE | UNARY | IB, INSN_PLAIN},
    {MAP_0F, "71 72 /246", P66, BOTH | REG | IB, INSN_PLAIN},
    {MAP_0F, "73 /2367", P66, BOTH | REG | IB, INSN_PLAIN},
    {MAP_0F, "7c 7d d0", P66 | PF2, SSE, INSN_PLAIN},
    {MAP_0F, "7e", PF3, SSE | FORM_L0 | UNARY, INSN_PLAIN},
    {MAP_0F, "ae /23", NP, BOTH | MEM | FORM_L0 | UNARY, INSN_PLAIN},
    {MAP_0F, "c2", ANY, SSE | IB, INSN_PLAIN},
    {MAP_0F, "c4", P66, SSE | FORM_L0 | IB, INSN_PLAIN},
    {MAP_0F, "c5", P66, BOTH | REG | FORM_L0 | UNARY | IB, INSN_PLAIN},
    {MAP_0F, "c6", GP, SSE | IB, INSN_PLAIN},
    {MAP_0F, "d7", P66, BOTH | REG | UNARY, INSN_PLAIN},
    {MAP_0F, "e7", P66, BOTH | MEM | UNARY, INSN_PLAIN},
    {MAP_0F, "f0", PF2, BOTH | MEM | UNARY, INSN_PLAIN},
    {MAP_0F38, "00-0b 28 29 2b 37-40", P66, SSE, INSN_PLAIN},
    {MAP_0F38, "10 14 15", P66, RM, INSN_PLAIN},
    {MAP_0F38, "17 1c-1e 20-25 30-35", P66, SSE | UNARY, INSN_PLAIN},
    {MAP_0F38, "2a", P66, BOTH | MEM | UNARY, INSN_PLAIN},
    {MAP_0F38, "41 db", P66, SSE | FORM_L0 | UNARY, INSN_PLAIN},
    {MAP_0F38, "dc-df", P66, SSE | FORM_L0, INSN_PLAIN},
    {MAP_0F3A, "08 09", P66, SSE | UNARY | IB, INSN_PLAIN},
    {MAP_0F3A, "0a-0f 40 42", P66, SSE | IB, INSN_PLAIN},
    {MAP_0F3A, "14-17 60-63 df", P66, SSE | FORM_L0 | UNARY | IB, INSN_PLAIN},
    {MAP_0F3A, "20-22 41 44", P66, SSE | FORM_L0 | IB, INSN_PLAIN},
    /* AVX, AVX2, F16C and FMA alone, but for the gathers. */
    {MAP_0F, "77", NP, FORM_VEX | UNARY, INSN_PLAIN},
    {MAP_0F38, "0c 0d 46", P66, AVX | FORM_W0, INSN_PLAIN},
    {MAP_0F38, "0e 0f 13 18 58 59 78 79", P66, AVX | FORM_W0 | UNARY, INSN_PLAIN},
    {MAP_0F38, "16 36", P66, AVX | FORM_L1 | FORM_W0, INSN_PLAIN},
    {MAP_0F38, "19", P66, AVX | FORM_L1 | FORM_W0 | UNARY, INSN_PLAIN},
    {MAP_0F38, "1a 5a", P66, FORM_VEX | MEM | FORM_L1 | FORM_W0 | UNARY, INSN_PLAIN},
    {MAP_0F38, "2c-2f", P66, FORM_VEX | MEM | FORM_W0, INSN_PLAIN},
    {MAP_0F38, "45 47 96-9f a6-af b6-bf", P66, AVX, INSN_PLAIN},
    {MAP_0F38, "8c 8e", P66, FORM_VEX | MEM, INSN_PLAIN},
    {MAP_0F3A, "00 01", P66, AVX | FORM_L1 | FORM_W1 | UNARY | IB, INSN_PLAIN},
    {MAP_0F3A, "02 4a-4c", P66, AVX | FORM_W0 | IB, INSN_PLAIN},
    {MAP_0F3A, "04 05 1d", P66, AVX | FORM_W0 | UNARY | IB, INSN_PLAIN},
    {MAP_0F3A, "06 18 38 46", P66, AVX | FORM_L1 | FORM_W0 | IB, INSN_PLAIN},
    {MAP_0F3A, "19 39", P66, AVX | FORM_L1 | FORM_W0 | UNARY | IB, INSN_PLAIN},
};

#define FORM_COUNT (sizeof forms / sizeof forms[0])

static UInt hex_byte(const HChar *text)
{
    return (text[0] % 16 + text[0] / 'a' * 9) * 16 + text[1] % 16 + text[1] / 'a' * 9;
}

Bool form_lists(const HChar *text, UInt opcode, UInt digit)
{
    Bool has_opcode = False;

    while (*text && *text != '/') {
        UInt first = hex_byte(text);

        text += text[2] == '-' ? 3 : 0;
        has_opcode |= opcode >= first && opcode <= hex_byte(text);
        text += text[2] ? 3 : 2;
    }

    Bool has_digit = !*text;

    for (; *text; text++) {
        has_digit |= (UInt)*text == '0' + digit;
    }
    return has_opcode && has_digit;
}

static UInt search(Bool is_vex, OpcodeMap map, Prefix prefix, UChar opcode, UChar modrm)
{
    UInt operand = modrm >= 0xc0 ? REG : MEM;
    UInt index = 0;

    for (const Form *form = forms; index < FORM_COUNT; form++, index++) {
        if (form->map == map && form->prefixes >> prefix & 1 &&
            form->flags & (is_vex ? FORM_VEX : FORM_LEGACY) &&
            (form->flags & operand || !(form->flags & (REG | MEM))) &&
            form_lists(form->opcodes, opcode, modrm >> 3 & 7)) {
            break;
        }
    }
    return index;
}

const Form *form_find(Bool is_vex, OpcodeMap map, Prefix prefix, UChar opcode, UChar modrm)
{
    /* Each search's result, plus one. */
    static UChar found[2][MAPS][PREFIXES][256][16];
    UChar *known = &found[is_vex][map][prefix][opcode][(modrm >> 3 & 7) + 8 * (modrm >= 0xc0)];

    if (!*known) {
        *known = search(is_vex, map, prefix, opcode, modrm) + 1;
    }
    return *known <= FORM_COUNT ? &forms[*known - 1] : NULL;
}
