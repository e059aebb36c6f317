/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/tb-index.h"

#include "pub_tool_oset.h"
#include "pub_tool_threadstate.h"

#include "base/notes.h"
#include "host/host.h"
#include "qemu/buffer.h"
#include "qemu/program.h"
#include "qemu/tcg.h"
#include "valgrind/core.h"

/* QEMU keeps a TB's instructions within this. */
#define LONGEST_TB_BYTES 0x10000

/*
 * What a thread asked tb_gen_code for. In system mode a header need not hold the pc. It is in the
 * second argument up to QEMU 10.0, and in a structure on the stack later; the flags tell which.
 */
typedef struct {
    struct {
        ULong pc;
        UInt flags;
    } forms[2];
    Addr code; /* once it is chosen */
} Request;

/* The latest TB for a guest state. */
typedef struct {
    VgHashNode node;
    Range code;
} Latest;

static OSet *tbs;
static VgHashTable *latest;
static Request *requests; /* by thread */
static Addr guest_base;
static ULong flushes;
static TbContents contents;

static Word tb_order(const void *address, const void *tb)
{
    const Range *code = &((const Tb *)tb)->code;

    return *(const Addr *)address < code->start ? -1 : *(const Addr *)address >= code->end;
}

static void make_tables(void)
{
    tbs = VG_(OSetGen_Create)(offsetof(Tb, code.start), tb_order, VG_(malloc), "tcgprof.tbs",
                              VG_(free));
    latest = VG_(HT_construct)("tcgprof.latest-tbs");
}

static void discard(Range code)
{
    core_discard_code(code.start, code.end - code.start);
}

static void tb_flush(void)
{
    Tb *tb;

    VG_(OSetGen_ResetIter)(tbs);
    while ((tb = VG_(OSetGen_Next)(tbs))) {
        tb_clear(tb);
    }
    VG_(OSetGen_Destroy)(tbs);
    VG_(HT_destruct)(latest, VG_(free));
    make_tables();
    discard((Range){buffer.prologue.end, buffer.bounds.end});
    flushes++;
}

void tb_index_translating(ThreadId tid)
{
    Addr stack = VG_(get_SP)(tid) + HOST_RETURN_ADDRESS_BYTES;

    if (!requests) {
        requests = VG_(calloc)("tcgprof.requests", VG_N_THREADS, sizeof *requests);
        guest_base = tcg_guest_base(tid);
        make_tables();
    }
    requests[tid] = (Request){{{host_argument(tid, 1), host_argument(tid, 3)}}, 0};
    if (core_readable(stack, sizeof requests[tid].forms[1])) {
        VG_(memcpy)(&requests[tid].forms[1], (const void *)stack, sizeof requests[tid].forms[1]);
    }
}

/* This comes before any of the new code is written, so no thread can have run it. */
void tb_index_stored(Addr address, UWord value)
{
    if (layout_is_code_field(address, value) && range_holds(buffer.bounds, value)) {
        requests[VG_(get_running_tid)()].code = value;
        if (VG_(OSetGen_Contains)(tbs, &value)) {
            tb_flush();
        }
    }
}

static Bool find_requested_pc(void)
{
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        const Request *request = &requests[tid];

        for (UInt i = 0; request->code == contents.code && i < COUNT_OF(request->forms); i++) {
            if (request->forms[i].flags == contents.flags) {
                contents.pc = request->forms[i].pc;
                return True;
            }
        }
    }
    return False;
}

/* A guest that rewrites its code leaves dead TBs behind. One that is alive is translated again. */
static void retire_earlier(const Tb *tb)
{
    Latest *known = VG_(HT_lookup)(latest, tb->identity);

    if (known) {
        discard(known->code);
    } else {
        known = VG_(malloc)("tcgprof.latest-tb", sizeof *known);
        known->node.key = tb->identity;
        VG_(HT_add_node)(latest, known);
    }
    known->code = tb->code;
}

static Tb *first_overlapping(void)
{
    VG_(OSetGen_ResetIterAt)(tbs, &contents.code);

    Tb *tb = VG_(OSetGen_Next)(tbs);

    return tb && tb->code.start < contents.code + contents.host_bytes ? tb : NULL;
}

static Tb *add(void)
{
    Tb *tb = VG_(OSetGen_AllocNode)(tbs, tb_bytes(&contents));

    tb_init(tb, &contents, program.mode == QEMU_USER || find_requested_pc(), guest_base);
    VG_(OSetGen_Insert)(tbs, tb);
    return tb;
}

static Tb *give_up(void)
{
    if (layout_known()) {
        note_warning("some generated code matches no TB, and is shown as jit:(unattributed), "
                     "without Gi. The totals are exact.");
    } else {
        note_warning("this QEMU's TBs have an unknown layout, so generated code is shown as "
                     "jit:(unattributed), without Gi. The totals are exact.");
    }
    if (buffer.is_file) {
        core_check_all_code();
    }
    return NULL;
}

Tb *tb_index_translated(ThreadId tid)
{
    Addr code = layout_code_of(host_result(tid));

    requests[tid].code = code;
    if (!layout_read(code, &contents)) {
        return give_up();
    }

    Tb *tb = first_overlapping();

    /* When threads race, QEMU returns the TB that the other made, or the other runs this one. */
    if (tb && tb->code.start == code && tb->code.end == code + contents.host_bytes &&
        (program.mode == QEMU_SYSTEM || tb->identity == tb_identity(&contents))) {
        discard(tb->code);
    } else {
        if (tb) {
            tb_flush();
        }
        tb = add();
        retire_earlier(tb);
    }
    requests[tid].code = 0;
    return tb;
}

Tb *tb_index_known(Addr address)
{
    return VG_(OSetGen_Lookup)(tbs, &address);
}

Tb *tb_index_find(Addr address)
{
    Tb *tb = tb_index_known(address);

    for (Addr code = VG_ROUNDDN(address, TCG_TB_ALIGNMENT);
         !tb && layout_known() && code > buffer.prologue.end && address - code < LONGEST_TB_BYTES;
         code -= TCG_TB_ALIGNMENT) {
        if (layout_read(code, &contents)) {
            if (address >= code + contents.host_bytes || first_overlapping()) {
                break;
            }
            tb = add();
            tb->mixed = True;
        }
    }
    return tb ? tb : give_up();
}

ULong tb_index_flushes(void)
{
    return flushes;
}

void tb_index_zero(void)
{
    flushes = 0;
}
