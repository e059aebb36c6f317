/* How each key fills a grouping: group-host.c and group-guest.c have the rules, for group.c. */
#ifndef TCGPROF_ANALYSIS_GROUP_RULES_H
#define TCGPROF_ANALYSIS_GROUP_RULES_H

#include "analysis/group.h"

/* The group with this key, which is made if it is new. All three strings are copied. */
Group *grouping_add(Grouping *grouping, const char *key, const char *name, const char *where);

/* The group of a function, or of its part in `file` if that is not NULL, as the flags say. */
Group *grouping_add_function(Grouping *grouping, const Function *function, const char *file);

/* The group of an object or a guest's file. */
Group *grouping_add_file(Grouping *grouping, const char *path);

/* Adds to the group's cost and self cost, and `inclusive` to its inclusive cost. */
void group_add_self(const Grouping *grouping, Group *group, const Count *self,
                    const Count *inclusive);

typedef gboolean GroupRule(Grouping *grouping, GError **error);

GroupRule group_by_function_file, group_by_function, group_by_object, group_by_line,
    group_by_inline;
GroupRule group_by_phase, group_by_helper, group_by_guest, group_by_opcode, group_by_tb;

#endif
