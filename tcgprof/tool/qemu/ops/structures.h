/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * TCG's own structures and tables, as QEMU's debug info and symbols describe them. No offset or
 * value here depends on a release. The names are QEMU's.
 */
#ifndef TCGPROF_QEMU_OPS_STRUCTURES_H
#define TCGPROF_QEMU_OPS_STRUCTURES_H

#include "symbols/dwarf-types.h"
#include "symbols/objects.h"

/* The value of an enumerator that this release lacks. */
#define TCG_ABSENT (-1)

typedef struct {
    struct {
        DwarfMember code_buf, code_ptr, code_gen_highwater, gen_insn_end_off;
        DwarfMember first_op, temps, nb_globals;
    } context;
    struct {
        DwarfMember opc, param1, param2, next, args, nargs;
    } op;
    struct {
        DwarfMember whole, name, nb_oargs, nb_iargs, nb_cargs, flags;
    } def;
    struct {
        DwarfMember kind, type, val, name, mem_base, mem_offset;
    } temp;
    DwarfMember label_id, helper_name, helper_flags, tb_code, tlb_modes;

    struct {
        Long fixed, global, constant, normal, ebb;
    } kinds;
    struct {
        Long i32, i64, v64;
    } types;
    struct {
        Long integer, vector;
    } flags;
    struct {
        Long size_and_sign, bswap, alignment, tlb_only, atomicity;
    } memop;

    /* Where they are in memory. Any but the first may be empty. */
    Range op_defs, cond_name, ldst_name, alignment_name, atom_name, bswap_flag_name;
} TcgStructures;

extern TcgStructures tcg;

/* Reads them, given where tcg_gen_code is. Only the first call does anything. */
void structures_read(const Span *generator);

/* NULL if they have been read. Otherwise what is missing, and the cure. */
const HChar *structures_lack(void);

/* One TCGOp, taken apart. Its arguments are outputs, then inputs, then constants. */
typedef struct {
    Addr address;
    UInt opcode;
    const HChar *name; /* as in tcg_op_defs, which from QEMU 10.1 on has no width */
    UInt width_bits;   /* if the name lacks it; else 0 */
    UInt outputs, inputs, constants;
    Bool is_call, is_vector;
    const UWord *arguments;
} TcgOp;

TcgOp structures_op(Addr address);

/* The index of a TCGTemp; past the last for a call's padding. */
static inline UWord structures_temp_index(Addr context, UWord temp)
{
    return (temp - context - tcg.context.temps.offset) / tcg.context.temps.size;
}

#endif
