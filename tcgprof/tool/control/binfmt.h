/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which emulator runs a foreign program: one of --qemu-dir, or the one that binfmt_misc has for it.
 */
#ifndef TCGPROF_CONTROL_BINFMT_H
#define TCGPROF_CONTROL_BINFMT_H

#include "symbols/elf.h"

typedef struct {
    const HChar *path;     /* NULL if there is none */
    const HChar *argv0;    /* its own */
    Bool preserves_argv0;  /* binfmt_misc's flag P */
    Bool opens_program;    /* O */
    Bool gains_privileges; /* C */
    Bool is_outside;       /* F: its path is one of the outer root's */
} Emulator;

/* `file` is what `path` holds. */
Emulator binfmt_from_qemu_dir(Bytes file);
Emulator binfmt_from_kernel(const HChar *path, Bytes file);

/* Takes up what the last program remembered. */
void binfmt_start(void);
/* The root is about to change, which may hide binfmt_misc. Notes what it has now. */
void binfmt_remember(void);
/* After options_hand_down(). */
void binfmt_hand_down(void);

/* Whether the kernel can execute a file, by a handler that we may not see. None of it runs. */
Bool binfmt_kernel_runs(const HChar *path);

#endif
