/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A profile's costs, grouped by a key: the rows of `top` and `diff`.
 * A Grouping owns its groups, and must not outlive its profile.
 */
#ifndef TCGPROF_QUERY_GROUP_H
#define TCGPROF_QUERY_GROUP_H

#include "query/keys.h"
#include "names/match.h"
#include "base/arena.h"

typedef enum GroupFlags {
    GROUP_EXACT = 0,
    /* Keys that match across builds: no folders, and names as portable_name() gives them. */
    GROUP_PORTABLE = 1,
    /* All of an object's FILE+0xOFFSET functions in one group, as offsets move between builds. */
    GROUP_FOLD_UNNAMED = 2,
    /* Fields of the CPU's state by offset, since another profile has no names for them. */
    GROUP_STATE_OFFSETS = 4,
} GroupFlags;

#define NAME_UNNAMED_IN_PROGRAM "(no symbol, in the program)"
#define NAME_NONE "(none)" /* the value of a key that says nothing of a row */
#define NAME_OTHER_GUEST_CODE "(other guest code)"

/* The part of a group that is due to one function. */
typedef struct Share {
    const Function *function; /* NULL for what no function is known to be behind */
    Count calls;
    Count cost[];
} Share;

/* How the cost of a group on the timeline divides, in the first event. */
typedef struct Split {
    Count phases[PHASE_COUNT];
    Count privileges[PRIVILEGE_COUNT];
} Split;

typedef struct Group {
    const char *key; /* unique in its grouping */
    const char *name;
    const char *where; /* a file, FILE:LINE, an opcode's main helper, or "" */
    Count *cost;       /* what it is ranked by: self; inclusive for helpers and the guest's code */
    Count *self;
    Count *inclusive;
    Count calls; /* for an opcode or a TB, its executions */
    Count translated_tbs;
    Count translation_ir;
    Count members;                        /* a program's processes, or a process's threads */
    const char *values[MOST_KEYS];        /* its name by each of several keys */
    const struct Group *parts[MOST_KEYS]; /* and its group; NULL where that key says nothing */
    const Process *process;
    Count start; /* where it begins on the timeline, or else its number */
    Count end;
    const char *root; /* of a guest process's page tables */
    Split *split;     /* or NULL */
    Count refills;    /* of the pages that a kind of flush threw out */
    Count refill_ir;
    int is_selected; /* whether it meets its condition: 1 or -1, once that has been asked */
    OpCounts ops;    /* of an op, an opcode, or a field of the state */
    const Function *function; /* the first in the group, or that of its leader; or NULL */
    const Tb *tb;             /* or NULL */
    const Match *match;       /* that gave it its name, or NULL */
    gboolean is_partial;      /* it has its name from matching_partial_name() */
    GPtrArray *shares;        /* Share, in no order; or NULL */
    const Share *leader;      /* the costliest of them */
} Group;

typedef struct Grouping {
    const Profile *profile;
    const Key *key;
    const CostTable *table;
    Count totals[PROFILE_MAX_EVENTS]; /* what its shares are shares of */
    GroupFlags flags;
    const Matching *matching; /* or NULL */
    GPtrArray *groups;        /* Group, costliest first by the first event */
    GPtrArray *warnings;      /* text, such as that a guest's file has changed */
    GHashTable *by_key;       /* key -> Group */
    Group **by_function; /* beside Profile.functions, as grouping_add_function() found; or NULL */
    GHashTable *remembered;            /* by a Tuple: shares, and whatever the key's rules keep */
    struct Grouping *parts[MOST_KEYS]; /* these only name the rows, for a key of several */
    guint borrowed_parts;              /* a bit for each of them that it does not own */
    gpointer state;                    /* the rules' own, */
    GDestroyNotify free_state;         /* and what frees it, or NULL */
    GStringChunk *strings;
    Arena arena; /* holds the groups and shares */
} Grouping;

/*
 * Groups what the profile's selection leaves. Fails if the profile lacks what `by` needs, and names
 * the option that records it.
 */
Grouping *grouping_new(const Profile *profile, const Key *by, GroupFlags flags, GError **error);

/* For a comparison across builds: a function that `matching` has goes by that match's name. */
Grouping *grouping_new_matched(const Profile *profile, const Key *by, GroupFlags flags,
                               const Matching *matching, GError **error);

/*
 * The same, for many keys of several parts. Preparing a part that reads the guest's files is slow,
 * so it is kept in `readers` for the next grouping of that profile, which must have the same flags.
 * That table is from tuple_table_new(grouping_free), and must outlive the groupings.
 */
Grouping *grouping_new_sharing(const Profile *profile, const Key *by, GroupFlags flags,
                               const Matching *matching, GHashTable *readers, GError **error);

/* One with no groups yet, in which the key's `find` rule can name rows. */
Grouping *grouping_new_prepared(const Profile *profile, const Key *by, GroupFlags flags,
                                const Matching *matching, GHashTable *readers, GError **error);

void grouping_free(Grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, grouping_free)

/* Its `where` or, if that is unknown, its function's object. */
const char *group_home(const Group *group);

/* Its name, with its file where the name alone is not the key's value. The grouping owns it. */
const char *group_value(Grouping *grouping, const Group *group);

/* Costliest first; ties go by name. */
void grouping_rank(Grouping *grouping, guint event);

/* Puts the groups of a key that has an order of its own into that. Their ranks break ties. */
void grouping_order(Grouping *grouping);

/* Like profile_require_event(), but also fails if the grouping's table lacks that event. */
int grouping_require_event(const Grouping *grouping, const char *event, GError **error);

/* The rest is for the rules of keys.c. */

/* The group with this key, which is made if it is new. All three strings are copied. */
Group *grouping_add(Grouping *grouping, const char *key, const char *name, const char *where);

/* The group of a function, or of its part in `file` if that is not NULL, as the flags say. */
Group *grouping_add_function(Grouping *grouping, const Function *function, const char *file);

/* The group of an object or a guest's file. */
Group *grouping_add_file(Grouping *grouping, const char *path);

/* The group for an interned name, which is its key too; or NULL for NULL. */
Group *grouping_add_name(Grouping *grouping, const char *name);

/* Memory that belongs to a group, and is zeroed at first. `b` and `c` tell its items apart. */
gpointer group_remember(Grouping *grouping, const Group *group, gconstpointer b, guint c,
                        gsize bytes);

/* Adds to the cost of an interned name in a group. The costliest becomes the group's `where`. */
void group_add_to_main(Grouping *grouping, Group *group, const char *name, Count ir);

void grouping_warn(Grouping *grouping, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails unless the profile is of QEMU. `what` is what it lacks otherwise. */
gboolean grouping_require_qemu(const Grouping *grouping, const char *what, GError **error);

#endif
