/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/engine.h"

#include "pub_tool_options.h"

#include "base/names.h"
#include "base/options.h"
#include "count/cache.h"
#include "count/thread.h"
#include "engine/vex/builder.h"
#include "engine/vex/pass.h"
#include "valgrind/engine.h"
#include "engine/direct/direct.h"
#include "repeat/sched/turns.h"

#define DEBUGGED "a debugger is attached, or awaited"

static Bool is_direct;

static void fall_back(const HChar *reason)
{
    if (options.engine == ENGINE_DIRECT) {
        options_refuse(
            "--engine=direct",
            name_printf("The direct engine cannot run, because %s. Use --engine=auto.", reason));
    }
    options.vex_reason = reason;
    is_direct = False;
}

void engine_start(void)
{
    pass_configure();
    if (options.cache_sim) {
        cache_start();
    }
    if (options.engine == ENGINE_VEX) {
        return;
    }

    const HChar *reason = core_is_debugged() ? DEBUGGED : direct_start();

    if (reason) {
        fall_back(reason);
        return;
    }
    is_direct = True;
    VG_(clo_vex_control).guest_max_insns = 1;
}

void engine_thread_starts(ThreadId tid)
{
    builder_thread_starts(tid);
    direct_thread_starts(tid);
}

void engine_thread_runs(ThreadId tid)
{
    if (!is_direct) {
        core_shorten_time_slice(tid, turn_slice_jitter());
    }
}

static Addr run(void)
{
    if (!core_is_debugged()) {
        return direct_run();
    }
    options.engine = ENGINE_AUTO;
    fall_back(DEBUGGED);
    core_discard_code(VKI_PAGE_SIZE, ~0UL - VKI_PAGE_SIZE);
    return VG_(get_IP)(thread_running->tid);
}

IRSB *engine_instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                        const VexGuestExtents *extents, const VexArchInfo *architecture,
                        IRType guest_word, IRType host_word)
{
    Origin origin = origin_of(closure->readdr);
    Int first;

    (void)extents;
    (void)architecture;
    (void)guest_word;
    (void)host_word;

    if (!is_direct || closure->readdr != closure->nraddr || !direct_accepts(&origin)) {
        return pass_instrument(block, &origin, closure->nraddr);
    }

    IRSB *out = pass_copy_preamble(block, &origin, &first);

    addStmtToIRSB(out, block->stmts[first]);
    ir_put(out, layout->offset_IP, ir_word(origin.address));
    out->next = ir_call_for_word(out, IR_HELPER(run), mkIRExprVec_0());
    out->jumpkind = Ijk_Boring;
    return out;
}

void engine_discarded(Addr address, VexGuestExtents extents)
{
    (void)extents;
    builder_discarded(address);
}
