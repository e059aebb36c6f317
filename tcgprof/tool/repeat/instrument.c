/* This layer's pass over a block: the instructions that read the world, and the end of a quantum.
 */
#include "repeat/repeat.h"

#include "base/amd64/host.h"
#include "count/progress.h"
#include "qemu/program.h"
#include "repeat/clock.h"
#include "repeat/inputs.h"
#include "repeat/random.h"
#include "repeat/scheduler.h"

static HostInput input_of(const IRStmt *statement)
{
    return statement->tag == Ist_Dirty ? host_input_of(statement->Ist.Dirty.details)
                                       : HOST_READS_NOTHING;
}

static Bool reads_input(const IRSB *block)
{
    for (Int i = 0; i < block->stmts_used; i++) {
        if (input_of(block->stmts[i]) != HOST_READS_NOTHING) {
            return True;
        }
    }
    return False;
}

/* The core comes back to the block after a yield, and so yields again, until its next safe point.
 */
static void add_quantum_check(IRSB *out, Addr address, Bool full)
{
    const ULong *progress = full ? &count_progress : &scheduler_tb_steps;
    IRExpr *end = ir_load(out, Ity_I64, ir_pointer(&scheduler_quantum_end));
    IRExpr *over = ir_binop(out, Iop_CmpLE64U, end, ir_load(out, Ity_I64, ir_pointer(progress)));

    ir_store(out, ir_pointer(&scheduler_quantum_over), 0, ir_unop(out, Iop_1Uto8, over));
    ir_exit(out, over, Ijk_Yield, address);
    if (!full) {
        ir_add_to(out, ir_pointer(progress), 0, ir_word(SCHEDULER_STEPS_PER_TB));
    }
}

static void replace_input(IRSB *out, const IRStmt *statement)
{
    IRTemp value = newIRTemp(out->tyenv, Ity_I64);
    IRDirty *call = input_of(statement) == HOST_READS_CLOCK
                        ? unsafeIRDirty_1_N(value, 0, IR_HELPER(clock_read), mkIRExprVec_0())
                        : unsafeIRDirty_1_N(value, 0, IR_HELPER(random_word), mkIRExprVec_0());

    addStmtToIRSB(out, IRStmt_Dirty(call));
    host_replace_input(out, statement->Ist.Dirty.details, IRExpr_RdTmp(value));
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

    if (!may_switch && !reads_input(block)) {
        return block;
    }

    IRSB *out = deepCopyIRSBExceptStmts(block);

    if (may_switch) {
        add_quantum_check(out, address, full);
    }
    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *statement = block->stmts[i];

        if (full && input_of(statement) != HOST_READS_NOTHING) {
            replace_input(out, statement);
        } else {
            note_input(out, input_of(statement), address);
            addStmtToIRSB(out, statement);
        }
    }
    return out;
}
