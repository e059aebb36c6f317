/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names and text that come from outside, made safe to print and easy to take apart. */
#ifndef TCGPROF_BASE_TEXT_H
#define TCGPROF_BASE_TEXT_H

#include <glib.h>

/* Whether it is all printable ASCII, as nearly every name is. */
gboolean text_is_plain(const char *bytes);

/* A copy of `bytes` that is valid UTF-8, with each control character written as \xNN. */
char *text_printable(const char *bytes);

/* What follows the last '/' of `path`; points into `path`. */
const char *text_basename(const char *path);

/* For showing: without the "build/../" and "./" that compilers leave. The caller frees it. */
char *text_tidy_path(const char *path);

/* The same, and without `root` if it lies there. That ends in '/', or is NULL. */
char *text_relative_path(const char *path, const char *root);

/* With commas between the thousands: "1,234". The caller frees these too. */
char *text_with_separators(const char *number);
char *count_to_text(guint64 count);

#endif
