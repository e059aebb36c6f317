/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether the program is QEMU, and what its file tells before it runs; or whether it has loaded
 * Unicorn, which is QEMU's system mode as a library, with one copy of TCG for each target.
 */
#ifndef TCGPROF_QEMU_PROGRAM_H
#define TCGPROF_QEMU_PROGRAM_H

#include "base/support.h"
#include "symbols/elf.h"

typedef enum {
    QEMU_NONE,
    QEMU_USER,
    QEMU_SYSTEM
} QemuMode;

#define MOST_TARGETS 32

typedef struct {
    QemuMode mode;
    const HChar *library;  /* the file that holds Unicorn, or NULL. `mode` is then QEMU_NONE */
    UInt target;           /* which of its targets is translating, or did so last; 0 in QEMU */
    const HChar *version;  /* as QEMU prints it, or NULL; only ever shown */
    Bool has_debug_info;   /* known once it has started */
    Bool was_given_up;     /* it looks like QEMU, and a warning has said why it is not treated so */
    Bool started;          /* its first translation has begun */
    ThreadId first_thread; /* the thread in that translation, until one has returned */
    ULong translator;      /* the link-time address of tb_gen_code */
    ULong step_atomic;     /* the same for cpu_exec_step_atomic, if it has no symbol; or 0 */
    const HChar *guest;    /* in user mode, the path of the guest's executable, once it is mapped */
} Program;

extern Program program;

/* Whether the profile has phases and guest functions. */
static inline Bool program_has_tcg(void)
{
    return program.mode != QEMU_NONE || program.started;
}

static inline Bool program_has_soft_mmu(void)
{
    return program.mode == QEMU_SYSTEM || program.library;
}

void program_read(void);
/* Code of a file is about to run for the first time. True if that is where Unicorn is. */
Bool program_read_library(const HChar *path, Elf *elf);
/* The file that holds TCG. */
const HChar *program_tcg_object(void);

/* The length of a symbol without the target that Unicorn appends, or what a compiler does. */
SizeT program_stem(const HChar *symbol);
/* Whether a symbol is that of the function which QEMU's source calls `function`. */
Bool program_names(const HChar *symbol, const HChar *function);

/* Sets `program.target` by the symbol of a tb_gen_code. The second gives its name; NULL in QEMU. */
void program_choose_target(const HChar *translator);
const HChar *program_target_name(void);

/* The path of the guest's executable in user mode, and otherwise of the host's. */
const HChar *program_name(void);

/* QEMU is entering tb_gen_code, at this address, for the first time. Names its helpers. */
void program_start(Addr translator);

#endif
