/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/repeat.h"

#include "base/options.h"
#include "count/progress.h"
#include "host/registers.h"
#include "qemu/program.h"
#include "repeat/audit/inputs.h"
#include "repeat/pin/clock.h"
#include "repeat/pin/random.h"
#include "repeat/sched/scheduler.h"

typedef enum {
    HOST_READS_NOTHING,
    HOST_READS_CLOCK,
    HOST_READS_RANDOM
} HostInput;

static HostInput input_of(const IRStmt *statement)
{
    const HChar *name = statement->tag == Ist_Dirty ? statement->Ist.Dirty.details->cee->name : "";

    if (starts_with(name, "amd64g_dirtyhelper_RDTSC")) {
        return HOST_READS_CLOCK;
    }
    if (VG_STREQ(name, "amd64g_dirtyhelper_RDRAND") ||
        VG_STREQ(name, "amd64g_dirtyhelper_RDSEED")) {
        return HOST_READS_RANDOM;
    }
    return HOST_READS_NOTHING;
}

static Bool reads_input(const IRStmt *statement)
{
    return input_of(statement) != HOST_READS_NOTHING;
}

static Bool is_atomic(const IRStmt *statement)
{
    return statement->tag == Ist_CAS || statement->tag == Ist_LLSC;
}

static Bool has_statement(const IRSB *block, Bool (*matches)(const IRStmt *statement))
{
    for (Int i = 0; i < block->stmts_used; i++) {
        if (matches(block->stmts[i])) {
            return True;
        }
    }
    return False;
}

/* The core comes back to the superblock after a yield, and so yields again, until its next safe
 * point.
 */
static void add_check(IRSB *out, Addr address, const ULong *end)
{
    IRExpr *over = ir_binop(out, Iop_CmpLE64U, ir_load(out, Ity_I64, ir_pointer(end)),
                            ir_load(out, Ity_I64, ir_pointer(&count_progress)));

    ir_store(out, ir_pointer(&scheduler_quantum_over), 0, ir_unop(out, Iop_1Uto8, over));
    ir_exit(out, over, Ijk_Yield, address);
}

static void replace_input(IRSB *out, const IRStmt *statement)
{
    const IRDirty *call = statement->Ist.Dirty.details;
    IRTemp result = newIRTemp(out->tyenv, Ity_I64);
    IRDirty *ours = input_of(statement) == HOST_READS_CLOCK
                        ? unsafeIRDirty_1_N(result, 0, IR_HELPER(clock_read), mkIRExprVec_0())
                        : unsafeIRDirty_1_N(result, 0, IR_HELPER(random_word), mkIRExprVec_0());

    addStmtToIRSB(out, IRStmt_Dirty(ours));

    IRExpr *value = IRExpr_RdTmp(result);
    IRExpr *low_half = ir_binop(out, Iop_And64, value, ir_word(0xffffffff));

    if (input_of(statement) == HOST_READS_RANDOM) {
        /* VEX takes 32 bits at a time, with the carry flag above them. */
        value = ir_binop(out, Iop_Or64, low_half, ir_word(1ULL << 32));
    }
    if (call->tmp != IRTemp_INVALID) {
        addStmtToIRSB(out, IRStmt_WrTmp(call->tmp, value));
        return;
    }
    /* rdtscp, which also gives the CPU's number. */
    ir_put(out, HOST_REGISTER(RAX), low_half);
    ir_put(out, HOST_REGISTER(RDX), ir_binop(out, Iop_Shr64, value, ir_byte(32)));
    ir_put(out, HOST_REGISTER(RCX), ir_word(0));
}

static void note_input(IRSB *out, HostInput input, Addr address)
{
    if (input == HOST_READS_RANDOM) {
        ir_call(out, NULL, IR_HELPER(inputs_random_instruction), mkIRExprVec_0());
    } else if (input == HOST_READS_CLOCK && !inputs_in_loader(address)) {
        ir_call(out, NULL, IR_HELPER(inputs_clock_instruction), mkIRExprVec_0());
    }
}

IRSB *repeat_instrument(IRSB *block, Addr address, Bool starts_tb)
{
    Bool full = options.deterministic == DETERMINISTIC_FULL;
    Bool may_switch = scheduler_in_use() && (starts_tb || program.mode == QEMU_NONE);
    Bool may_switch_late = full && !may_switch && has_statement(block, is_atomic);

    if (!may_switch && !may_switch_late && !has_statement(block, reads_input)) {
        return block;
    }

    IRSB *out = ir_empty_like(block);

    if (may_switch_late) {
        add_check(out, address, &scheduler_atomic_end);
    } else if (may_switch) {
        add_check(out, address, &scheduler_quantum_end);
    }
    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *statement = block->stmts[i];

        if (full && reads_input(statement)) {
            replace_input(out, statement);
        } else {
            note_input(out, input_of(statement), address);
            addStmtToIRSB(out, statement);
        }
    }
    return out;
}
