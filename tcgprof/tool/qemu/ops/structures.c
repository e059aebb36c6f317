/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/ops/structures.h"

#include "base/names.h"
#include "qemu/layout.h"

#define CURE "build QEMU with -g and without LTO, or install its debug package"

TcgStructures tcg;

static const HChar *lack = "this QEMU has no debug info for tcg_gen_code: " CURE;

static const struct {
    const HChar *type;
    const HChar *path;
    DwarfMember *member;
    Bool is_optional;
} members[] = {
    {"TCGContext", "code_buf", &tcg.context.code_buf, False},
    {"TCGContext", "code_ptr", &tcg.context.code_ptr, False},
    {"TCGContext", "code_gen_highwater", &tcg.context.code_gen_highwater, False},
    {"TCGContext", "gen_insn_end_off", &tcg.context.gen_insn_end_off, False},
    {"TCGContext", "ops.tqh_first", &tcg.context.first_op, False},
    {"TCGContext", "temps", &tcg.context.temps, False},
    {"TCGContext", "nb_globals", &tcg.context.nb_globals, False},
    {"TCGOp", "opc", &tcg.op.opc, False},
    {"TCGOp", "param1", &tcg.op.param1, False},
    {"TCGOp", "param2", &tcg.op.param2, False},
    {"TCGOp", "link.tqe_next", &tcg.op.next, False},
    {"TCGOp", "args", &tcg.op.args, False},
    {"TCGOp", "nargs", &tcg.op.nargs, True},
    {"TCGOpDef", "", &tcg.def.whole, False},
    {"TCGOpDef", "name", &tcg.def.name, False},
    {"TCGOpDef", "nb_oargs", &tcg.def.nb_oargs, False},
    {"TCGOpDef", "nb_iargs", &tcg.def.nb_iargs, False},
    {"TCGOpDef", "nb_cargs", &tcg.def.nb_cargs, False},
    {"TCGOpDef", "flags", &tcg.def.flags, False},
    {"TCGTemp", "kind", &tcg.temp.kind, False},
    {"TCGTemp", "type", &tcg.temp.type, False},
    {"TCGTemp", "val", &tcg.temp.val, False},
    {"TCGTemp", "name", &tcg.temp.name, False},
    {"TCGTemp", "mem_base", &tcg.temp.mem_base, False},
    {"TCGTemp", "mem_offset", &tcg.temp.mem_offset, False},
    {"TCGLabel", "id", &tcg.label_id, False},
    {"TCGHelperInfo", "name", &tcg.helper_name, False},
    {"TCGHelperInfo", "flags", &tcg.helper_flags, False},
    {"TranslationBlock", "tc.ptr", &tcg.tb_code, False},
    {"CPUTLB", "f", &tcg.tlb_modes, True},
};

static Long call_opcode;

static const struct {
    const HChar *name;
    Long *value;
    Bool is_optional;
} enumerators[] = {
    {"INDEX_op_call", &call_opcode, False},
    {"TEMP_FIXED", &tcg.kinds.fixed, False},
    {"TEMP_GLOBAL", &tcg.kinds.global, False},
    {"TEMP_CONST", &tcg.kinds.constant, False},
    {"TEMP_NORMAL", &tcg.kinds.normal, True},
    {"TEMP_EBB", &tcg.kinds.ebb, True},
    {"TCG_TYPE_I32", &tcg.types.i32, False},
    {"TCG_TYPE_I64", &tcg.types.i64, False},
    {"TCG_TYPE_V64", &tcg.types.v64, False},
    {"TCG_OPF_INT", &tcg.flags.integer, True},
    {"TCG_OPF_VECTOR", &tcg.flags.vector, False},
    {"MO_SSIZE", &tcg.memop.size_and_sign, False},
    {"MO_BSWAP", &tcg.memop.bswap, False},
    {"MO_AMASK", &tcg.memop.alignment, False},
    {"MO_ALIGN_TLB_ONLY", &tcg.memop.tlb_only, True},
    {"MO_ATOM_MASK", &tcg.memop.atomicity, True},
};

