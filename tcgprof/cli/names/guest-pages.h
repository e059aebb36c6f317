/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which of a system's user code is that of an ELF file. The tool names each page of such code for
 * what it holds, so a file is recognised by its bytes, wherever the guest has loaded it.
 */
#ifndef TCGPROF_NAMES_GUEST_PAGES_H
#define TCGPROF_NAMES_GUEST_PAGES_H

#include "format/profile.h"

typedef struct FilePages FilePages;

/* NULL if `path` is no ELF file. */
FilePages *file_pages_open(const char *path);
void file_pages_free(FilePages *pages);

/* The address in the name of a TB that has no other. FALSE for any other function. */
gboolean function_guest_address(const Function *function, guint64 *address);

gboolean function_is_in_page(const Function *function);

/*
 * Whether such a function's page is one of the file's, and then how far the guest has moved that.
 */
gboolean file_pages_hold(const FilePages *pages, const Function *function, guint64 *shift);

/* Gives the file's name to each of the guest's processes that ran it as its program. */
void file_pages_name_processes(const FilePages *pages, Profile *profile);

#endif
