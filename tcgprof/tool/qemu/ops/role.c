/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/ops/role.h"

#include "qemu/program.h"

static void find_check(const Tb *tb, const OpList *list, Op *op)
{
    Addr base = tb->code.start;
    Range code = {base + op_start(list, op), base + op->end};
    Addr slow_path = base;
    Addr end = tcg_access_check_end(code, base + tb->rows_end, program_has_soft_mmu(), &slow_path);

    op->check_end = MAX(end, code.start) - base;
    op->slow_path = slow_path - base;
}

/*
 * The register allocator moves a 64-bit value whole, so a narrow move is the op's zero-extension.
 */
static Bool is_move(const OpKind *kind, TcgForm form)
{
    return form == FORM_MOVES || form == FORM_SETS_CONSTANT || kind->class == OP_MOVES ||
           (form == FORM_MOVES_32 && !(kind->is_64_bit && kind->class == OP_COMPUTES));
}

Role role_of(const Tb *tb, const OpList *list, Op *op, Addr address, TcgForm form)
{
    const OpKind *kind = op_kind(op);
    UInt offset = address - tb->code.start;

    if (tb_in_slow_path(tb, address)) {
        return ROLE_SLOW_PATH;
    }
    if (kind->class == OP_ACCESSES && !op->check_end) {
        find_check(tb, list, op);
    }
    if (offset < tb->rows[0].start) {
        return ROLE_TB_ENTRY;
    }
    if (form == FORM_LOADS_STATE || form == FORM_STORES_STATE) {
        return form == FORM_LOADS_STATE ? ROLE_LOAD_STATE : ROLE_STORE_STATE;
    }
    if (form == FORM_USES_FRAME) {
        return ROLE_SPILL;
    }
    if (kind->class == OP_CALLS || kind->class == OP_EXITS) {
        return kind->class == OP_CALLS ? ROLE_CALL : ROLE_TB_EXIT;
    }
    if (offset < op->check_end && form != FORM_SETS_CONSTANT) {
        return ROLE_TLB_CHECK;
    }
    if (op->is_addressing) {
        return ROLE_ADDRESS;
    }
    /* Any other pointer into the state is for a helper. */
    if (form == FORM_POINTS_AT_STATE) {
        return ROLE_CALL;
    }
    if (is_move(kind, form)) {
        return ROLE_MOVE;
    }
    /* These go through a pointer, so their field is not known. */
    return kind->class == OP_LOADS    ? ROLE_LOAD_STATE
           : kind->class == OP_STORES ? ROLE_STORE_STATE
                                      : ROLE_WORK;
}
