/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ready suite, whose sources are installed beside the tool with the script that builds them. */
#ifndef TCGPROF_CHECK_READY_SUITE_H
#define TCGPROF_CHECK_READY_SUITE_H

#include <glib.h>

/* Builds it in `folder` for `targets` or, if there are none, for each that has a compiler. */
gboolean ready_suite_build(const char *folder, char **targets, GError **error);

#endif
