/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The model of what --dump-ops=yes records: TCG's ops, roles and the CPU's state. Costs are Ir. */
#ifndef TCGPROF_FORMAT_OPS_H
#define TCGPROF_FORMAT_OPS_H

#include "format/profile.h"

/* What a host instruction is for. */
typedef enum Role {
    ROLE_WORK,
    ROLE_LOAD_STATE,
    ROLE_STORE_STATE,
    ROLE_SPILL,
    ROLE_MOVE,
    ROLE_ADDRESS,
    ROLE_TLB_CHECK,
    ROLE_SLOW_PATH,
    ROLE_CALL,
    ROLE_TB_ENTRY,
    ROLE_TB_EXIT,
    ROLE_COUNT,
} Role;

extern const char *const role_names[ROLE_COUNT];

typedef struct OpCounts {
    Count executions; /* of ops */
    Count ir[ROLE_COUNT];
} OpCounts;

typedef struct OpTotal {
    const char *name;
    OpCounts counts;
} OpTotal;

typedef struct OpCall {
    const char *op;
    Function *callee;
    Count calls;
    Count ir; /* inclusive */
} OpCall;

typedef struct StateField {
    const char *name; /* one name can cover several offsets */
    gint64 offset;    /* from env */
    Count loads;
    Count stores;
} StateField;

typedef struct HostOp {
    guint64 offset;
    guint row; /* in HostCode.rows */
    const char *text;
} HostOp;

typedef struct HostInsnUse {
    guint op; /* from 1, in HostOps.ops; or 0, and then it has no role either */
    Role role;
    const char *field; /* that it loads, stores or points at; or NULL */
} HostInsnUse;

/* Of one translation. */
typedef struct HostOps {
    GArray *ops;  /* HostOp, in order */
    GArray *uses; /* HostInsnUse, beside the first so many of HostCode.insns */
} HostOps;

/* A name can repeat in any of the lists. */
typedef struct OpProfile {
    gboolean is_recorded;
    gboolean has_gap; /* it is a sum, and one QEMU in it was recorded without the option */
    const char *lack; /* why it has the state alone, and the cure; or NULL */
    Count covered;    /* the Ir of generated code that the lists are about */
    GArray *totals;   /* OpTotal */
    GArray *calls;    /* OpCall */
    GArray *state;    /* StateField */
    GPtrArray *guest; /* these two own what a GuestInsn and a HostCode point to */
    GPtrArray *host;
} OpProfile;

OpProfile *op_profile_new(void);
void op_profile_free(OpProfile *ops);

/* Gives the code its HostOps, if it has none yet. */
HostOps *op_profile_host_ops(OpProfile *ops, HostCode *code);

/* That of the instruction with this index in `insns`. All zero if nothing is known. */
HostInsnUse host_code_use(const HostCode *code, guint index);

/* Whether the tool had no name for a field, and gave it one like "env+0x220". */
gboolean state_name_is_offset(const char *name);

/* FALSE if it has fields of the state, and knows each only by its offset. */
gboolean profile_names_state(const Profile *profile);

/* The self cost of all generated code. */
Count profile_jit_ir(const Profile *profile);

gboolean profile_has_state(const Profile *profile);
gboolean profile_has_ops(const Profile *profile);

void op_counts_add(OpCounts *sum, const OpCounts *counts);
Count op_counts_ir(const OpCounts *counts);

/* The name of the costliest role, or NULL if none has a cost. */
const char *op_counts_main_role(const OpCounts *counts);

#endif
