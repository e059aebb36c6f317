/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds tb_gen_code in QEMU's file, with or without symbols. */
#ifndef TCGPROF_QEMU_TRANSLATOR_H
#define TCGPROF_QEMU_TRANSLATOR_H

#include "symbols/image.h"

/* The link-time address of its entry, given that of a message that only it prints. Or zero. */
ULong translator_find(Elf *elf, const ElfSection *text, ULong message);

/* The link-time address of the first call of a function. Or zero. */
ULong translator_find_call(const ElfSection *text, ULong function);

#endif
