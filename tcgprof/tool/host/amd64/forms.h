/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The instructions that the decoder knows, by their encoding. */
#ifndef TCGPROF_HOST_AMD64_FORMS_H
#define TCGPROF_HOST_AMD64_FORMS_H

#include "host/insn.h"

typedef enum {
    MAP_PLAIN,
    MAP_0F,
    MAP_0F38,
    MAP_0F3A,
    MAPS
} OpcodeMap;

/* The prefix that selects among the instructions of one opcode, numbered as in a VEX prefix. */
typedef enum {
    PREFIX_NONE,
    PREFIX_66,
    PREFIX_F3,
    PREFIX_F2,
    PREFIXES
} Prefix;

/* Short names for sets of them, for the tables that list instructions. */
enum {
    NP = 1 << PREFIX_NONE,
    P66 = 1 << PREFIX_66,
    PF3 = 1 << PREFIX_F3,
    PF2 = 1 << PREFIX_F2,
    GP = NP | P66,
    ANY = GP | PF3 | PF2,
};

enum {
    /* What the ModRM byte may name. With neither, there is no such byte. */
    FORM_REG = 1 << 0,
    FORM_MEM = 1 << 1,
    /* The immediate: a byte; a word or double word; one as wide as the operand. */
    FORM_IB = 1 << 2,
    FORM_IZ = 1 << 3,
    FORM_IV = 1 << 4,
    FORM_IN_OPCODE = 1 << 5, /* the opcode's low bits name a register */
    FORM_LOCKABLE = 1 << 6,
    FORM_LOCKED = 1 << 7, /* even without the prefix */
    FORM_CAS = 1 << 8,
    /* Which encodings it has, and what the fields of a VEX prefix must be. */
    FORM_LEGACY = 1 << 9,
    FORM_VEX = 1 << 10,
    FORM_L0 = 1 << 11,
    FORM_L1 = 1 << 12,
    FORM_W0 = 1 << 13,
    FORM_W1 = 1 << 14,
    FORM_NO_VVVV = 1 << 15,
};

typedef struct {
    OpcodeMap map;
    const HChar
        *opcodes;  /* in hexadecimal, with ranges; "/0167" limits the ModRM byte's reg field */
    UInt prefixes; /* a bit for each Prefix */
    UInt flags;
    InsnKind kind;
} Form;

/* NULL if there is none. `modrm` is the byte after the opcode, whatever that is. */
const Form *form_find(Bool is_vex, OpcodeMap map, Prefix prefix, UChar opcode, UChar modrm);

/* Whether a text such as Form.opcodes lists this opcode, with this reg field in its ModRM byte. */
Bool form_lists(const HChar *text, UInt opcode, UInt digit);

#endif
