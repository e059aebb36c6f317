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
void print_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
void print_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A short status that the next one replaces; nothing unless standard error is a terminal. */
void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);

#endif
