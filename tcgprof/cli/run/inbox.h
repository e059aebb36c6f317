/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the processes of a run send through the tool's channel: their profiles, who they are, and
 * Valgrind's log. It is all kept in memory, so no full disk loses it.
 */
#ifndef TCGPROF_RUN_INBOX_H
#define TCGPROF_RUN_INBOX_H

#include <glib.h>

#include "format/profile.h"

#define FIRST_ID "1"

typedef enum Origin {
    ORIGIN_FIRST,
    ORIGIN_FORK,
    ORIGIN_EXEC,
    ORIGIN_UNCOUNTED, /* by an execve, of a program that runs without the tool */
} Origin;

/* One process, for as long as it runs one program. */
typedef struct Sender {
    const char *id; /* see tool/output/channel.h */
    Origin origin;
    char *program;        /* NULL for the first */
    GPtrArray *profiles;  /* GBytes: one, or more after dumps or with --separate-threads=yes */
    GByteArray *arriving; /* the next of those */
    gboolean has_ended;   /* it has sent them all */
    gboolean is_folded;   /* they are in Inbox.folded, and no longer here */
} Sender;

typedef struct Inbox {
    int socket;
    int tools_socket;
    GTree *senders;      /* id -> Sender; each comes after the one that made it, and its elders */
    GString *log;        /* its start */
    gboolean has_until;  /* the text of --until has appeared */
    char *unseen;        /* which text has not, and what did; or NULL */
    gsize bytes_waiting; /* in the senders' profiles */
    /* These belong to fold.c. */
    Profile *folded;    /* the sum of the folded senders, or NULL */
    gsize bytes_left;   /* bytes_waiting, after the last fold */
    GError *fold_error; /* why a profile could not be read or added, or NULL */
} Inbox;

Inbox *inbox_new(GError **error);
void inbox_free(Inbox *inbox);

/* Takes in all that is waiting. A sender waits while this is not called. */
void inbox_read(Inbox *inbox);

/* Whether the first process sent the end of the last program that it ran. */
gboolean inbox_has_first_end(const Inbox *inbox);

gboolean inbox_has_every_end(const Inbox *inbox);

#endif
