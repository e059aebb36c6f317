/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/faults.h"

#include "count/abandon.h"
#include "count/progress.h"
#include "engine/direct/caches.h"
#include "engine/direct/counters.h"
#include "valgrind/signals.h"

static const Trace *trace;
static FaultPoint point;
static ULong lent_value;
static vki_siginfo_t saved_info;
static struct vki_ucontext saved_context;

Bool faults_catch(const vki_siginfo_t *info, struct vki_ucontext *context)
{
    const UChar *code = (const UChar *)context->uc_mcontext.rip;

    trace = traces_at_code(code);
    if (!trace || !trace->point_count) {
        return False;
    }
    point = trace->points[0];
    for (UInt i = 1;
         i < trace->point_count && trace->doors[DOOR_PLAIN] + trace->points[i].offset <= code;
         i++) {
        point = trace->points[i];
    }
    lent_value = cpu.spilled[0];
    saved_info = *info;
    saved_context = *context;
    cpu.stop = STOP_FAULT;
    context->uc_mcontext.rip = (Addr)cpu_stops[point.holding];
    return True;
}

/* A rep counts all its passes before it begins. Any other last instruction counts its exit. */
static void take_back_last_exit(Addr address)
{
    ULong times =
        insn_decode(address, trace->address + trace->bytes).kind == INSN_REP ? cpu.general[RCX] : 1;

    thread_regs.slots[trace->last_slot] -= counters_wanted ? times : 0;
    thread_regs.steps -= times * trace->last_steps;
    thread_regs.progress -= times * trace->last_progress;
}

Addr faults_deliver(ThreadId tid)
{
    Addr address = superblock_address(trace->block, point.index);

    if (point.lent) {
        cpu.general[point.lent] = lent_value;
    }
    if (point.is_counted) {
        take_back_last_exit(address);
    } else if (options.cache_sim) {
        caches_abandon(trace, point.index);
    }
    abandon_superblock(context_of(thread_regs.slots), trace->block, address);
    if (saved_info.si_signo == VKI_SIGFPE || saved_info.si_signo == VKI_SIGILL) {
        saved_info._sifields._sigfault._addr = (void *)address;
    }
    cpu_store(tid, address);
    core_take_fault(&saved_info, &saved_context);
    cpu_load(tid);
    return address;
}
