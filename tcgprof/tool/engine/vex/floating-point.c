/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/floating-point.h"

#include "base/notes.h"
#include "engine/vex/ir.h"

enum {
    MXCSR_CONTROL_BITS = 0xffc0,
    DEFAULT_MXCSR = 0x1f80,
};

static void warn(void)
{
    note_warning("the program uses a rounding mode, flush-to-zero or the exception flags of "
                 "floating point, which the VEX engine cannot give it, so its results may be "
                 "wrong. Record it with the direct engine.");
}

static void check_setting(const UInt *mxcsr)
{
    if ((*mxcsr & MXCSR_CONTROL_BITS) != DEFAULT_MXCSR) {
        warn();
    }
}

/* Most of libm saves and restores MXCSR, so only the functions that report its flags count. */
static Bool reports_flags(const Function *function)
{
    return VG_(strstr)(function->name, "fetestexcept") ||
           VG_(strstr)(function->name, "fegetexceptflag");
}

void floating_point_watch(Builder *builder, const IRStmt *statement)
{
    const Plan *plan = &builder->plan;
    IRExpr *address = ir_accessed_address(statement);

    if (address && insn_loads_mxcsr(&plan->insn)) {
        ir_call(builder->out, NULL, IR_HELPER(check_setting), mkIRExprVec_1(address));
    } else if (address && insn_stores_mxcsr(&plan->insn) && reports_flags(plan->code->function)) {
        ir_call(builder->out, NULL, IR_HELPER(warn), mkIRExprVec_0());
    }
}
