/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Usage: decoder code FILE, or decoder random SEED COUNT
 * Holds the tool's decoder to Zydis, on every instruction in a file of raw code or on random bytes.
 * Prints each disagreement, and then how many instructions it accepted and declined.
 */
#include <Zydis/Zydis.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef offsetof
#include "host/amd64/insn.h"

static ZydisDecoder decoder;
static ZydisDecodedInstruction theirs;
static ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
static long accepted, declined, wrong;

static InsnKind their_kind(void)
{
    ZydisMnemonic mnemonic = theirs.mnemonic;
    int swaps = mnemonic == ZYDIS_MNEMONIC_XCHG && operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY;

    if (theirs.attributes & ZYDIS_ATTRIB_HAS_LOCK || swaps) {
        return strncmp(ZydisMnemonicGetString(mnemonic), "cmpxchg", 7) ? INSN_RETRIED : INSN_ATOMIC;
    }
    if (theirs.attributes &
        (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)) {
        return theirs.attributes & ZYDIS_ATTRIB_HAS_REP ? INSN_REP : INSN_DECLINED;
    }
    switch (theirs.meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return INSN_BRANCH;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return INSN_JUMP;
    case ZYDIS_CATEGORY_CALL:
        return INSN_CALL;
    case ZYDIS_CATEGORY_RET:
        return INSN_RETURN;
    default:
        return theirs.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED ? INSN_DECLINED : INSN_PLAIN;
    }
}

/* The engine borrows r10 and r11, MMX, and for an operand relative to rip one of six others. */
static int hides(const Insn *insn, ZydisRegister reg)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    unsigned number = whole - ZYDIS_REGISTER_RAX;
    unsigned borrowed = insn->from_rip ? 0xece0 : 0x0c00;

    return ZydisRegisterGetClass(reg) == ZYDIS_REGCLASS_MMX ||
           ZydisRegisterGetClass(reg) == ZYDIS_REGCLASS_X87 ||
           (number < 16 && (borrowed & ~insn->registers) >> number & 1);
}

static const char *disagreement(const Insn *insn)
{
    ZyanU64 target = 0;

    if (insn->length != theirs.length || insn->kind != their_kind()) {
        return "length or kind";
    }
    for (int i = 0; i < theirs.operand_count; i++) {
        const ZydisDecodedOperand *operand = &operands[i];
        int is_memory = operand->type == ZYDIS_OPERAND_TYPE_MEMORY;

        if (is_memory ? operand->mem.base == ZYDIS_REGISTER_RIP
                      : operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative) {
            ZydisCalcAbsoluteAddress(&theirs, operand, insn->address, &target);
        }
        if (is_memory
                ? hides(insn, operand->mem.base) || hides(insn, operand->mem.index)
                : operand->type == ZYDIS_OPERAND_TYPE_REGISTER && hides(insn, operand->reg.value)) {
            return "registers";
        }
    }
    if (insn->is_indirect != ((insn->kind == INSN_JUMP || insn->kind == INSN_CALL) &&
                              operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE)) {
        return "directness";
    }
    return target == insn->target ? NULL : "target";
}

/* Returns Zydis's length, or 1. */
static size_t check(const unsigned char *bytes, size_t size)
{
    Insn insn = insn_decode((Addr)bytes, (Addr)bytes + size);
    int is_valid = ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, size, &theirs, operands));
    const char *fault = insn.kind == INSN_DECLINED ? NULL
                        : is_valid                 ? disagreement(&insn)
                                                   : "invalid";

    *(insn.kind == INSN_DECLINED ? &declined : &accepted) += 1;
    if (fault && wrong++ < 30) {
        for (int i = 0; i < insn.length; i++) {
            printf("%02x ", bytes[i]);
        }
        printf("%s\n", fault);
    }
    return is_valid ? theirs.length : 1;
}

static void check_file(FILE *file)
{
    static unsigned char code[64 << 20];
    size_t size = fread(code, 1, sizeof code, file);

    for (size_t at = 0; at < size;) {
        at += check(code + at, size - at);
    }
}

/* Plain random bytes would seldom get past a prefix or an escape. */
static void check_random(void)
{
    static const char *const escapes[] = {"", "", "\x0f", "\x0f\x38", "\x0f\x3a", "\xc5", "\xc4"};
    static const unsigned char prefixes[] = {0x66, 0x66, 0xf2, 0xf3, 0xf0,
                                             0x67, 0x64, 0x65, 0x2e, 0x3e};
    const char *escape = escapes[random() % 7];
    unsigned char bytes[40];
    size_t at = 0;

    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = random() >> 8;
    }
    for (; at < 16 && random() % 3 == 0; at++) {
        bytes[at] = prefixes[random() % sizeof prefixes];
    }
    if (random() % 3 == 0) {
        bytes[at++] = 0x40 + random() % 16;
    }
    for (; *escape; escape++) {
        bytes[at++] = *escape;
    }
    if (at && bytes[at - 1] == 0xc4) {
        bytes[at] &= 0xe3;
        bytes[at + 1] |= random() % 2 * 0x78;
    }
    check(bytes, random() % 8 ? sizeof bytes : 1 + (size_t)random() % 15);
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;

    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (file) {
        check_file(file);
    } else if (argc == 4) {
        srandom(atoi(argv[2]));
        for (long count = atol(argv[3]); count > 0; count--) {
            check_random();
        }
    }
    printf("%ld %ld\n", accepted, declined);
    return wrong || !accepted;
}
