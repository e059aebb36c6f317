/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A function's cost by source line and by instruction. For generated code these are the guest's
 * lines and instructions, with what each cost on the host.
 * An Annotation owns its lines, and must not outlive its profile.
 */
#ifndef TCGPROF_LISTING_ANNOTATION_H
#define TCGPROF_LISTING_ANNOTATION_H

#include "format/profile.h"

typedef struct AnnotatedCall {
    const Function *callee;
    Count count;
    Count cost;
} AnnotatedCall;

/* A line or an instruction. */
typedef struct AnnotatedLine {
    const char *file; /* of the source; NAME_UNKNOWN, with line 0, if that is not known */
    guint64 line;
    guint64 address; /* these four are for instructions */
    Part part;
    const GuestInsn *insn; /* or NULL */
    const char *text;      /* NULL if it could not be disassembled */
    Count executions;      /* of guest instructions */
    Count self;
    Count called;
    Count time;    /* of both of those, if the profile has Time */
    GArray *calls; /* AnnotatedCall, costliest first */
} AnnotatedLine;

typedef struct Annotation {
    const Profile *profile;
    guint event;
    gboolean is_guest;
    const char *binary; /* the ELF file that has the code */
    Count self;
    Count called;
    Count time;
    GPtrArray *lines;        /* AnnotatedLine, by file and line; the function's own file is first */
    GPtrArray *instructions; /* AnnotatedLine, by address; empty if the profile has no addresses */
    GPtrArray *warnings;     /* text */
    GStringChunk *strings;
} Annotation;

/*
 * `functions` (Function) lie in one file, and the profile was read with READ_SITES.
 * Fails if it is generated code and the profile lacks its instructions, or `event` is not Ir.
 */
Annotation *annotation_new(const Profile *profile, const GPtrArray *functions, guint event,
                           gboolean with_disassembly, GError **error);
void annotation_free(Annotation *annotation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotation, annotation_free)

#endif
