/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/watch.h"

#include "count/accounts.h"
#include "count/observer.h"
#include "qemu/buffer.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/program.h"
#include "qemu/retranslation.h"
#include "qemu/tb-index.h"

WatchHooks watch_hooks;

void watch_first_translation(Thread *thread, Addr translator)
{
    XArray *path = array_new("tcgprof.path", sizeof(Function *));

    for (const Context *step = thread->stack->current; step->parent; step = step->parent) {
        VG_(insertIndexXA)(path, 0, &step->function);
        /* On arm64, glibc's pointer to main leads to a jump. */
        if (step->entry == ENTRY_POINTER_CALL ||
            (step->entry == ENTRY_JUMP && step->parent->entry == ENTRY_POINTER_CALL)) {
            break;
        }
    }
    phase_find_landmarks(path);
    array_free(path);
    if (phase_cpu_exec()) {
        code_ask_observers(code_of(phase_cpu_exec()));
    }
    program_start(translator);
    stack_move(thread->stack, thread_mode(thread));
    watch_hooks.first_translation();
}

static Bool is_observed(const Context *context, UInt index)
{
    const FunctionCode *code = context->function->code;

    return (context->recursive ? code->recursion_observers : code->observers) >> index & 1;
}

void watch_entered(Thread *thread, Context *context)
{
    if (context->mode.enabled && !context->recursive) {
        watch_hooks.entered(context->function);
    }
    if (phase_is_translator(context->function)) {
        program_choose_target(context->function->name);
        tb_index_translating(thread->tid);
    }
    for (UInt i = 0; observers[i]; i++) {
        if (is_observed(context, i) && observers[i]->entered) {
            observers[i]->entered(thread, context);
        }
    }
}

/* When the buffer is full, QEMU gives up, flushes it, and tries again. The TB pays for both. */
static void translated(Thread *thread, Context *context)
{
    program_choose_target(context->function->name);

    Tb *tb = tb_index_translated(thread->tid);
    ULong address;
    GuestFile *file = tb ? tb_index_latest_file(&address) : NULL;

    accounts_settle();
    if (context_counts(context)) {
        Account *account =
            account_for(NULL, tb ? tb->rows[0].place->key.function : buffer_unattributed_function(),
                        context->mode.thread);

        account->calls++;
        account->errand_ir += thread->translation_ir;
        if (tb && tb->is_from_device && options.causes) {
            Label cause = {.kind = &device_code_kind, .text = "code in a device or a small region"};

            accounts_add(&cause, account->guest, context->mode, 1, thread->translation_ir);
        }
        if (file) {
            retranslation_note(file, address, thread->translation_ir);
        }
    }
    thread->translation_ir = 0;
    if (tb) {
        slots_charge(context, &translated_code.tbs, EVENT_TALLY, 1);
        slots_charge(context, &translated_code.guest_insns, EVENT_TALLY, tb->insn_count);
        slots_charge(context, &translated_code.host_bytes, EVENT_TALLY,
                     (Long)(tb->code.end - tb->code.start));
    }
    if (tb && tb->record) {
        slots_charge(context, &tb->record->counts.translations, EVENT_TALLY, 1);
    }
}

void watch_left(Thread *thread, Context *context, Bool returned)
{
    for (UInt i = 0; observers[i]; i++) {
        if (is_observed(context, i) && observers[i]->left) {
            observers[i]->left(thread, context, returned);
        }
    }
    if (returned && phase_is_translator(context->function)) {
        translated(thread, context);
    }
    if (context->mode.enabled && !context->recursive) {
        watch_hooks.left(context->function);
    }
}
