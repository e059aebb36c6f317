/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What happens when a watched function is entered or left: a dump, or one of QEMU's translations.
 */
#ifndef TCGPROF_COUNT_WATCH_H
#define TCGPROF_COUNT_WATCH_H

#include "count/thread.h"

/* These may settle and zero, but must not release slots. */
typedef struct {
    void (*entered)(const Function *function);
    void (*left)(const Function *function);
    void (*first_translation)(void);
} WatchHooks;

extern WatchHooks watch_hooks;

/* Ends `init`. The thread is about to call tb_gen_code for the first time, at this address. */
void watch_first_translation(Thread *thread, Addr translator);

void watch_entered(Thread *thread, Context *context);

/* `returned` is False if it was left by longjmp or the like. */
void watch_left(Thread *thread, Context *context, Bool returned);

#endif
