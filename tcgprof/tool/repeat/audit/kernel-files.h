/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The files whose text the kernel makes up, as in /proc and /sys. They are known by descriptor, so
 * it does not matter by which path, link or directory the program reached them, or who opened them.
 */
#ifndef TCGPROF_REPEAT_AUDIT_KERNEL_FILES_H
#define TCGPROF_REPEAT_AUDIT_KERNEL_FILES_H

#include "base/support.h"

/* That path, with "self" for this process's id, if it is such a file. Otherwise NULL. */
const HChar *kernel_file_path(Int fd);

/* Whether the file at such a path changes only with the machine or its settings. */
Bool kernel_file_is_steady(const HChar *path);

#endif
