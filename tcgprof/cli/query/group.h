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
#include "format/ops.h"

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

/* The part of a group that is due to one function. */
typedef struct Share {
    const Function *function; /* NULL for what no function is known to be behind */
    Count cost;               /* of the first event */
    Count calls;
} Share;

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
    OpCounts ops;             /* of an op, an opcode, or a field of the state */
    const Function *function; /* the first in the group, or that of its leader; or NULL */
    const Tb *tb;             /* BY_TB only */
    const Match *match;       /* that gave it its name, or NULL */
    GPtrArray *shares;        /* Share, in no order; or NULL */
    const Share *leader;      /* the costliest of them */
} Group;

typedef struct Grouping {
    const Profile *profile;
    GroupBy by;
    GroupFlags flags;
    const Matching *matching; /* or NULL */
    GPtrArray *groups;        /* Group, costliest first by the first event */
    GPtrArray *warnings;      /* text, such as that a guest's file has changed */
    GHashTable *by_key;       /* key -> Group */
    Group **by_function; /* beside Profile.functions, as grouping_add_function() found; or NULL */
    GHashTable *shares;  /* group, function -> Share */
    GStringChunk *strings;
    Arena arena; /* holds the groups and shares */
} Grouping;

/* Fails if the profile lacks what `by` needs, and names the option that records it. */
Grouping *grouping_new(const Profile *profile, GroupBy by, GroupFlags flags, GError **error);

/* For a comparison across builds: a function that `matching` has goes by that match's name. */
Grouping *grouping_new_matched(const Profile *profile, GroupBy by, GroupFlags flags,
                               const Matching *matching, GError **error);

/* The guest functions that call the helper with this key, each with what those calls cost. */
Grouping *grouping_new_payers(const Profile *profile, GroupFlags flags, const char *helper_key);

void grouping_free(Grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, grouping_free)

/* Its `where` or, if that is unknown, its function's object. */
const char *group_home(const Group *group);

/* Costliest first; ties go by name. */
void grouping_rank(Grouping *grouping, guint event);

/* Like profile_require_event(), but also fails if `by` cannot split that event. */
int group_by_require_event(const Profile *profile, GroupBy by, const char *event, GError **error);

/* The rest is for the rules of keys.c. */

/* The group with this key, which is made if it is new. All three strings are copied. */
Group *grouping_add(Grouping *grouping, const char *key, const char *name, const char *where);

/* The group of a function, or of its part in `file` if that is not NULL, as the flags say. */
Group *grouping_add_function(Grouping *grouping, const Function *function, const char *file);

/* The group of an object or a guest's file. */
Group *grouping_add_file(Grouping *grouping, const char *path);

/* Adds to the group's cost and self cost, and `inclusive` to its inclusive cost. */
void group_add_self(const Grouping *grouping, Group *group, const Count *self,
                    const Count *inclusive);

/* Adds to the share of `function`, but not to the group's own counts. It can change the leader. */
void group_add_share(Grouping *grouping, Group *group, const Function *function, Count cost,
                     Count calls);

#endif
