/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The whole terminal, for a view that redraws itself and reads single keys. */
#ifndef TCGPROF_TABLE_SCREEN_H
#define TCGPROF_TABLE_SCREEN_H

#include <glib.h>
#include <termios.h>

#define KEY_CONTROL_C 3

typedef struct Screen {
    gboolean is_open;
    struct termios usual;
    guint n_rows;
    guint n_columns;
} Screen;

/*
 * FALSE, and nothing happens, unless standard input and output are a terminal that can do it.
 * While it is open, Ctrl-C is a key like any other, so nothing typed can end or suspend us.
 */
gboolean screen_open(Screen *screen);

/* Puts the terminal back as it was. */
void screen_close(Screen *screen);

/* Whether the size differs from when this was last asked. */
gboolean screen_resized(Screen *screen);

/* The next key, or 0 if none is waiting. */
char screen_key(const Screen *screen);

/* What is written to standard output between these two replaces the picture. */
void screen_begin(const Screen *screen);
void screen_end(const Screen *screen);

#endif
