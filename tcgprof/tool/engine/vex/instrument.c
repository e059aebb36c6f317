/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/instrument.h"

#include "pub_tool_options.h"

#include "engine/vex/pass.h"
#include "engine/vex/patches/passes.h"
#include "engine/vex/patches/writes.h"
#include "engine/vex/repeat.h"
#include "host/insn.h"
#include "host/registers.h"
#include "qemu/buffer.h"
#include "qemu/program.h"

/*
 * In a TB, most conditional jumps are checks that pass. Elsewhere in QEMU, two in a row share their
 * flags, which VEX can only use quickly within one superblock.
 */
static Bool joins(Addr address, Addr next)
{
    return range_holds(buffer.bounds, address) ||
           (program.mode != QEMU_NONE && !VG_IS_PAGE_ALIGNED(next) &&
            host_is_conditional_jump(next));
}

void instrument_configure(void)
{
    vex_configure(joins);

    /* Both would put instructions in a superblock that may not run. */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;

    /* A superblock can then be cut anywhere. The needless writes are dropped afterwards. */
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
}

static FaultModel trust_in(const Origin *origin)
{
    if (program.mode != QEMU_USER) {
        return program.mode == QEMU_SYSTEM ? TRUST_ALL : TRUST_NOTHING;
    }
    return origin->tb                               ? TRUST_TCG
           : function_is_jit(origin->span.function) ? TRUST_NOTHING
                                                    : TRUST_QEMU;
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *architecture, IRType guest_word,
                 IRType host_word)
{
    Origin origin = origin_of(closure->readdr);

    (void)layout;
    (void)extents;
    (void)architecture;
    (void)guest_word;
    (void)host_word;

    pass_trim(block, &origin);

    Bool can_fault = registers_drop_needless_writes(block, trust_in(&origin), origin.span.bounds);

    block = pass_instrument(block, &origin, closure->nraddr, can_fault);
    return repeat_instrument(block, origin.address,
                             origin.tb && origin.tb->code.start == origin.address);
}
