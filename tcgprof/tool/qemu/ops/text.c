/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/ops/text.h"

enum {
    BSWAP_NAME_BYTES = 6,
    /* A vector op has a length from 0 to 2; from QEMU 10.0 on, a type, which starts after that. */
    VECTOR_LENGTHS = 3,
    /* A MemOpIdx ends in the index of an MMU mode, which has these bits unless it needs more. */
    MMU_INDEX_BITS = 4,
};

typedef struct {
    HChar *next;
    HChar *end;
    HChar separator;
} Text;

static void add_argument(Text *text, const HChar *format, ...) PRINTF_CHECK(2, 3);

static void add_argument(Text *text, const HChar *format, ...)
{
    va_list arguments;

    if (text->end - text->next > 2) {
        *text->next++ = text->separator;
        text->separator = ',';
        va_start(arguments, format);
        VG_(vsnprintf)(text->next, (Int)(text->end - text->next), format, arguments);
        va_end(arguments);
        text->next += VG_(strlen)(text->next);
    }
}

static void add_constant(Text *text, Addr temp)
{
    Long type = (Long)dwarf_member_read(&tcg.temp.type, temp);
    ULong value = dwarf_member_read(&tcg.temp.val, temp);

    if (type >= tcg.types.v64) {
        add_argument(text, "v%d$0x%llx", 64 << (type - tcg.types.v64), value);
    } else {
        add_argument(text, "$0x%llx", type == tcg.types.i32 ? (UInt)value : value);
    }
}

static void add_temp(Text *text, Addr context, Addr temp)
{
    UWord index = structures_temp_index(context, temp);

    if (index >= tcg.context.temps.length) {
        add_argument(text, "<dummy>");
        return;
    }

    Long kind = (Long)dwarf_member_read(&tcg.temp.kind, temp);
    /* In QEMU 8.0 the temporaries of an extended basic block became the usual ones. */
    Long usual = tcg.kinds.normal != TCG_ABSENT ? tcg.kinds.normal : tcg.kinds.ebb;

    if (kind == tcg.kinds.constant) {
        add_constant(text, temp);
    } else if (kind == tcg.kinds.global || kind == tcg.kinds.fixed) {
        add_argument(text, "%s", (const HChar *)dwarf_member_read(&tcg.temp.name, temp));
    } else {
        add_argument(text, "%s%llu",
                     kind == usual           ? "tmp"
                     : kind == tcg.kinds.ebb ? "ebb"
                                             : "loc",
                     index - dwarf_member_read(&tcg.context.nb_globals, context));
    }
}

static const HChar *name_in(Range table, UWord index)
{
    return index < (table.end - table.start) / sizeof(HChar *)
               ? ((const HChar *const *)table.start)[index]
               : NULL;
}

/* Takes these bits out of a MemOp, and returns them shifted down. */
static UWord take_bits(UWord *memop, Long mask)
{
    UWord bits = mask == TCG_ABSENT ? 0 : *memop & mask;

    *memop -= bits;
    return bits >> __builtin_ctzll(mask);
}

/* Clang turns QEMU's table into one of offsets, which has no symbol. */
static const HChar *take_alignment(UWord *memop)
{
    static const HChar *const names[] = {"un+",   "al2+",  "al4+",  "al8+",
                                         "al16+", "al32+", "al64+", "al+"};
    Range own = {(Addr)names, (Addr)(names + COUNT_OF(names))};

    return name_in(tcg.alignment_name.end ? tcg.alignment_name : own,
                   take_bits(memop, tcg.memop.alignment));
}

/* Each of these adds a constant argument of its own kind, or returns False if it has no name. */

static Bool add_memop(Text *text, UWord argument)
{
    UInt index_bits = MMU_INDEX_BITS + (tcg.tlb_modes.length > 1U << MMU_INDEX_BITS);
    UWord index = argument & ((1UL << index_bits) - 1);
    UWord rest = argument >> index_bits;
    const HChar *access =
        name_in(tcg.ldst_name, take_bits(&rest, tcg.memop.size_and_sign | tcg.memop.bswap));
    const HChar *alignment = take_alignment(&rest);
    const HChar *atomicity = tcg.memop.atomicity == TCG_ABSENT
                                 ? ""
                                 : name_in(tcg.atom_name, take_bits(&rest, tcg.memop.atomicity));
    const HChar *tlb = take_bits(&rest, tcg.memop.tlb_only) ? "tlb+" : "";

    if (access && alignment && atomicity && !rest) {
        add_argument(text, "%s%s%s%s,%lu", atomicity, alignment, tlb, access, index);
    } else {
        add_argument(text, "$0x%lx,%lu", argument >> index_bits, index);
    }
    return True;
}

