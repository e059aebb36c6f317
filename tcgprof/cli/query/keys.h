/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The keys of `--by` and `--where`. Each is one row of all_keys[], in keys.c: its name and help,
 * the dimensions that it is worked out from, the rules for that, and the columns that show it.
 */
#ifndef TCGPROF_QUERY_KEYS_H
#define TCGPROF_QUERY_KEYS_H

#include "query/rows.h"

#define MOST_KEYS 3
#define KEY_PROFILE "profile" /* not a key of one profile's rows: it sets several side by side */

/* What a column of `top` shows of a Group. report/ranking.c works each out. */
typedef enum Field {
    FIELD_END,
    FIELD_NAME, /* from here to FIELD_FUNCTION they are text */
    FIELD_PART, /* its name by the first of several keys; those by the others follow */
    FIELD_LAST_PART = FIELD_PART + MOST_KEYS - 1,
    FIELD_WHERE,
    FIELD_HOME,
    FIELD_OBJECT,
    FIELD_ROLE,
    FIELD_PROGRAM,
    FIELD_ORIGIN,
    FIELD_ARGUMENTS,
    FIELD_ROOT,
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
    FIELD_MEMBERS,
    FIELD_START,
    FIELD_UNTIL,
    FIELD_PHASE_SHARE, /* one for each phase */
    FIELD_LAST_PHASE_SHARE = FIELD_PHASE_SHARE + PHASE_COUNT - 1,
    FIELD_PHASE, /* likewise */
    FIELD_LAST_PHASE = FIELD_PHASE + PHASE_COUNT - 1,
    FIELD_KERNEL,
    FIELD_USER,
    FIELD_REFILLS,
    FIELD_REFILL_IR,
    FIELD_EXITS,
    FIELD_TB_INSNS,
    FIELD_TB_GUEST_BYTES,
    FIELD_TB_HOST_BYTES,
    FIELD_TB_TRANSLATIONS,
    FIELD_TB_CHAINED,
    FIELD_TB_LOOKUP,
    FIELD_TB_MAIN_LOOP,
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

static inline gboolean column_is_part(const KeyColumn *column)
{
    return column->field >= FIELD_PART && column->field <= FIELD_LAST_PART;
}

struct Group;
struct Grouping;

/* How a key is worked out. Any but `find` can be NULL. */
typedef struct KeyRules {
    /* The row's group, which is made if it is new; or NULL if the key says nothing of the row. */
    struct Group *(*find)(struct Grouping *grouping, const Row *row);

    /* Before the first row. It fails if the profile lacks something, and names the cure. */
    gboolean (*prepare)(struct Grouping *grouping, GError **error);

    /* These two fill the key's own columns, which a report of several keys does not have. */
    void (*note)(struct Grouping *grouping, struct Group *group, const Row *row);
    void (*finish)(struct Grouping *grouping);
    /* Whether a group meets a condition in a way of the key's own, beside that of its name. */
    gboolean (*matches)(const struct Group *group, const char *pattern);
} KeyRules;

typedef struct Key {
    const char *name;
    const char *help;
    const KeyRules *rules;
    guint needs;             /* Dimension */
    Counted counts;          /* what its calls are, or 0 */
    const char *tool_option; /* beyond what `record` always passes, or NULL */
    const char *mode;     /* "user" or "system", for a cause that can occur in only that; or NULL */
    gboolean has_shares;  /* a group knows the guest functions behind it */
    gboolean shows_empty; /* a group without a cost has a row too */
    gboolean is_in_order; /* its groups are shown by their `start`, and not by cost */
    const char *title;    /* these four are for `diff`; this one heads the names */
    gboolean is_path;
    gboolean has_file;
    const char *calls_title; /* if set, a change is split into more calls and costlier ones */
    const struct Key *parts[MOST_KEYS + 1]; /* of a key that key_join() made; ends in NULL */
    KeyColumn columns[24]; /* of `top`, after the rank and the cost; at least one is left empty */
} Key;

extern const Key all_keys[];
extern const guint n_keys;

#define ALL_KEYS CHOICES_N(all_keys, n_keys)
#define FOREACH_KEY(key) for (const Key *key = all_keys; key < all_keys + n_keys; key++)

/* A key needs a name here only if other code asks for it. */
#define BY_FILE_FUNCTION (&all_keys[0])
#define BY_FUNCTION (&all_keys[1])
#define BY_OBJECT (&all_keys[2])
#define BY_LINE (&all_keys[3])
#define BY_PHASE (&all_keys[5])
#define BY_HELPER (&all_keys[6])
#define BY_GUEST (&all_keys[7])
#define BY_OPCODE (&all_keys[9])

static inline gboolean key_is_cause(const Key *key)
{
    return key->needs & DIM_CAUSE && !key->parts[0];
}

/* Whether it names guest code from the guest's files. */
static inline gboolean key_reads_guest_files(const Key *key)
{
    return (key->needs & (DIM_GUEST_ADDRESS | DIM_INSN)) != 0;
}

/* Whether `key` is `part`, or has it among several. */
static inline gboolean key_has_part(const Key *key, const Key *part)
{
    return key == part || key->parts[0] == part || key->parts[1] == part || key->parts[2] == part;
}

/* Whether its groups are named by a Matching, in a comparison across builds. */
static inline gboolean key_needs_matching(const Key *key)
{
    return key_has_part(key, BY_FUNCTION) || key_has_part(key, BY_FILE_FUNCTION) ||
           key_has_part(key, BY_LINE);
}

/* The key of this name, which must exist. */
const Key *key_named(const char *name);

/* What a list of keys needs of a table. `cause` gets the first kind of cause among them, if any. */
guint keys_need(const Key *const *keys, const char **cause);

/* Fails if no recording could answer for all of these keys at once, and names those that could. */
gboolean keys_check(const Key *const *keys, GError **error);

/* In the key-*.c files. */
extern const KeyRules file_function_rules, function_rules, object_rules, line_rules, inline_rules;
extern const KeyRules phase_rules, helper_rules, pass_rules, cause_rules;
extern const KeyRules guest_rules, guest_object_rules, privilege_rules, opcode_rules, tb_rules;
extern const KeyRules guest_line_rules, guest_inline_rules, op_rules, role_rules, state_rules;
extern const KeyRules interval_rules, mark_rules, vcpu_rules, guest_process_rules, flush_rules;
extern const KeyRules program_rules, process_rules, thread_rules, joined_rules;

#endif
