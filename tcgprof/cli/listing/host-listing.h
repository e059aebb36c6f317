/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Generated code at its three levels: each guest instruction, then its TCG ops if they were
 * recorded, and under each of those the host instructions that it became.
 * A HostListing owns its lines, and must not outlive its profile or its annotations.
 */
#ifndef TCGPROF_LISTING_HOST_LISTING_H
#define TCGPROF_LISTING_HOST_LISTING_H

#include "listing/annotation.h"

typedef enum Level {
    LEVEL_GUEST,
    LEVEL_OP,
    LEVEL_HOST,
    LEVEL_COUNT,
} Level;

extern const char *const level_names[LEVEL_COUNT];

typedef struct ListedLine {
    Level level;
    const HostRow *row; /* its guest instruction; it `is_end` in a slow path. May be NULL */
    guint64 address;    /* the guest's or the host's; 0 for an op */
    const char *text;   /* as objdump or QEMU prints it; NULL for an unknown guest instruction */
    const char *shown;  /* for people: with its field or its callee by name */
    Count count;
    gboolean has_count; /* FALSE for an op that only marks a place, such as a label */

    guint length;        /* the rest are for a host instruction; this is in bytes */
    const HostInsn *ran; /* has its part and callee; if it never ran, all from here on are NULL */
    const char *role;
    const char *field;
    const char *op; /* its text */
} ListedLine;

/* One translation of a TB. */
typedef struct ListedCode {
    const HostCode *code;
    GArray *lines; /* ListedLine */
} ListedCode;

typedef struct HostListing {
    GPtrArray *codes; /* ListedCode, in the order of the TBs; empty if none was kept */
    GStringChunk *strings;
} HostListing;

/* `tbs` (Tb) may be of many functions, and `annotations` (Annotation) give their guest's texts. */
HostListing *host_listing_new(const Profile *profile, const GPtrArray *tbs,
                              const GPtrArray *annotations, GError **error);
void host_listing_free(HostListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostListing, host_listing_free)

#endif
