/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/cache.h"

#include "count/cache.h"
#include "count/thread.h"

#define NO_LINE (~(Addr)0)

typedef struct {
    IRExpr *address;
    IRExpr *guard;
    UInt bytes;
    Bool writes;
} Access;

static XArray *accesses;
static Addr fetched_line;

void cache_start_block(void)
{
    fetched_line = NO_LINE;
    accesses = accesses ? accesses : array_new("tcgprof.accesses", sizeof(Access));
}

static void simulate(Addr address, UWord slot, UWord bytes, UWord cache)
{
    CacheAccess access = cache_access(cache, address, bytes, slot);

    cache_simulate(&access, &access, thread_regs.slots);
}

static void add_simulation(Builder *builder, const Access *access, Event first_level,
                           Event last_level)
{
    UInt slot = plan_counters(&builder->plan, (Event[]){first_level, last_level}, 2);

    ir_call(builder->out, access->guard, IR_HELPER(simulate),
            mkIRExprVec_4(access->address, ir_word(slot), ir_word(access->bytes),
                          ir_word(first_level == EVENT_I1MR ? CACHE_I1 : CACHE_D1)));
}

/* Touching the line that a set used last changes nothing, so most fetches need no call. */
void cache_fetch(Builder *builder)
{
    const Insn *insn = &builder->plan.insn;
    Addr last = (insn_end(insn) - 1) >> cache_line_bits(CACHE_I1);

    if (last != fetched_line) {
        add_simulation(builder, &(Access){ir_word(insn->address), NULL, insn->length, False},
                       EVENT_I1MR, EVENT_ILMR);
    }
    fetched_line = last;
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
        UInt bytes = MIN((UInt)call->mSize, cache_shortest_line_bytes());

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

        if (access->guard) {
            builder_count(builder, event, ir_unop(out, Iop_1Uto64, access->guard));
        } else {
            plan_charge(&builder->plan, event);
        }
        add_simulation(builder, access, access->writes ? EVENT_D1MW : EVENT_D1MR,
                       access->writes ? EVENT_DLMW : EVENT_DLMR);
    }
    if (accesses) {
        VG_(dropTailXA)(accesses, array_size(accesses));
    }
}
