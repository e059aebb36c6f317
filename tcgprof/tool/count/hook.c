/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/hook.h"

#include "base/options.h"
#include "count/guest.h"
#include "count/observer.h"
#include "count/progress.h"
#include "count/spin.h"
#include "count/watch.h"
#include "qemu/program.h"
#include "qemu/tb-index.h"

static Bool is_watched(const InsnStart *row)
{
    return row->enters && (options_watch(WATCH_ZERO_BEFORE, row->enters->name) ||
                           options_watch(WATCH_DUMP_BEFORE, row->enters->name));
}

static Bool is_hint(const Tb *tb, Addr address)
{
    return tb->hint && address == tb->code.start + tb->hint_start;
}

Bool hook_precedes(const Origin *origin, const Insn *insn)
{
    const Tb *tb = origin->tb;

    if (!tb) {
        for (UInt i = 0; observers[i]; i++) {
            if (observers[i]->stops_before && observers[i]->stops_before(origin, insn)) {
                return True;
            }
        }
        return code_of(origin->span.function)->translates && tcg_may_store_tc_ptr(insn);
    }
    if (is_hint(tb, insn->address)) {
        return True;
    }
    if (!tb->mixed && !options.watches[WATCH_ZERO_BEFORE] && !options.watches[WATCH_DUMP_BEFORE]) {
        return False;
    }

    const InsnStart *last = tb_row_at(tb, insn->address);

    for (const InsnStart *row = tb_first_starting(tb, last, insn->address); row <= last; row++) {
        if (is_watched(row) || row->place->key.function != origin->span.function) {
            return True;
        }
    }
    return False;
}

static void begin_rows(const Origin *origin)
{
    const InsnStart *last = tb_row_at(origin->tb, origin->address);

    for (const InsnStart *row = tb_first_starting(origin->tb, last, origin->address); row <= last;
         row++) {
        if (is_watched(row) && context_of(thread_regs.slots)->mode.enabled) {
            watch_hooks.entered(row->enters);
        }
        if (row->place->key.function != origin->span.function && tb_row_is_insn(origin->tb, row)) {
            guest_insn_passed(row->place);
            thread_regs.progress += program.mode != QEMU_NONE;
        }
    }
}

void hook_run(Addr address)
{
    for (UInt i = 0; observers[i]; i++) {
        if (observers[i]->stopped && observers[i]->stopped(thread_running, address)) {
            return;
        }
    }

    Origin origin = origin_of(address);

    if (origin.tb) {
        if (is_hint(origin.tb, address)) {
            spin_hinted(origin.tb);
        }
        begin_rows(&origin);
    } else {
        Insn store = insn_decode(address, origin.span.bounds.end);
        UWord value;
        Addr field = tcg_stored(thread_running->tid, &store, &value);

        tb_index_stored(field, value);
    }
}
