/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/cache.h"

#include "count/cache.h"

#define NO_LINE (~(Addr)0)

typedef struct {
    IRExpr *address;
    IRExpr *guard;
    UInt bytes;
    Bool writes;
} Access;

static UInt shortest_line_bytes;
static XArray *accesses;
static Addr fetched_line;

void cache_start_block(void)
{
    fetched_line = NO_LINE;
    if (accesses) {
        return;
    }
    accesses = array_new("tcgprof.accesses", sizeof(Access));
    shortest_line_bytes = cache_start();
}

static IRExpr *new_counters(Builder *builder, Event first_level, Event last_level)
{
    return builder_slot_address(
        builder, plan_counters(&builder->plan, (Event[]){first_level, last_level}, 2));
}

/* Touching the line that a set used last changes nothing, so most fetches need no call. */
void cache_fetch(Builder *builder)
{
    IRSB *out = builder->out;
    const Cache *cache = &caches[CACHE_I1];
    Addr first = builder->plan.insn.address >> cache->line_bits;
    Addr last = (builder->plan.insn.address + builder->plan.insn.length - 1) >> cache->line_bits;
    IRExpr *needed = NULL;

    if (last == fetched_line) {
        return;
    }
    if (first == last || first == fetched_line) {
        const Addr *latest = cache->lines + (last & cache->set_mask) * cache->ways;

        needed =
            ir_binop(out, Iop_CmpNE64, ir_load(out, Ity_I64, ir_pointer(latest)), ir_word(last));
    }
    fetched_line = last;
    ir_call(out, needed, IR_HELPER(cache_simulate_fetch),
            mkIRExprVec_3(ir_word(builder->plan.insn.address), ir_word(builder->plan.insn.length),
                          new_counters(builder, EVENT_I1MR, EVENT_ILMR)));
}

/* Reading and then writing one address counts as a write alone. */
static void add_access(IRExpr *address, IRExpr *guard, UInt bytes, Bool writes)
{
    Word count = array_size(accesses);
    Access *last = count ? VG_(indexXA)(accesses, count - 1) : NULL;

    if (writes && !guard && last && !last->writes && !last->guard && last->bytes == bytes &&
        eqIRAtom(last->address, address)) {
        last->writes = True;
    } else {
        VG_(addToXA)(accesses, &(Access){address, guard, bytes, writes});
    }
}

static UInt bytes_of(const Builder *builder, const IRExpr *value)
{
    return sizeofIRType(typeOfIRExpr(builder->out->tyenv, value));
}

void cache_note(Builder *builder, const IRStmt *statement)
{
    IRExpr *address = ir_accessed_address(statement);
    IRType loaded;
    IRType widened;

    if (!address) {
        return;
    }
    if (statement->tag == Ist_WrTmp) {
        add_access(address, NULL, bytes_of(builder, statement->Ist.WrTmp.data), False);
    } else if (statement->tag == Ist_Store) {
        add_access(address, NULL, bytes_of(builder, statement->Ist.Store.data), True);
    } else if (statement->tag == Ist_LoadG) {
        typeOfIRLoadGOp(statement->Ist.LoadG.details->cvt, &widened, &loaded);
        add_access(address, statement->Ist.LoadG.details->guard, sizeofIRType(loaded), False);
    } else if (statement->tag == Ist_StoreG) {
        const IRStoreG *store = statement->Ist.StoreG.details;

        add_access(address, store->guard, bytes_of(builder, store->data), True);
    } else if (statement->tag == Ist_CAS) {
        const IRCAS *swap = statement->Ist.CAS.details;
        UInt bytes = bytes_of(builder, swap->dataLo) * (swap->dataHi ? 2 : 1);

        add_access(address, NULL, bytes, False);
        add_access(address, NULL, bytes, True);
    } else if (statement->tag == Ist_Dirty) {
        const IRDirty *call = statement->Ist.Dirty.details;
        UInt bytes = MIN((UInt)call->mSize, shortest_line_bytes);

        if (call->mFx != Ifx_Write) {
            add_access(address, NULL, bytes, False);
        }
        if (call->mFx != Ifx_Read) {
            add_access(address, NULL, bytes, True);
        }
    }
}

void cache_flush(Builder *builder)
{
    IRSB *out = builder->out;

    for (Word i = 0; i < array_size(accesses); i++) {
        const Access *access = VG_(indexXA)(accesses, i);
        Event event = access->writes ? EVENT_DW : EVENT_DR;
        IRExpr *counters = access->writes ? new_counters(builder, EVENT_D1MW, EVENT_DLMW)
                                          : new_counters(builder, EVENT_D1MR, EVENT_DLMR);

        if (access->guard) {
            builder_count(builder, event, ir_unop(out, Iop_1Uto64, access->guard));
        } else {
            plan_charge(&builder->plan, event);
        }
        ir_call(out, access->guard, IR_HELPER(cache_simulate_access),
                mkIRExprVec_3(access->address, ir_word(access->bytes), counters));
    }
    if (accesses) {
        VG_(dropTailXA)(accesses, array_size(accesses));
    }
}
