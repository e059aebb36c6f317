/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/amd64/insn.h"

/* Decoding reads fewer bytes than this, however many it ends up taking. */
#define WINDOW_BYTES 32
#define PAGE_BYTES 4096
#define RECENT_BITS 13

/* A plain instruction that was decoded lately. Its first four bytes are the key. */
typedef struct {
    UInt key;
    UChar length; /* 0 in an empty entry */
    UChar opcode;
    UChar map;
    UChar modrm;
    UChar rex;
    UChar segment;
    UShort registers;
} Recent;

typedef struct {
    const UChar *start;
    const UChar *at;
    Prefix prefix;
    OpcodeMap map;
    Bool narrow; /* 0x66 */
    Bool locks;
    Bool short_addresses;
    Bool has_rex;
    Bool is_vex;
    Bool is_long; /* VEX.L */
    UInt vvvv;
} Reader;

static Bool read_prefixes(Reader *reader, Insn *insn)
{
    for (; reader->at < reader->start + INSN_MAX_BYTES; reader->at++) {
        UChar byte = *reader->at;

        if (byte == 0x66) {
            reader->narrow = True;
        } else if ((byte == 0xf2 || byte == 0xf3) && !reader->prefix) {
            reader->prefix = byte == 0xf3 ? PREFIX_F3 : PREFIX_F2;
        } else if ((byte == 0x64 || byte == 0x65) && !insn->segment) {
            insn->segment = byte;
        } else if (byte == 0x67) {
            reader->short_addresses = True;
        } else if (byte == 0xf0) {
            reader->locks = True;
        } else if ((byte & 0xe7) != 0x26) {
            reader->has_rex = byte >> 4 == 4;
            insn->rex = reader->has_rex ? *reader->at++ & 15 : 0;
            reader->prefix = reader->narrow && !reader->prefix ? PREFIX_66 : reader->prefix;
            return True;
        }
    }
    return False;
}

static Bool read_vex(Reader *reader, Insn *insn)
{
    Bool has_three_bytes = *reader->at++ == 0xc4;
    UChar first = *reader->at;
    UChar last = reader->at[has_three_bytes];

    if (reader->prefix || reader->locks || reader->has_rex) {
        return False;
    }
    reader->at += 1 + has_three_bytes;
    reader->is_vex = True;
    reader->map = has_three_bytes ? first & 31 : MAP_0F;
    reader->prefix = last & 3;
    reader->is_long = last >> 2 & 1;
    reader->vvvv = ~last >> 3 & 15;
    insn->rex = has_three_bytes ? (~first >> 5 & 7) | (last >> 7) * REX_W : ~first >> 5 & REX_R;
    insn->registers = 1 << reader->vvvv;
    return reader->map >= MAP_0F && reader->map < MAPS;
}

static const Form *read_opcode(Reader *reader, Insn *insn)
{
    if (*reader->at == 0xc4 || *reader->at == 0xc5) {
        if (!read_vex(reader, insn)) {
            return NULL;
        }
    } else if (*reader->at == 0x0f) {
        reader->map = reader->at[1] == 0x38 ? MAP_0F38 : reader->at[1] == 0x3a ? MAP_0F3A : MAP_0F;
        reader->at += reader->map == MAP_0F ? 1 : 2;
    }
    insn->opcode = *reader->at++;
    insn->map = reader->map;
    return form_find(reader->is_vex, reader->map, reader->prefix, insn->opcode, *reader->at);
}

static Bool fits_vex_fields(const Reader *reader, const Insn *insn, UInt flags)
{
    return !(flags & (reader->is_long ? FORM_L0 : FORM_L1)) &&
           !(flags & (insn->rex & REX_W ? FORM_W0 : FORM_W1)) &&
           !(flags & FORM_NO_VVVV && reader->vvvv);
}

static void name_register(Insn *insn, UInt low_bits, UInt rex_bit)
{
    insn->registers |= 1 << ((low_bits & 7) + (insn->rex & rex_bit ? 8 : 0));
}

static Long read_signed(Reader *reader, UInt bytes)
{
    const UChar *at = reader->at;

    reader->at += bytes;
    return bytes == 4   ? (Int)(at[0] | at[1] << 8 | at[2] << 16 | (UInt)at[3] << 24)
           : bytes == 1 ? (Char)at[0]
                        : 0;
}

