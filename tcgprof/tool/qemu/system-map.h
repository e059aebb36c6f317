/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A kernel's symbols as text: System.map, a copy of /proc/kallsyms, or what nm prints. The command
 * reads the same files by the same rules, in cli/code/symbols.c.
 */
#ifndef TCGPROF_QEMU_SYSTEM_MAP_H
#define TCGPROF_QEMU_SYSTEM_MAP_H

#include "symbols/symbols.h"

/* Adds the code symbols to `symbols->sized`, and skips other lines. False if there are none. */
Bool system_map_read(Symbols *symbols, Bytes text);

#endif
