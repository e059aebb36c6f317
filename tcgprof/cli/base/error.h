/*
 * The error domain of the whole command. A message gives the cause and, where there is one, the
 * cure; it starts with "FILE:LINE: " when it is about a place in a file.
 */
#ifndef TCGPROF_BASE_ERROR_H
#define TCGPROF_BASE_ERROR_H

#include <glib.h>

#define TCGPROF_ERROR (g_quark_from_static_string("tcgprof-error"))

/* Sets `error` and returns FALSE, for `return fail(error, ...)`. */
gboolean fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * "; did you mean 'NAME'?" for the candidate nearest to `word`, or "" if none is near.
 * The caller frees it.
 */
char *suggestion(const char *word, const char *const *candidates, guint n_candidates);

#endif
