/* SPDX-License-Identifier: GPL-2.0-or-later */
/* No engine copies arm64's instructions, so this declines none, and knows only those that matter.
 */
#include "host/arm64/insn.h"

enum {
    PAGE_BITS = 12, /* of adrp, whatever the kernel's pages are */
    MSR_FPCR = 0xd51b4400,
    MRS_FPSR = 0xd53b4420,
};

/* The first row that fits holds. */
static const struct {
    UInt mask;
    UInt value;
    InsnKind kind;
    UChar distance_first; /* the field with the distance of a direct transfer */
    UChar distance_bits;
} forms[] = {
    {0xfc000000, 0x14000000, INSN_JUMP, 0, 26},   /* b */
    {0xfc000000, 0x94000000, INSN_CALL, 0, 26},   /* bl */
    {0xff000000, 0x54000000, INSN_BRANCH, 5, 19}, /* b.cond */
    {0x7e000000, 0x34000000, INSN_BRANCH, 5, 19}, /* cbz and cbnz */
    {0x7e000000, 0x36000000, INSN_BRANCH, 5, 14}, /* tbz and tbnz */
    {0xfeff0000, 0xd61f0000, INSN_JUMP, 0, 0},    /* br, with or without authentication */
    {0xfeff0000, 0xd63f0000, INSN_CALL, 0, 0},    /* blr */
    {0xffff0000, 0xd65f0000, INSN_RETURN, 0, 0},  /* ret */
    {0x3f800000, 0x08000000, INSN_ATOMIC, 0, 0},  /* the exclusive loads and stores, and casp */
    {0x3fa00000, 0x08a00000, INSN_ATOMIC, 0, 0},  /* cas */
    {0x3f208c00, 0x38200000, INSN_ATOMIC, 0, 0},  /* ldadd and its kin */
    {0x3f20fc00, 0x38208000, INSN_ATOMIC, 0, 0},  /* swp */
};

ULong word_adr_result(UInt word, ULong address)
{
    ULong distance = (ULong)word_signed_field(word, 5, 19) << 2 | word_field(word, 29, 2);

    return word >> 31 ? ((address >> PAGE_BITS) + distance) << PAGE_BITS : address + distance;
}

Bool word_adds_constant(UInt word, Long *amount)
{
    Long size = word_field(word, 10, 12) << 12 * word_field(word, 22, 1);

    *amount = word_field(word, 30, 1) ? -size : size;
    return (word & 0xbf800000) == 0x91000000;
}

Insn insn_of_word(UInt word, ULong address)
{
    Insn insn = {.address = address, .kind = INSN_PLAIN, .length = INSN_BYTES, .word = word};

    for (UInt i = 0; i < sizeof forms / sizeof *forms; i++) {
        if ((word & forms[i].mask) != forms[i].value) {
            continue;
        }
        insn.kind = forms[i].kind;
        if (forms[i].distance_bits) {
            insn.target = address + INSN_BYTES * word_signed_field(word, forms[i].distance_first,
                                                                   forms[i].distance_bits);
        } else {
            insn.is_indirect = insn.kind == INSN_JUMP || insn.kind == INSN_CALL;
        }
        break;
    }
    return insn;
}

Insn insn_decode(Addr address, Addr end)
{
    return address < end && end - address >= INSN_BYTES ? insn_of_word(word_at(address), address)
                                                        : (Insn){.address = address};
}

FloatUse insn_float_use(const Insn *insn)
{
    UInt form = insn->word - word_rd(insn->word);

    if (word_is_fmadd(form) || word_is_fmla(form) || word_is_fmla_by_element(form)) {
        return FLOAT_FUSES;
    }
    return form == MSR_FPCR ? FLOAT_SETS_MODE : form == MRS_FPSR ? FLOAT_READS_FLAGS : FLOAT_UNUSED;
}
