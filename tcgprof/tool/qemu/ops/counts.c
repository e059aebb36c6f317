/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/ops/counts.h"

#include "base/names.h"
#include "base/table.h"

typedef struct {
    VgHashNode node;
    const Place *site;
    const Function *callee; /* NULL for whatever a PLT entry leads to */
    const OpKind *kind;     /* NULL if there are several */
} OpCall;

#define NEARBY_BUCKETS 64

static XArray *kinds;
static VgHashTable *calls;

const HChar *role_name(Role role)
{
    static const HChar *const names[ROLE_KINDS + 1] = {
        "work",      "load-state", "store-state", "spill",    "move",    "address",
        "tlb-check", "slow-path",  "call",        "tb-entry", "tb-exit", "-",
    };

    return names[role];
}

static OpClass class_of(const HChar *name)
{
    static const struct {
        const HChar *prefix;
        OpClass class;
    } classes[] = {
        {"mov_", OP_MOVES},       {"call", OP_CALLS},       {"qemu_", OP_ACCESSES},
        {"goto_", OP_EXITS},      {"exit_tb", OP_EXITS},    {"insn_start", OP_STARTS_INSN},
        {"set_label", OP_LABELS}, {"discard", OP_DISCARDS}, {"ld", OP_LOADS},
        {"dupm_", OP_LOADS},      {"st", OP_STORES},
    };

    for (UInt i = 0; i < COUNT_OF(classes); i++) {
        if (starts_with(name, classes[i].prefix)) {
            return classes[i].class;
        }
    }
    return OP_COMPUTES;
}

OpKind *op_kind_named(const HChar *name)
{
    OpKind *kind;

    for (Word i = 0; i < array_size(kinds); i++) {
        kind = list_at(kinds, i);
        if (kind->name == name) {
            return kind;
        }
    }
    kind = VG_(perm_malloc)(sizeof *kind, vg_alignof(OpKind));
    *kind = (OpKind){name, class_of(name), ends_with(name, "_i64"), array_size(kinds)};
    list_add(&kinds, kind);
    return kind;
}

const XArray *op_kinds(void)
{
    return kinds;
}

static Word counts_differ(const void *a, const void *b)
{
    const CodeKey *left = &((const CodeCounts *)a)->key;
    const CodeKey *right = &((const CodeCounts *)b)->key;

    return left->place != right->place || left->op != right->op || left->field != right->field ||
           left->role != right->role || left->stores != right->stores;
}

static Table all_counts = {.differ = counts_differ};

/* Places are made in the order of the code, so these keys keep a TB's counts in nearby buckets. */
CodeCounts *code_counts_for(const CodeKey *key)
{
    static CodeCounts *last;
    UWord rest = hash_word((UWord)key->op + key->role, (UWord)key->field);
    CodeCounts wanted = {{NULL, (UWord)key->place / sizeof(UWord) + rest % NEARBY_BUCKETS},
                         .key = *key};

    if (!last || counts_differ(last, &wanted)) {
        last = table_intern(&all_counts, &wanted, sizeof wanted, 0);
    }
    return last;
}

const XArray *code_counts_all(void)
{
    return all_counts.all;
}

static Word calls_differ(const void *a, const void *b)
{
    const OpCall *left = a;
    const OpCall *right = b;

    return left->site != right->site || left->callee != right->callee;
}

static OpCall call_key(const Place *site, const Function *callee)
{
    return (OpCall){{NULL, hash_word((UWord)site, (UWord)callee * 31)}, site, callee, NULL};
}

static OpCall *find_call(OpCall key)
{
    return calls ? VG_(HT_gen_lookup)(calls, &key, calls_differ) : NULL;
}

void op_note_call(const OpKind *kind, const Place *site, const Function *callee)
{
    OpCall key = call_key(site, callee->kind == FUNCTION_PLT ? NULL : callee);
    OpCall *call = find_call(key);

    if (call) {
        call->kind = call->kind == kind ? kind : NULL;
        return;
    }
    if (!calls) {
        calls = VG_(HT_construct)("tcgprof.op-calls");
    }
    call = VG_(perm_malloc)(sizeof *call, vg_alignof(OpCall));
    *call = key;
    call->kind = kind;
    VG_(HT_add_node)(calls, call);
}

const HChar *op_calling(const Place *site, const Function *callee)
{
    const OpCall *call = find_call(call_key(site, callee));

    call = call ? call : find_call(call_key(site, NULL));
    return call && call->kind ? call->kind->name : name_intern(call ? "(several)" : "(unknown)");
}

void code_counts_zero(void)
{
    for (Word i = 0; i < array_size(all_counts.all); i++) {
        CodeCounts *counts = list_at(all_counts.all, i);

        counts->executions = counts->ir = 0;
    }
}
