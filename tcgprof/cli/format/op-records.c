/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/op-records.h"

#include "format/ops.h"

static OpCounts take_counts(Reader *reader)
{
    OpCounts counts = {.executions = take_count(reader)};

    while (!reader->error && reader_has_more(reader)) {
        Role role = take_choice(reader, CHOICES(role_names));
        counts.ir[role] = take_count(reader);
    }
    return counts;
}

static const OpCounts *keep_counts(Profile *profile, const OpCounts *counts)
{
    OpCounts *copy = g_memdup2(counts, sizeof *counts);

    g_ptr_array_add(profile->ops->guest, copy);
    return copy;
}

void read_ops(Reader *reader)
{
    static const char *const answers[] = {"yes", "no"};
    OpProfile *ops = reader->profile->ops;
    gboolean is_lacking = take_choice(reader, CHOICES(answers)) == 1;

    ops->is_recorded = TRUE;
    ops->covered = take_count(reader);
    ops->lack = is_lacking ? take_text(reader) : NULL;
}

void read_op(Reader *reader)
{
    OpTotal total;

    total.name = take_interned_word(reader);
    total.counts = take_counts(reader);
    g_array_append_val(reader->profile->ops->totals, total);
}

void read_op_call(Reader *reader)
{
    OpCall call;

    call.op = take_interned_word(reader);
    call.callee = take_function(reader);
    call.calls = take_count(reader);
    call.ir = take_count(reader);
    g_array_append_val(reader->profile->ops->calls, call);
}

void read_state(Reader *reader)
{
    gboolean is_negative = reader_has_more(reader) && *reader->cursor == '-';
    StateField field;

    reader->cursor += is_negative;
    field.offset = (gint64)take_count(reader) * (is_negative ? -1 : 1);
    field.loads = take_count(reader);
    field.stores = take_count(reader);
    field.name = take_text(reader);
    g_array_append_val(reader->profile->ops->state, field);
}

void read_guest_ops(Reader *reader)
{
    GArray *insns = reader->profile->guest_insns;
    OpCounts counts = take_counts(reader);

    if (insns->len == 0) {
        reader_fail(reader, "this record comes before any guest-insn");
    } else {
        g_array_index(insns, GuestInsn, insns->len - 1).ops = keep_counts(reader->profile, &counts);
    }
}

/* NULL after a failure. */
static HostCode *last_code(Reader *reader)
{
    const GPtrArray *all = reader->profile->host_code;

    if (all->len == 0) {
        reader_fail(reader, "this record comes before any host-code");
        return NULL;
    }
    op_profile_host_ops(reader->profile->ops, all->pdata[all->len - 1]);
    return all->pdata[all->len - 1];
}

/* An index that counts from 1, and is at most `count`. */
static guint take_index(Reader *reader, guint count, const char *kind)
{
    guint64 index = take_number(reader);

    if (index == 0 || index > count) {
        reader_fail(reader, "%s %" PRIu64 " is used before it is defined", kind, index);
        return 0;
    }
    return index;
}

void read_host_op(Reader *reader)
{
    HostCode *code = last_code(reader);
    HostOp op = {.offset = take_number(reader)};

    if (code) {
        op.row = take_index(reader, code->rows->len, "host-row") - 1;
        op.text = take_text(reader);
        g_array_append_val(code->ops->ops, op);
    }
}

/* That of the last host-insn. NULL after a failure. */
static HostInsnUse *last_use(Reader *reader, const HostCode *code)
{
    if (!code || code->insns->len == 0) {
        reader_fail(reader, "this record comes before any host-insn");
        return NULL;
    }
    g_array_set_size(code->ops->uses, code->insns->len);
    return &g_array_index(code->ops->uses, HostInsnUse, code->insns->len - 1);
}

void read_host_role(Reader *reader)
{
    const HostCode *code = last_code(reader);
    HostInsnUse *use = last_use(reader, code);

    if (use) {
        use->role = take_choice(reader, CHOICES(role_names));
        use->op = take_index(reader, code->ops->ops->len, "host-op");
    }
}

void read_host_field(Reader *reader)
{
    HostInsnUse *use = last_use(reader, last_code(reader));

    if (use) {
        use->field = take_text(reader);
    }
}

