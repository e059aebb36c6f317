/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/ops.h"

const char *const role_names[ROLE_COUNT] = {
    "work",      "load-state", "store-state", "spill",    "move",    "address",
    "tlb-check", "slow-path",  "call",        "tb-entry", "tb-exit",
};

static void host_ops_free(gpointer data)
{
    HostOps *host = data;

    g_array_unref(host->ops);
    g_array_unref(host->uses);
    g_free(host);
}

OpProfile *op_profile_new(void)
{
    OpProfile *ops = g_new(OpProfile, 1);

    *ops = (OpProfile){
        .totals = g_array_new(FALSE, FALSE, sizeof(OpTotal)),
        .calls = g_array_new(FALSE, FALSE, sizeof(OpCall)),
        .state = g_array_new(FALSE, FALSE, sizeof(StateField)),
        .guest = g_ptr_array_new_with_free_func(g_free),
        .host = g_ptr_array_new_with_free_func(host_ops_free),
    };
    return ops;
}

void op_profile_free(OpProfile *ops)
{
    g_array_unref(ops->totals);
    g_array_unref(ops->calls);
    g_array_unref(ops->state);
    g_ptr_array_unref(ops->guest);
    g_ptr_array_unref(ops->host);
    g_free(ops);
}

HostOps *op_profile_host_ops(OpProfile *ops, HostCode *code)
{
    if (!code->ops) {
        code->ops = g_new(HostOps, 1);
        code->ops->ops = g_array_new(FALSE, FALSE, sizeof(HostOp));
        code->ops->uses = g_array_new(FALSE, TRUE, sizeof(HostInsnUse));
        g_ptr_array_add(ops->host, code->ops);
    }
    return code->ops;
}

HostInsnUse host_code_use(const HostCode *code, guint index)
{
    return code->ops && index < code->ops->uses->len
               ? g_array_index(code->ops->uses, HostInsnUse, index)
               : (HostInsnUse){0};
}

gboolean state_name_is_offset(const char *name)
{
    return g_str_has_prefix(name, "env+") || g_str_has_prefix(name, "env-");
}

gboolean profile_names_state(const Profile *profile)
{
    FOREACH_ITEM (const StateField, field, profile->ops->state) {
        if (!state_name_is_offset(field->name)) {
            return TRUE;
        }
    }
    return profile->ops->state->len == 0;
}

Count profile_jit_ir(const Profile *profile)
{
    int event = profile_event(profile, "Ir");
    Count ir = 0;

    /* Past the bound on contexts, the phase jit also holds what was merged into it. */
    FOREACH (const Function, function, profile->functions) {
        ir = count_sum(ir, function->is_jit && event >= 0 ? function->self[event] : 0);
    }
    return ir;
}

gboolean profile_has_state(const Profile *profile)
{
    return profile->ops->is_recorded && !profile->ops->has_gap;
}

gboolean profile_has_ops(const Profile *profile)
{
    return profile_has_state(profile) && !profile->ops->lack;
}

void op_counts_add(OpCounts *sum, const OpCounts *counts)
{
    sum->executions = count_sum(sum->executions, counts->executions);
    costs_add(sum->ir, counts->ir, ROLE_COUNT);
}

Count op_counts_ir(const OpCounts *counts)
{
    Count ir = 0;

    for (Role role = 0; role < ROLE_COUNT; role++) {
        ir = count_sum(ir, counts->ir[role]);
    }
    return ir;
}

const char *op_counts_main_role(const OpCounts *counts)
{
    Role costliest = 0;

    for (Role role = 1; role < ROLE_COUNT; role++) {
        costliest = counts->ir[role] > counts->ir[costliest] ? role : costliest;
    }
    return counts->ir[costliest] ? role_names[costliest] : NULL;
}
