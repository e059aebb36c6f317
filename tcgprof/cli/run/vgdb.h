/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files through which the user's vgdb reaches a recording; see tool/valgrind/vgdb.h. */
#ifndef TCGPROF_RUN_VGDB_H
#define TCGPROF_RUN_VGDB_H

#include <glib.h>

/* Valgrind's and the tool's options, which name the files as vgdb would in our environment. */
void vgdb_add_options(GStrvBuilder *options);

/* Removes those of processes that no longer exist, which SIGKILL leaves behind. */
void vgdb_remove_stale_files(void);

#endif