static Bool add_condition(Text *text, UWord argument)
{
    const HChar *name = name_in(tcg.cond_name, argument);

    if (name) {
        add_argument(text, "%s", name);
    }
    return name != NULL;
}

static Bool add_label(Text *text, UWord argument)
{
    add_argument(text, "$L%llu", dwarf_member_read(&tcg.label_id, argument));
    return True;
}

static Bool add_bswap_flags(Text *text, UWord argument)
{
    Range table = tcg.bswap_flag_name;
    Bool is_named = argument < (table.end - table.start) / BSWAP_NAME_BYTES;

    if (is_named) {
        add_argument(text, "%s", (const HChar *)table.start + argument * BSWAP_NAME_BYTES);
    }
    return is_named;
}

/* QEMU spells a barrier out from 8.0 on, which is also when ops began to count their arguments. */
static Bool add_barrier(Text *text, UWord argument)
{
    static const HChar *const strengths[] = {"none", "acq", "rel", "seq"};
    HChar orders[sizeof "+rr+rw+wr+ww"];

    if (!tcg.op.nargs.size) {
        return False;
    }
    VG_(sprintf)
    (orders, "%s%s%s%s", argument & 1 ? "+rr" : "", argument & 4 ? "+rw" : "",
     argument & 2 ? "+wr" : "", argument & 8 ? "+ww" : "");
    add_argument(text, "%s:%s", strengths[argument >> 4 & 3],
                 (argument & 15) == 15 ? "all"
                 : orders[0]           ? orders + 1
                                       : "none");
    return True;
}

/* The first row whose prefix fits an op says how to show its first two constants. */
static const struct {
    const HChar *prefix;
    Bool (*add[2])(Text *text, UWord argument);
} constants[] = {
    {"qemu_", {add_memop}},
    {"brcond", {add_condition, add_label}},
    {"br", {add_label}},
    {"set_label", {add_label}},
    {"setcond", {add_condition}},
    {"negsetcond", {add_condition}},
    {"movcond", {add_condition}},
    {"cmp", {add_condition}},
    {"bswap", {add_bswap_flags}},
    {"mb", {add_barrier}},
    {"", {NULL}},
};

static void add_constants(Text *text, const TcgOp *op)
{
    const UWord *arguments = op->arguments + op->outputs + op->inputs;
    UInt row = 0;

    while (!starts_with(op->name, constants[row].prefix)) {
        row++;
    }
    for (UInt i = 0; i < op->constants; i++) {
        if (i >= COUNT_OF(constants[row].add) || !constants[row].add[i] ||
            !constants[row].add[i](text, arguments[i])) {
            add_argument(text, "$0x%lx", arguments[i]);
        }
    }
}

void op_text(Addr context, const TcgOp *op, const HChar *name, HChar text[OP_TEXT_BYTES])
{
    Text out = {text + VG_(sprintf)(text, "%s", name), text + OP_TEXT_BYTES, ' '};

    if (op->is_call) {
        Addr info = op->arguments[op->outputs + op->inputs + 1];
        const HChar *helper = (const HChar *)dwarf_member_read(&tcg.helper_name, info);

        add_argument(&out, "%s,$0x%llx,$%u", helper ? helper : "plugin",
                     dwarf_member_read(&tcg.helper_flags, info), op->outputs);
    } else if (op->is_vector) {
        add_argument(&out, "v%d,e%d",
                     64 << dwarf_member_read(&tcg.op.param1, op->address) % VECTOR_LENGTHS,
                     8 << dwarf_member_read(&tcg.op.param2, op->address));
    }
    for (UInt i = 0; i < op->outputs + op->inputs; i++) {
        add_temp(&out, context, op->arguments[i]);
    }
    if (!op->is_call) {
        add_constants(&out, op);
    }
}
