/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/flags.h"

#include "qemu/program.h"
#include "valgrind/core.h"
#include "host/amd64/insn.h"

#define MOST_LOOKED_AT 12

static Bool are_dead_at(Addr address)
{
    for (UInt i = 0; i < MOST_LOOKED_AT && origin_is_code(address); i++) {
        Insn insn = insn_decode(address, VG_PGROUNDDN(address) + VKI_PAGE_SIZE);
        FlagsUse use = insn_flags_use(&insn);

        if (insn.kind == INSN_JUMP && !insn.is_indirect) {
            address = insn.target;
        } else if (use == FLAGS_UNTOUCHED) {
            address = insn_end(&insn);
        } else {
            return use == FLAGS_OVERWRITTEN || insn.kind >= INSN_CALL;
        }
    }
    return False;
}

Bool flags_are_dead(const Exit *exit, Bool by_transfer)
{
    const Function *function = exit->place->key.function;

    /* TCG keeps nothing in the flags across a transfer. */
    if (function->kind == FUNCTION_TCG) {
        return by_transfer;
    }
    if (program.mode == QEMU_NONE || function->object != core_program_path()) {
        return False;
    }
    return exit->way == WAY_CALL || exit->way == WAY_RETURN ||
           (exit->way == WAY_JUMP && exit->target && origin_target(exit->target).is_entry) ||
           (exit->target && are_dead_at(exit->target));
}
