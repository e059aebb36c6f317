/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The keys of `top --by` and `diff --by`. Each is one row of group_keys[], in keys.c: its name and
 * help, the rule that fills a Grouping, what that needs, and the columns that show it.
 */
#ifndef TCGPROF_QUERY_KEYS_H
#define TCGPROF_QUERY_KEYS_H

#include "format/profile.h"

/* An index in group_keys[]. A key needs a name here only if other code asks for it. */
typedef enum GroupBy {
    BY_FILE_FUNCTION,
    BY_FUNCTION,
    BY_OBJECT,
    BY_LINE,
    BY_INLINE,
    BY_PHASE,
    BY_HELPER,
    BY_GUEST,
    BY_GUEST_OBJECT,
    BY_OPCODE,
    BY_TB,
} GroupBy;

/* What a column of `top` shows of a Group. report/ranking.c works each out. */
typedef enum Field {
    FIELD_END,
    FIELD_NAME, /* these six are text */
    FIELD_WHERE,
    FIELD_HOME,
    FIELD_OBJECT,
    FIELD_ROLE,
    FIELD_FUNCTION,
    FIELD_SELF,
    FIELD_INCLUSIVE,
    FIELD_INCLUSIVE_PERCENT,
    FIELD_CALLED,
    FIELD_CALLS,
    FIELD_PER_CALL,
    FIELD_TRANSLATION,
    FIELD_TBS,
    FIELD_GI,
    FIELD_PER_GI,
    FIELD_JIT_PERCENT,
    FIELD_OPS_PER_CALL,
    FIELD_LOADS,
    FIELD_STORES,
    FIELD_EXITS,
    FIELD_TB, /* plus the offset of a count in the group's Tb */
} Field;

typedef enum Showing {
    ALWAYS,
    IF_ROOM,
    IF_ASKED, /* for self and inclusive cost; such a column comes first */
    AS_PATH,  /* always, and cut from the left */
} Showing;

typedef struct KeyColumn {
    Field field;
    const char *key;   /* in CSV and JSON, or NULL */
    const char *title; /* in text and Markdown, or NULL */
    Showing showing;
} KeyColumn;

struct Grouping;
typedef gboolean GroupRule(struct Grouping *grouping, GError **error);

typedef struct GroupKey {
    const char *name;
    const char *help;
    GroupRule *rule;
    ReadFlags read_flags;
    const char *tool_option; /* beyond what `record` always passes, or NULL */
    gboolean is_ir_only;
    gboolean is_cause;     /* its name is a kind of the profile's causes */
    gboolean is_in_phases; /* its rule needs no more than format/slice.h keeps */

    const char *title; /* these four are for `diff`; this one heads the names */
    gboolean is_path;
    gboolean has_file;
    const char *calls_title; /* if set, a change is split into more calls and costlier ones */

    KeyColumn columns[12]; /* of `top`, after the rank and the cost; at least one is left empty */
} GroupKey;

extern const GroupKey group_keys[];
extern const guint n_group_keys;
#define GROUP_KEYS CHOICES_N(group_keys, n_group_keys)

/* In the group-*.c files. */
GroupRule group_by_function_file, group_by_function, group_by_object, group_by_line;
GroupRule group_by_inline, group_by_phase, group_by_helper, group_by_pass, group_by_cause;
GroupRule group_by_op, group_by_role, group_by_state;
GroupRule group_by_guest, group_by_opcode, group_by_tb;
GroupRule group_by_guest_line, group_by_guest_inline, group_by_privilege;

#endif
