/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What depends on a terminal, and the messages that go to standard error. */
#ifndef TCGPROF_TABLE_TERMINAL_H
#define TCGPROF_TABLE_TERMINAL_H

#include <glib.h>
#include <stdio.h>

/* The columns that text may take: $COLUMNS, else the terminal's, else 0 for no limit. */
guint terminal_width(FILE *out);

/* On a terminal, unless $NO_COLOR is set or $TERM is dumb. */
gboolean terminal_has_colour(FILE *out);

/* "tcgprof: TEXT" and "tcgprof: warning: TEXT". The text is made printable, line by line. */
#define print_note(...) print_message("tcgprof: ", __VA_ARGS__)
#define print_warning(...) print_message("tcgprof: warning: ", __VA_ARGS__)
void print_message(const char *prefix, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A short status that the next one replaces; nothing unless standard error is a terminal. */
#define PROGRESS_INTERVAL_MS 200
void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);

#endif
