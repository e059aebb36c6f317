/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Ir by thread and by the guest function that is responsible: for each cause, and for translation.
 *
 * Most of it is drained from contexts. But the main loop's errands, which are translation and the
 * way from one TB to the next, are for a guest function that is not on the stack. To give them
 * contexts for each guest function would take millions in a boot. So those contexts are shared, and
 * the instructions of each errand are counted a second time, into its guest function's account.
 */
#ifndef TCGPROF_COUNT_ACCOUNTS_H
#define TCGPROF_COUNT_ACCOUNTS_H

#include "count/thread.h"

typedef struct Account {
    VgHashNode node;
    const Label *cause; /* a kind and a text alone; NULL for translation */
    Function *guest;    /* or NULL */
    ThreadKey thread;
    ULong calls; /* for translation, the TBs */
    ULong drained_ir;
    ULong errand_ir; /* without a guest function: the sum of all the others' */
} Account;

/* Only the kind and the text of `label` matter. Accounts last until the counts are zeroed. */
Account *account_for(const Label *label, Function *guest, ThreadKey thread);

/* Adds to the account of a cause, and to the timeline. */
void accounts_add(const Label *label, Function *guest, Mode mode, ULong calls, ULong ir);

/* The accounts of one cause and thread add up to the contexts that have that label. */
ULong account_ir(const Account *account);

/* Whether a context has this label because it is on an errand. */
Bool account_is_errand(const Context *context, const Label *label);

/* The running thread's context may have changed. With NULL, no thread runs. */
void accounts_follow(Thread *thread);

/* Brings the errand in hand up to date. */
void accounts_settle(void);

const XArray *accounts_all(void);
void accounts_zero(void);

#endif
