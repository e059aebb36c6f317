#include "count/watch.h"

#include "base/core.h"
#include "base/names.h"
#include "base/objects.h"
#include "qemu/buffer.h"
#include "qemu/program.h"
#include "qemu/tb-index.h"

WatchHooks watch_hooks;

void watch_first_translation(Thread *thread, Addr translator)
{
    XArray *path = array_new("tcgprof.path", sizeof(Function *));
    Span span;

    for (const Context *step = thread->stack->current; step->parent; step = step->parent) {
        VG_(insertIndexXA)(path, 0, &step->function);
        if (step->entry == ENTRY_POINTER_CALL) {
            break;
        }
    }
    phase_find_landmarks(path);
    array_free(path);
    if (objects_span(translator, &span)) {
        program.has_debug_info = span.function->file != name_unknown();
        program_name_helpers(span.bias);
    }
    program.started = True;
    stack_move(thread->stack, thread_mode(thread));
    watch_hooks.first_translation();
}

void watch_entered(Thread *thread, const Context *context)
{
    if (context->mode.enabled) {
        watch_hooks.entered(context->function);
    }
    if (phase_is_translator(context->function)) {
        thread->meter_at_entry = thread->live->meter;
        tb_index_translating(thread->tid);
    }
}

static void translated(Thread *thread, Context *context)
{
    Tb *tb = tb_index_translated(thread->tid);
    Function *function = tb ? tb->rows[0].place->key.function : buffer_unattributed_function();

    slots_charge(context, &function->translated_tbs, EVENT_TALLY, 1);
    slots_charge(context, &function->translation_cost, EVENT_TALLY, (Long)thread->unspent);
    thread->unspent = 0;
    if (tb && tb->record) {
        slots_charge(context, &tb->record->counts.translations, EVENT_TALLY, 1);
    }
}

void watch_left(Thread *thread, Context *context, Bool returned)
{
    if (phase_is_translator(context->function)) {
        /* When the buffer is full, QEMU gives up, flushes it, and tries the same TB again. */
        thread->unspent += thread->live->meter - thread->meter_at_entry;
        if (returned) {
            translated(thread, context);
        }
    }
    if (context->mode.enabled) {
        watch_hooks.left(context->function);
    }
}

void watch_meter(Code *code)
{
    code->metered = True;
    for (const Block *last = NULL; code->blocks && code->blocks != last;) {
        last = code->blocks;
        core_discard_code(last->start, 1);
    }
}
