/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/ops/list.h"

#include "pub_tool_oset.h"

#include "base/names.h"
#include "qemu/ops/text.h"

enum {
    OPCODES = 256,
    WIDTHS = 5, /* in units of 32 bits, from none to 128 */
};

/* How the ops further on use what a temporary holds. */
enum {
    USED_AS_ADDRESS = 1,
    USED_OTHERWISE = 2,
};

typedef struct {
    Range code;
    OpList *list;
} Entry;

static OSet *entries;
static Entry *latest; /* planning asks about one TB many times over */

/* Those of the TB at hand. */
static TcgOp *tcg_ops;
static Op *ops;
static UInt capacity;

static const OpKind *kind_of(const TcgOp *op)
{
    static const OpKind *known[OPCODES][WIDTHS];
    const OpKind **kind = &known[op->opcode % OPCODES][op->width_bits / 32 % WIDTHS];

    if (!*kind) {
        *kind = op_kind_named(op->width_bits ? name_printf("%s_i%u", op->name, op->width_bits)
                                             : name_intern(op->name));
    }
    return *kind;
}

/* Returns how many there are, or 0 if they do not fit what QEMU noted at each insn_start. */
static UInt take_ops(Addr context, const XArray *ends)
{
    const UShort *insn_ends = (const UShort *)(context + tcg.context.gen_insn_end_off.offset);
    UInt count = 0;
    UInt insns = 0;
    UInt end = 0;

    if (capacity < array_size(ends)) {
        capacity = 2 * array_size(ends);
        tcg_ops = VG_(realloc)("tcgprof.ops", tcg_ops, capacity * sizeof *tcg_ops);
        ops = VG_(realloc)("tcgprof.ops", ops, capacity * sizeof *ops);
    }
    for (Addr at = dwarf_member_read(&tcg.context.first_op, context); at;
         at = dwarf_member_read(&tcg.op.next, at)) {
        if (count + insns == array_size(ends)) {
            return 0;
        }
        end = *(const UInt *)VG_(indexXA)(ends, count + insns);
        tcg_ops[count] = structures_op(at);

        const OpKind *kind = kind_of(&tcg_ops[count]);

        if (kind->class != OP_STARTS_INSN) {
            ops[count++] = (Op){.end = end, .kind = kind->id, .row = MAX(insns, 1) - 1};
        } else if (insns++ > 0 && insn_ends[insns - 2] != end) {
            return 0;
        }
    }
    return insns > 0 && insn_ends[insns - 1] == end ? count : 0;
}

/* A global is the guest's own register, so what sets one is the guest's work, whatever uses it. */
static void find_addressing(Addr context, UInt count)
{
    static UChar *uses;
    UWord temps = tcg.context.temps.length;
    UWord globals = dwarf_member_read(&tcg.context.nb_globals, context);

    uses = uses ? uses : VG_(malloc)("tcgprof.uses", temps);
    VG_(memset)(uses, 0, temps);
    while (count-- > 0) {
        const TcgOp *op = &tcg_ops[count];
        OpClass class = kind_of(op)->class;
        UInt end = op->outputs + op->inputs;
        Bool has_address = class == OP_ACCESSES || class == OP_LOADS || class == OP_STORES;
        Bool is_addressing = op->outputs > 0 && (class == OP_COMPUTES || class == OP_MOVES);

        for (UInt i = 0; i < end; i++) {
            UWord temp = structures_temp_index(context, op->arguments[i]);

            if (temp < temps && i < op->outputs) {
                is_addressing &= temp >= globals && uses[temp] == USED_AS_ADDRESS;
                uses[temp] = 0;
            } else if (temp < temps) {
                uses[temp] |= is_addressing || (has_address && i == end - 1) ? USED_AS_ADDRESS
                                                                             : USED_OTHERWISE;
            }
        }
        ops[count].is_addressing = is_addressing;
    }
}

static HChar *make_texts(Addr context, UInt count)
{
    static XArray *all;
    HChar text[OP_TEXT_BYTES];

    all = all ? all : array_new("tcgprof.op-texts", sizeof(HChar));
    VG_(dropTailXA)(all, array_size(all));
    for (UInt i = 0; i < count; i++) {
        op_text(context, &tcg_ops[i], kind_of(&tcg_ops[i])->name, text);
        VG_(addBytesToXA)(all, text, (Word)VG_(strlen)(text) + 1);
    }
    return VG_(memcpy)(VG_(malloc)("tcgprof.op-texts", array_size(all)), VG_(indexXA)(all, 0),
                       array_size(all));
}

static Word entry_order(const void *address, const void *entry)
{
    const Range *code = &((const Entry *)entry)->code;

    return *(const Addr *)address < code->start ? -1 : *(const Addr *)address >= code->end;
}

static void forget(Range code)
{
    latest = NULL;
    for (;;) {
        VG_(OSetGen_ResetIterAt)(entries, &code.start);

        Entry *entry = VG_(OSetGen_Next)(entries);

        if (!entry || entry->code.start >= code.end) {
            return;
        }
        if (!entry->list->is_kept) {
            VG_(free)(entry->list->texts);
            VG_(free)(entry->list);
        }
        VG_(OSetGen_FreeNode)(entries, VG_(OSetGen_Remove)(entries, &entry->code.start));
    }
}

Bool op_list_read(Addr context, Addr code, SizeT code_bytes, const XArray *ends, Bool with_texts)
{
    UInt count = take_ops(context, ends);

    if (!entries) {
        entries = VG_(OSetGen_Create)(offsetof(Entry, code.start), entry_order, VG_(malloc),
                                      "tcgprof.op-lists", VG_(free));
    }
    forget((Range){code, code + code_bytes});
    if (!count) {
        return False;
    }
    find_addressing(context, count);

    OpList *list = VG_(malloc)("tcgprof.op-list", sizeof *list + count * sizeof *ops);

    *list = (OpList){.texts = with_texts ? make_texts(context, count) : NULL, .count = count};
    __builtin_memcpy(list->ops, ops, count * sizeof *ops);
    latest = VG_(OSetGen_AllocNode)(entries, sizeof *latest);
    *latest = (Entry){{code, code + code_bytes}, list};
    VG_(OSetGen_Insert)(entries, latest);
    return True;
}

OpList *op_list_of(Addr code)
{
    if (entries && (!latest || latest->code.start != code)) {
        latest = VG_(OSetGen_Lookup)(entries, &code);
    }
    return latest && latest->code.start == code ? latest->list : NULL;
}

Op *op_list_at(OpList *list, UInt offset)
{
    Op *low = list->ops;
    Op *high = list->ops + list->count - 1;

    /* Slow paths are in the order of their ops. */
    if (offset >= high->end) {
        for (UInt i = list->count; i-- > 0;) {
            if (list->ops[i].slow_path && list->ops[i].slow_path <= offset) {
                return &list->ops[i];
            }
        }
        return NULL;
    }
    while (low < high) {
        Op *middle = low + (high - low) / 2;

        if (middle->end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
