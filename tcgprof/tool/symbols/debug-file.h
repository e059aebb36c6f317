/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds a guest file's separate debug file, by build id or debug link, where gdb would look. */
#ifndef TCGPROF_SYMBOLS_DEBUG_FILE_H
#define TCGPROF_SYMBOLS_DEBUG_FILE_H

#include "symbols/image.h"

/* If it returns True, elf_unmap(debug) must follow. */
Bool debug_file_map(Elf *debug, Elf *elf, const HChar *path);

#endif
