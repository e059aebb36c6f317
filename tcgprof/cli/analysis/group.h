/*
 * A profile's costs, grouped by a key: the rows of `top` and `diff`.
 * A Grouping owns its groups, and must not outlive its profile.
 */
#ifndef TCGPROF_ANALYSIS_GROUP_H
#define TCGPROF_ANALYSIS_GROUP_H

#include "format/read.h"

/* What a group's `name` and `where` are, and what its `cost` is if not the self cost. */
typedef enum GroupBy {
    BY_FILE_FUNCTION, /* function, source file: a FunctionFile */
    BY_FUNCTION,      /* function, its own source file */
    BY_OBJECT,        /* object, "" */
    BY_LINE,          /* function, FILE:LINE; needs READ_SITES */
    BY_INLINE,        /* innermost function, "inlined" or "" */
    BY_PHASE,         /* phase, "" */
    BY_HELPER,        /* helper, source file; inclusive cost of the calls from generated code */
    BY_GUEST,         /* jit:NAME, guest file; own code, what it calls, and its translation */
    BY_GUEST_OBJECT,  /* guest file, ""; the same */
    BY_OPCODE,        /* mnemonic, costliest helper; own code and what it calls; runs objdump */
    BY_TB,            /* jit:NAME@0xADDRESS, guest file */
    BY_COUNT,
} GroupBy;

extern const char *const group_by_names[BY_COUNT];

typedef enum GroupFlags {
    GROUP_EXACT = 0,
    /* Keys that match across builds: no folders, and names as portable_name() gives them. */
    GROUP_PORTABLE = 1,
    /* All of an object's FILE+0xOFFSET functions in one group, as offsets move between builds. */
    GROUP_FOLD_UNNAMED = 2,
} GroupFlags;

#define NAME_UNNAMED_IN_PROGRAM "(no symbol, in the program)"

typedef struct Group {
    const char *key; /* unique in its grouping */
    const char *name;
    const char *where;
    Count *cost; /* what the group is ranked by */
    Count *self;
    Count *inclusive;
    Count calls; /* for an opcode or a TB, its executions */
    Count translated_tbs;
    Count translation_ir;
    const Function *function; /* the first in the group, or an opcode's costliest user; or NULL */
    const Tb *tb;             /* BY_TB only */
} Group;

typedef struct Grouping {
    const Profile *profile;
    GroupBy by;
    GroupFlags flags;
    GPtrArray *groups;   /* Group, costliest first by the first event */
    GPtrArray *warnings; /* text, such as that a guest's file has changed */
    GHashTable *by_key;  /* key -> Group */
    GStringChunk *strings;
} Grouping;

/* Fails if the profile lacks what `by` needs, and names the option that records it. */
Grouping *grouping_new(const Profile *profile, GroupBy by, GroupFlags flags, GError **error);

/* The guest functions that call the helper with this key, each with what those calls cost. */
Grouping *grouping_new_payers(const Profile *profile, GroupFlags flags, const char *helper_key);

void grouping_free(Grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, grouping_free)

/* Its `where` or, if that is unknown, its function's object. */
const char *group_home(const Group *group);

typedef enum GroupOrder {
    ORDER_COST,
    ORDER_INCLUSIVE,
    ORDER_CALLS,
} GroupOrder;

/* Largest first; ties go by name. */
void grouping_sort(Grouping *grouping, GroupOrder order, guint event);

/* How to read a profile for `by`. An opcode's helper is known only with READ_SITES. */
ReadFlags group_by_read_flags(GroupBy by);

/* Like profile_require_event(), but also fails if `by` cannot split that event. */
int group_by_require_event(const Profile *profile, GroupBy by, const char *event, GError **error);

/* The tool option that `by` needs beyond what `record` always passes, or NULL. */
const char *group_by_tool_option(GroupBy by);

#endif
