/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/inputs.h"

#include "base/options.h"
#include "host/registers.h"
#include "repeat/audit/inputs.h"
#include "repeat/pin/clock.h"
#include "repeat/pin/random.h"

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

static void replace_input(IRSB *out, const IRStmt *statement)
{
    const IRDirty *call = statement->Ist.Dirty.details;
    IRExpr *value = input_of(statement) == HOST_READS_CLOCK
                        ? ir_call_for_word(out, IR_HELPER(clock_read), mkIRExprVec_0())
                        : ir_call_for_word(out, IR_HELPER(random_word), mkIRExprVec_0());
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

void inputs_copy(IRSB *out, IRStmt *statement, Addr address)
{
    HostInput input = input_of(statement);

    if (input != HOST_READS_NOTHING && options.deterministic == DETERMINISTIC_FULL) {
        replace_input(out, statement);
        return;
    }
    if (input == HOST_READS_RANDOM) {
        ir_call(out, NULL, IR_HELPER(inputs_random_instruction), mkIRExprVec_0());
    } else if (input == HOST_READS_CLOCK && !inputs_in_loader(address)) {
        ir_call(out, NULL, IR_HELPER(inputs_clock_instruction), mkIRExprVec_0());
    }
    addStmtToIRSB(out, statement);
}
