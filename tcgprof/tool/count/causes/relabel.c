/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/causes/relabel.h"

#include "count/slots.h"

/* NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as one call of a landmark went */
static void move_cost(Context *from, Context *to)
{
    slots_settle(from);
    for (Context *child = from->first_child; child; child = child->next_sibling) {
        if (child->calls || (child->slots && child->slots[SLOT_CALLS])) {
            move_cost(child, context_like(child, to));
        }
    }
    /* Only now is the cost whole, since a PLT stub's is settled into its parent. */
    to->calls += from->calls;
    cost_add(to->cost, from->cost);
    from->calls = 0;
    cost_zero(from->cost);
}

/* Returns the context that now has the call's cost. */
static Context *make_final(Thread *thread, UInt index, const HChar *text)
{
    Context *context = thread->provisional[index];
    Bool confirms = text == context->mode.labels->text;
    Context *final = confirms ? context->confirmed : NULL;

    tl_assert(context->mode.labels->is_provisional);
    if (!final) {
        Label label = *context->mode.labels;

        label.text = text;
        label.is_provisional = False;
        final = context_labelled_arc(context->parent, context->site, context->function,
                                     context->entry, label_intern(&label));
        context->confirmed = confirms ? final : context->confirmed;
    }
    move_cost(context, final);
    for (thread->provisional_count--; index < thread->provisional_count; index++) {
        thread->provisional[index] = thread->provisional[index + 1];
    }
    return final;
}

void relabel_expect(Thread *thread, Context *context)
{
    relabel_confirm(thread);
    if (thread->provisional_count < COUNT_OF(thread->provisional)) {
        thread->provisional[thread->provisional_count++] = context;
    }
}

static Int last_of_kind(const Thread *thread, const CauseKind *kind)
{
    Int index = (Int)thread->provisional_count - 1;

    while (index >= 0 && thread->provisional[index]->mode.labels->kind != kind) {
        index--;
    }
    return index;
}

const HChar *relabel_provisional(const Thread *thread, const CauseKind *kind)
{
    Int index = last_of_kind(thread, kind);

    return index < 0 ? NULL : thread->provisional[index]->mode.labels->text;
}

void relabel(Thread *thread, const CauseKind *kind, const HChar *text)
{
    Int index = last_of_kind(thread, kind);

    tl_assert(index >= 0);

    Context *context = thread->provisional[index];
    Context *final = make_final(thread, index, text);

    stack_graft(thread->stack, context, final);
    for (UInt i = index; i < thread->provisional_count; i++) {
        thread->provisional[i] = context_grafted(thread->provisional[i], context, final);
    }
}

void relabel_confirm(Thread *thread)
{
    for (Int i = (Int)thread->provisional_count - 1; i >= 0; i--) {
        const Context *context = thread->provisional[i];

        if (!context_is_within(thread->stack->current, context)) {
            make_final(thread, i, context->mode.labels->text);
        }
    }
}

void relabel_confirm_all(Thread *thread)
{
    while (thread->provisional_count > 0) {
        const Label *label = thread->provisional[thread->provisional_count - 1]->mode.labels;

        relabel(thread, label->kind, label->text);
    }
}
