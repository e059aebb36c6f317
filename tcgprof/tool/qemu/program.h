/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether the program is QEMU, and what its file tells before it runs. */
#ifndef TCGPROF_QEMU_PROGRAM_H
#define TCGPROF_QEMU_PROGRAM_H

#include "base/support.h"

typedef enum {
    QEMU_NONE,
    QEMU_USER,
    QEMU_SYSTEM
} QemuMode;

typedef struct {
    QemuMode mode;
    const HChar *version;  /* as QEMU prints it, or NULL; only ever shown */
    Bool has_debug_info;   /* known once it has started */
    Bool started;          /* its first translation has begun */
    ThreadId first_thread; /* the thread in that translation, until one has returned */
    ULong translator;      /* the link-time address of tb_gen_code */
    const HChar *guest;    /* in user mode, the path of the guest's executable, once it is mapped */
} Program;

extern Program program;

void program_read(void);

/* The path of the guest's executable in user mode, and otherwise of the host's. */
const HChar *program_name(void);

/* QEMU is entering tb_gen_code, at this address, for the first time. Names its helpers. */
void program_start(Addr translator);

#endif
