/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/floating-point.h"

#include "base/notes.h"
#include "engine/vex/ir.h"
#include "count/thread.h"

static void warn(void)
{
    note_warning("the program uses a rounding mode, flush-to-zero or the exception flags of "
                 "floating point, which the VEX engine cannot give it, so its results may be "
                 "wrong. Record it with the direct engine, on amd64.");
}

static void check_mode(Addr operand)
{
    if (!host_float_mode_is_modelled(thread_running->tid, operand)) {
        warn();
    }
}

static void run_fused(Addr instruction)
{
    host_run_fused(thread_running->tid, instruction);
}

/* Most of libm saves and restores the flags, so only the functions that report them count. */
static Bool reports_flags(const Function *function)
{
    return VG_(strstr)(function->name, "fetestexcept") ||
           VG_(strstr)(function->name, "fegetexceptflag");
}

void floating_point_watch(Builder *builder, const IRStmt *statement)
{
    const Plan *plan = &builder->plan;
    FloatUse use = insn_float_use(&plan->insn);
    IRExpr *address = use ? ir_accessed_address(statement) : NULL;

    if (!address && statement->tag != Ist_Put) {
        return;
    }
    if (use == FLOAT_SETS_MODE) {
        ir_call(builder->out, NULL, IR_HELPER(check_mode),
                mkIRExprVec_1(address ? address : ir_word(0)));
    } else if (use == FLOAT_READS_FLAGS && reports_flags(plan->code->function)) {
        ir_call(builder->out, NULL, IR_HELPER(warn), mkIRExprVec_0());
    }
}

void floating_point_fuse(Builder *builder)
{
    ir_call(builder->out, NULL, IR_HELPER(run_fused),
            mkIRExprVec_1(ir_word(builder->plan.insn.address)));
}
