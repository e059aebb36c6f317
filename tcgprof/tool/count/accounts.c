/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/accounts.h"

#include "base/table.h"
#include "count/timeline.h"
#include "qemu/landmarks/kinds.h"

/* What the running thread is doing for a guest function. */
static struct {
    const Label *label;
    ULong *ir; /* the two sums that it adds to, or NULL */
    ULong *all_ir;
    ULong start; /* thread_regs.steps */
} errand;

static Word accounts_differ(const void *a, const void *b)
{
    const Account *left = a;
    const Account *right = b;

    return left->cause != right->cause || left->guest != right->guest ||
           !threads_equal(left->thread, right->thread);
}

static Table accounts = {.differ = accounts_differ};
static Account *recents[64];

Account *account_for(const Label *label, Function *guest, ThreadKey thread)
{
    const Label *cause =
        label ? label_intern(&(Label){.kind = label->kind, .text = label->text}) : NULL;
    Account wanted = {{NULL, hash_word((UWord)cause + thread.number, (UWord)guest * 31)},
                      .cause = cause,
                      .guest = guest,
                      .thread = thread};

    return table_intern(&accounts, &wanted, sizeof wanted, 0);
}

/* Contexts that were made one after another are mostly for one cause and one guest function. */
void accounts_add(const Label *label, Function *guest, Mode mode, ULong calls, ULong ir)
{
    Account **last = &recents[hash_word(0, (UWord)label->text) % COUNT_OF(recents)];

    if (!*last || (*last)->cause->text != label->text || (*last)->cause->kind != label->kind ||
        (*last)->guest != guest || !threads_equal((*last)->thread, mode.thread)) {
        *last = account_for(label, guest, mode.thread);
    }

    Account *account = *last;

    account->calls += calls;
    account->drained_ir += ir;
    timeline_add_cause(account->cause, mode, calls, ir);
}

ULong account_ir(const Account *account)
{
    if (!account->cause || !account->errand_ir) {
        return account->drained_ir + account->errand_ir;
    }
    const Account *rest = account_for(account->cause, NULL, account->thread);

    /* Counting can be switched off where no errand sees it. Then the guest is not known. */
    if (rest->errand_ir > rest->drained_ir) {
        return account->drained_ir;
    }
    return account == rest ? rest->drained_ir - rest->errand_ir
                           : account->drained_ir + account->errand_ir;
}

Bool account_is_errand(const Context *context, const Label *label)
{
    return label->kind == &exit_kind && !context->in_guest;
}

void accounts_settle(void)
{
    ULong steps = thread_regs.steps - errand.start;

    if (errand.ir) {
        *errand.ir += steps;
    }
    if (errand.all_ir) {
        *errand.all_ir += steps;
    }
    errand.start = thread_regs.steps;
}

void accounts_follow(Thread *thread)
{
    const Context *context = thread ? thread->stack->current : NULL;
    const Label *label = context && !context->in_guest && context_counts(context)
                             ? labels_find(context->mode.labels, &exit_kind)
                             : NULL;

    if (label && label == errand.label) {
        return;
    }
    accounts_settle();

    Function *guest = label ? guest_responsible(thread) : NULL;
    errand.label = label;
    errand.all_ir = guest ? &account_for(label, NULL, context->mode.thread)->errand_ir : NULL;
    errand.ir = guest ? &account_for(label, guest, context->mode.thread)->errand_ir : NULL;
    if (context && context->phase == PHASE_TRANSLATE) {
        errand.ir = &thread->translation_ir;
    }
}

const XArray *accounts_all(void)
{
    return accounts.all;
}

void accounts_zero(void)
{
    accounts_follow(NULL);
    table_clear(&accounts);
    VG_(memset)(recents, 0, sizeof recents);
}