static void put_counts(Writer *writer, const OpCounts *counts)
{
    PUT(writer, " %" PRIu64, counts->executions);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (counts->ir[role]) {
            PUT(writer, " %s %" PRIu64, role_names[role], counts->ir[role]);
        }
    }
    PUT(writer, "\n");
}

void put_op_totals(Writer *writer)
{
    const OpProfile *ops = writer->profile->ops;

    if (!profile_has_state(writer->profile)) {
        return;
    }
    RECORD(writer, "ops %s %" PRIu64 "%s%s\n", ops->lack ? "no" : "yes", ops->covered,
           ops->lack ? " " : "", ops->lack ? ops->lack : "");
    FOREACH_ITEM (const OpCall, call, ops->calls) {
        RECORD(writer, "op-call %s %u %" PRIu64 " %" PRIu64 "\n", call->op,
               function_id(writer, call->callee), call->calls, call->ir);
    }
    FOREACH_ITEM (const OpTotal, total, ops->totals) {
        RECORD(writer, "op %s", total->name);
        put_counts(writer, &total->counts);
    }
    FOREACH_ITEM (const StateField, field, ops->state) {
        RECORD(writer, "state %" PRId64 " %" PRIu64 " %" PRIu64 " %s\n", field->offset,
               field->loads, field->stores, field->name);
    }
}

void put_guest_ops(Writer *writer, const GuestInsn *insn)
{
    if (insn->ops) {
        RECORD(writer, "guest-ops");
        put_counts(writer, insn->ops);
    }
}

void put_host_ops(Writer *writer, const HostCode *code)
{
    if (code->ops) {
        FOREACH_ITEM (const HostOp, op, code->ops->ops) {
            RECORD(writer, "host-op %" PRIu64 " %u %s\n", op->offset, op->row + 1, op->text);
        }
    }
}

void put_host_insn_use(Writer *writer, const HostCode *code, guint index)
{
    HostInsnUse use = host_code_use(code, index);

    if (use.op) {
        RECORD(writer, "host-role %s %u\n", role_names[use.role], use.op);
    }
    if (use.field) {
        RECORD(writer, "host-field %s\n", use.field);
    }
}

void add_op_totals(const Adder *adder)
{
    const OpProfile *part = adder->part->ops;
    OpProfile *sum = adder->sum->ops;

    sum->is_recorded |= part->is_recorded;
    sum->has_gap |= adder->part->qemu && !profile_has_state(adder->part);
    sum->covered =
        count_sum(sum->covered, adder->part->qemu ? part->covered : profile_jit_ir(adder->part));
    sum->lack = sum->lack ? sum->lack : intern(adder, part->lack);
    FOREACH_ITEM (const OpTotal, from, part->totals) {
        OpTotal to = {intern(adder, from->name), from->counts};
        g_array_append_val(sum->totals, to);
    }
    FOREACH_ITEM (const OpCall, from, part->calls) {
        OpCall to = {intern(adder, from->op), same_function(adder, from->callee), from->calls,
                     from->ir};
        g_array_append_val(sum->calls, to);
    }
    FOREACH_ITEM (const StateField, from, part->state) {
        StateField to = {intern(adder, from->name), from->offset, from->loads, from->stores};
        g_array_append_val(sum->state, to);
    }
}

const OpCounts *copy_guest_ops(const Adder *adder, const OpCounts *counts)
{
    return counts ? keep_counts(adder->sum, counts) : NULL;
}

void copy_host_ops(const Adder *adder, HostCode *to, const HostCode *from)
{
    if (!from->ops) {
        return;
    }
    HostOps *copy = op_profile_host_ops(adder->sum->ops, to);
    FOREACH_ITEM (const HostOp, op, from->ops->ops) {
        HostOp same = {op->offset, op->row, intern(adder, op->text)};
        g_array_append_val(copy->ops, same);
    }
    FOREACH_ITEM (const HostInsnUse, use, from->ops->uses) {
        HostInsnUse same = {use->op, use->role, intern(adder, use->field)};
        g_array_append_val(copy->uses, same);
    }
}