static const struct {
    const HChar *name;
    Range *bounds;
} tables[] = {
    {"tcg_op_defs", &tcg.op_defs},           {"cond_name", &tcg.cond_name},
    {"ldst_name", &tcg.ldst_name},           {"atom_name", &tcg.atom_name},
    {"alignment_name", &tcg.alignment_name}, {"bswap_flag_name", &tcg.bswap_flag_name},
};

static void note_table(void *bias, const ElfSymbol *symbol)
{
    Addr start = symbol->address + *(const Addr *)bias;

    for (UInt i = 0; i < COUNT_OF(tables); i++) {
        /* The linker makes a hidden symbol local, under no file or the last. */
        if (VG_STREQ(symbol->name, tables[i].name) &&
            (tables[i].bounds == &tcg.op_defs || VG_STREQ(path_base(symbol->source), "tcg.c"))) {
            *tables[i].bounds = (Range){start, start + symbol->size};
        }
    }
}

/* The name of the first thing that is missing, or NULL. */
static const HChar *read_all(DwarfUnit *unit, Addr bias)
{
    for (UInt i = 0; i < COUNT_OF(members); i++) {
        if (!dwarf_member(unit, members[i].type, members[i].path, members[i].member)) {
            *members[i].member = (DwarfMember){0};
            if (!members[i].is_optional) {
                return name_printf("%s.%s", members[i].type, members[i].path);
            }
        } else if (members[i].path[0]) {
            layout_note(name_printf("%s.%s", members[i].type, members[i].path), "debug-info",
                        (Long)members[i].member->offset);
        }
    }
    for (UInt i = 0; i < COUNT_OF(enumerators); i++) {
        *enumerators[i].value = TCG_ABSENT;
        if (!dwarf_enumerator_value(unit, enumerators[i].name, enumerators[i].value) &&
            !enumerators[i].is_optional) {
            return enumerators[i].name;
        }
    }
    elf_each_variable(&unit->format.file->elf, note_table, &bias);
    return tcg.op_defs.start ? NULL : tables[0].name;
}

void structures_read(const Span *generator)
{
    static Bool tried;
    DwarfUnit *unit = tried ? NULL : objects_unit_of(generator->function);

    tried = True;
    if (unit) {
        const HChar *missing = read_all(unit, generator->bias);

        lack = missing ? name_printf("this QEMU's debug info lacks %s: " CURE, missing) : NULL;
    }
}

const HChar *structures_lack(void)
{
    return lack;
}

TcgOp structures_op(Addr address)
{
    UInt opcode = dwarf_member_read(&tcg.op.opc, address);
    Addr def = tcg.op_defs.start + (Addr)opcode * tcg.def.whole.size;
    Long flags = (Long)dwarf_member_read(&tcg.def.flags, def);
    Bool is_call = opcode == call_opcode;
    TcgOp op = {
        .address = address,
        .opcode = opcode,
        .name = (const HChar *)dwarf_member_read(&tcg.def.name, def),
        .outputs = is_call ? dwarf_member_read(&tcg.op.param2, address)
                           : dwarf_member_read(&tcg.def.nb_oargs, def),
        .inputs = is_call ? dwarf_member_read(&tcg.op.param1, address)
                          : dwarf_member_read(&tcg.def.nb_iargs, def),
        .constants = dwarf_member_read(&tcg.def.nb_cargs, def),
        .is_call = is_call,
        .is_vector = (flags & tcg.flags.vector) != 0,
        .arguments = (const UWord *)(address + tcg.op.args.offset),
    };

    if (tcg.flags.integer != TCG_ABSENT && flags & tcg.flags.integer) {
        op.width_bits = 32 << (dwarf_member_read(&tcg.op.param1, address) - tcg.types.i32);
    }
    return op;
}
