/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/running.h"

#include "count/accounts.h"
#include "count/reclaim.h"
#include "count/slots.h"
#include "qemu/vcpu.h"

/* Every new context is followed by this, so that sweeps come at the same points in both engines. */
void thread_store(void)
{
    if (thread_running) {
        Stack *stack = thread_running->stack;

        Bool has_switched =
            stack->mode.vcpu != thread_running->vcpu ||
            stack->mode.guest_process != vcpu_at(thread_running->vcpu)->guest_process;

        if (has_switched || stack->mode.labels != thread_running->aftermath) {
            stack_move(stack, thread_mode(thread_running));
        }
        if (thread_running->guest_stack) {
            stack_move(thread_running->guest_stack, thread_base_mode(thread_running));
        }
        accounts_follow(thread_running);
        reclaim_tidy();
        stack_reserve(stack);
        thread_regs.top = stack->top;
        thread_regs.slots = slots_of(stack->current);
    }
}
