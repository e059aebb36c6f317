/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/inputs.h"

#include "base/options.h"
#include "host/host.h"
#include "repeat/audit/inputs.h"
#include "repeat/pin/clock.h"
#include "repeat/pin/random.h"

static const HostReading *reading_of(const IRStmt *statement)
{
    for (const HostReading *reading = host_readings; statement->tag == Ist_Dirty && reading->helper;
         reading++) {
        if (VG_STREQ(statement->Ist.Dirty.details->cee->name, reading->helper)) {
            return reading;
        }
    }
    return NULL;
}

static UWord read_pinned(const HostReading *reading, void *registers)
{
    return reading->answer(reading->input == HOST_READS_CLOCK    ? clock_read()
                           : reading->input == HOST_READS_RANDOM ? random_word()
                                                                 : 0,
                           registers);
}

void inputs_copy(IRSB *out, IRStmt *statement, Addr address)
{
    const HostReading *reading = reading_of(statement);

    if (reading && options.deterministic == DETERMINISTIC_FULL) {
        IRDirty *call = statement->Ist.Dirty.details;

        call->cee = mkIRCallee(0, IR_HELPER(read_pinned));
        call->args =
            mkIRExprVec_2(ir_pointer(reading), call->nFxState ? IRExpr_GSPTR() : ir_word(0));
    } else if (reading && reading->input == HOST_READS_RANDOM) {
        ir_call(out, NULL, IR_HELPER(inputs_random_instruction), mkIRExprVec_0());
    } else if (reading && reading->input == HOST_READS_CLOCK && !inputs_in_loader(address)) {
        ir_call(out, NULL, IR_HELPER(inputs_clock_instruction), mkIRExprVec_0());
    }
    addStmtToIRSB(out, statement);
}
