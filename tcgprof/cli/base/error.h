/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The error domain of the whole command. A message gives the cause and, where there is one, the
 * cure; it starts with "FILE:LINE: " when it is about a place in a file.
 */
#ifndef TCGPROF_BASE_ERROR_H
#define TCGPROF_BASE_ERROR_H

#include <glib.h>

/* Sets `error` and is FALSE, for `return fail(error, FORMAT, ...)`. */
#define fail(error, ...) fail_with(error, g_strdup_printf(__VA_ARGS__))

static inline gboolean fail_with(GError **error, char *message)
{
    g_set_error_literal(error, g_quark_from_static_string("tcgprof-error"), 0, message);
    g_free(message);
    return FALSE;
}

#endif