/* Returns the displacement. */
static Long read_operands(Reader *reader, Insn *insn)
{
    insn->modrm = reader->at - reader->start;

    UChar modrm = *reader->at++;
    UInt mode = modrm >> 6;
    UInt base = modrm & 7;

    name_register(insn, modrm >> 3, REX_R);
    insn->from_rip = mode == 0 && base == 5;
    if (mode != 3 && base == 4) {
        name_register(insn, *reader->at >> 3, REX_X);
        base = *reader->at++ & 7;
    }
    name_register(insn, base, REX_B);
    return read_signed(reader, mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
}

static UInt immediate_bytes(const Reader *reader, const Insn *insn, UInt flags)
{
    Bool is_wide = insn->rex & REX_W;

    return flags & FORM_IB                  ? 1
           : !(flags & (FORM_IZ | FORM_IV)) ? 0
           : flags & FORM_IV && is_wide     ? 8
           : reader->narrow && !is_wide     ? 2
                                            : 4;
}

static InsnKind kind_of(const Reader *reader, const Insn *insn, const Form *form)
{
    Bool is_transfer = form->kind >= INSN_BRANCH;

    /* This rotation begins a client request, which VEX takes for one instruction. */
    if (insn->opcode == 0xc1 && insn->length == 4 && reader->at[-2] == 0xc7 &&
        reader->at[-1] == 3) {
        return INSN_DECLINED;
    }
    if ((reader->is_vex && !fits_vex_fields(reader, insn, form->flags)) ||
        (reader->locks && !(form->flags & FORM_LOCKABLE && insn_uses_memory(insn))) ||
        (reader->short_addresses &&
         (insn->from_rip || form->kind == INSN_REP || insn->is_indirect)) ||
        /* Processors disagree on a narrow transfer, and a branch to what follows has no sense. */
        (is_transfer && reader->narrow && !(insn->rex & REX_W)) ||
        (form->kind == INSN_BRANCH && insn->target == insn_end(insn))) {
        return INSN_DECLINED;
    }
    if (reader->locks || (form->flags & FORM_LOCKED && insn_uses_memory(insn))) {
        return form->flags & FORM_CAS ? INSN_ATOMIC : INSN_RETRIED;
    }
    return form->kind;
}

/* `bytes` are those at insn->address, of which only `size` are real. */
static InsnKind decode(Insn *insn, const UChar *bytes, SizeT size)
{
    Reader reader = {.start = bytes, .at = bytes};
    const Form *form = read_prefixes(&reader, insn) ? read_opcode(&reader, insn) : NULL;

    if (!form) {
        return INSN_DECLINED;
    }
    if (form->flags & FORM_IN_OPCODE) {
        name_register(insn, insn->opcode, REX_B);
    }

    Long displacement = form->flags & (FORM_REG | FORM_MEM) ? read_operands(&reader, insn) : 0;
    Long immediate = read_signed(&reader, immediate_bytes(&reader, insn, form->flags));

    insn->length = reader.at - bytes;
    if (insn->length > size || insn->length > INSN_MAX_BYTES) {
        return INSN_DECLINED;
    }
    insn->is_indirect = form->kind >= INSN_JUMP && insn->modrm;
    if (insn->from_rip) {
        insn->target = insn_end(insn) + displacement;
    } else if (form->kind >= INSN_BRANCH && form->kind != INSN_RETURN && !insn->modrm) {
        insn->target = insn_end(insn) + immediate;
    }
    return kind_of(&reader, insn, form);
}

/* Bytes past the end do no harm if they are in the same page. */
static Bool reads_safely(Addr address, Addr end)
{
    return end - address >= WINDOW_BYTES ||
           (address < end && address % PAGE_BYTES <= PAGE_BYTES - WINDOW_BYTES);
}

static Insn decode_anew(Addr address, Addr end)
{
    Insn insn = {.address = address};
    const UChar *bytes = insn_bytes(&insn);
    UChar window[WINDOW_BYTES];

    if (!reads_safely(address, end)) {
        for (UInt i = 0; i < WINDOW_BYTES; i++) {
            window[i] = i < end - address ? bytes[i] : 0;
        }
        bytes = window;
    }
    insn.kind = decode(&insn, bytes, end - address);
    return insn.kind == INSN_DECLINED ? (Insn){.address = address} : insn;
}

/* Whether an instruction is plain, and has only a displacement or a constant after its key. */
static Bool follows_from_key(const Insn *insn)
{
    UInt modrm = insn->modrm ? insn_bytes(insn)[insn->modrm] : 0xc0;
    UInt has_sib = modrm < 0xc0 && (modrm & 7) == 4;

    return insn->kind == INSN_PLAIN && !insn->from_rip &&
           (insn->modrm ? insn->modrm + has_sib < sizeof(UInt)
                        : insn->map == MAP_PLAIN &&
                              insn_bytes(insn)[insn_bytes(insn)[0] >> 4 == 4] == insn->opcode);
}

Insn insn_decode(Addr address, Addr end)
{
    static Recent recents[1 << RECENT_BITS];
    UInt key;

    if (address >= end || !reads_safely(address, end)) {
        return decode_anew(address, end);
    }
    __builtin_memcpy(&key, (const void *)address, sizeof key);
    Recent *recent = &recents[key * 0x9e3779b1U >> (32 - RECENT_BITS)];

    if (recent->key == key && recent->length && recent->length <= end - address) {
        return (Insn){.address = address,
                      .kind = INSN_PLAIN,
                      .length = recent->length,
                      .opcode = recent->opcode,
                      .map = recent->map,
                      .modrm = recent->modrm,
                      .rex = recent->rex,
                      .segment = recent->segment,
                      .registers = recent->registers};
    }
    Insn insn = decode_anew(address, end);
    if (follows_from_key(&insn)) {
        *recent = (Recent){key,        insn.length, insn.opcode,  insn.map,
                           insn.modrm, insn.rex,    insn.segment, insn.registers};
    }
    return insn;
}

InsnEncoding insn_encoding(const Insn *insn)
{
    UChar window[WINDOW_BYTES] = {0};
    Reader reader = {.start = window, .at = window};
    Insn again = {0};

    for (UInt i = 0; i < insn->length; i++) {
        window[i] = insn_bytes(insn)[i];
    }
    read_prefixes(&reader, &again);
    read_opcode(&reader, &again);
    if (insn->modrm) {
        read_operands(&reader, &again);
    }
    return (InsnEncoding){reader.prefix, reader.narrow, reader.is_long, reader.short_addresses,
                          insn->modrm ? reader.at - window - insn->modrm : 0};
}

/* Only the commonest instructions are told apart. */
FlagsUse insn_flags_use(const Insn *insn)
{
    enum {
        ADC = 2,
        SBB = 3
    };
    UInt opcode = insn->opcode;
    UInt group = insn_digit(insn);

    if (insn->kind != INSN_PLAIN || insn->map != MAP_PLAIN) {
        /* Nops, movzx and movsx. */
        return insn->map == MAP_0F && (opcode == 0x1f || (opcode & 0xf6) == 0xb6) ? FLAGS_UNTOUCHED
                                                                                  : FLAGS_MAY_READ;
    }
    switch (opcode) {
    case 0x00 ... 0x3d: /* add, or, adc, sbb, and, sub, xor and cmp */
        group = opcode >> 3;
        /* fall through */
    case 0x80 ... 0x83:
        return group == ADC || group == SBB ? FLAGS_MAY_READ : FLAGS_OVERWRITTEN;
    case 0x84 ... 0x85: /* test */
    case 0xa8 ... 0xa9:
        return FLAGS_OVERWRITTEN;
    case 0xf6 ... 0xf7:
        return group == 0 ? FLAGS_OVERWRITTEN : FLAGS_MAY_READ;
    case 0x50 ... 0x5f: /* push, pop, movsxd, mov, lea and nop */
    case 0x63:
    case 0x88 ... 0x8b:
    case 0x8d:
    case 0x90:
    case 0xb0 ... 0xbf:
    case 0xc6 ... 0xc7:
        return FLAGS_UNTOUCHED;
    default:
        return FLAGS_MAY_READ;
    }
}

/* ldmxcsr and stmxcsr. */
FloatUse insn_float_use(const Insn *insn)
{
    UInt digit = insn->opcode == 0xae && insn_uses_memory(insn) ? insn_digit(insn) : 0;

    return digit == 2 ? FLOAT_SETS_MODE : digit == 3 ? FLOAT_READS_FLAGS : FLOAT_UNUSED;
}
