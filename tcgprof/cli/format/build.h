/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Building a profile, for the reader and for sums. Set the events before adding any cost, keep the
 * totals equal to the sum of the FunctionFiles, and end with profile_finish().
 * Names passed in must have come from profile_intern() on the same profile.
 */
#ifndef TCGPROF_FORMAT_BUILD_H
#define TCGPROF_FORMAT_BUILD_H

#include "format/profile.h"

Profile *profile_new(const char *path);

/* The profile's own printable copy of `bytes`; NULL for NULL. */
const char *profile_intern(Profile *profile, const char *bytes);

/* Adds a warning, unless the profile has it. */
void profile_warn(Profile *profile, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A copy of `costs`, or zeros if that is NULL, which lives as long as the profile. */
Count *profile_new_costs(Profile *profile, const Count *costs);

/* These find the item, or add it with no cost. */
Function *profile_function(Profile *profile, const char *object, const char *file,
                           const char *name);
Function *profile_root(Profile *profile);
FunctionFile *profile_function_file(Profile *profile, Function *function, const char *file);
Call *profile_call(Profile *profile, Function *caller, Function *callee);

/* The list of labels that has this one before `next`, which may be NULL. */
const Label *profile_label(Profile *profile, const char *kind, const char *text, const Label *next);

/* Zeroed memory that lives as long as the profile. */
gpointer profile_allocate(Profile *profile, gsize bytes);

/* These always append. The first two give an item with no calls and no cost. */
Context *profile_add_context(Profile *profile, const Context *model);
Record *profile_add_record(Profile *profile, RecordKind kind, const Dimensions *at);
Process *profile_add_process(Profile *profile, const Process *process);
Tb *profile_add_tb(Profile *profile, const Tb *tb);
HostCode *profile_add_host_code(Profile *profile, Tb *tb, guint64 host_address);

/* Works out the sums of the functions, contexts and phases. It can be called again. */
void profile_finish(Profile *profile);

/* The part of that which gives the contexts their inclusive costs. */
void profile_add_up_contexts(const Profile *profile);

#endif
