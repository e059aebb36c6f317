/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/tb-index.h"

#include "pub_tool_oset.h"
#include "pub_tool_threadstate.h"

#include "base/notes.h"
#include "base/options.h"
#include "host/host.h"
#include "qemu/buffer.h"
#include "qemu/guest-bytes.h"
#include "qemu/program.h"
#include "qemu/target.h"
#include "host/tcg.h"
#include "valgrind/core.h"

/* QEMU keeps a TB's instructions within this. */
#define LONGEST_TB_BYTES 0x10000

/* Up to QEMU 10.0 the guest's state is three arguments. Later it is a structure. */
enum {
    FORM_REGISTERS,
    FORM_STRUCTURE,
    FORMS
};

/* As TCGTBCPUState is laid out. Some targets pass only 32 bits of cs_base. */
typedef struct {
    ULong pc;
    UInt flags;
    UInt cflags;
    UInt cs_base;
} GuestState;

/* What a thread asked tb_gen_code for. In system mode a header need not hold the pc. */
typedef struct {
    GuestState forms[FORMS];
    Bool is_by_reference; /* so if the structure fits, the first form has its address for a pc */
    Bool pending;
    ULong last_serial; /* `serial` when it last returned */
} Request;

/* The latest TB for a guest state. */
typedef struct {
    VgHashNode node;
    Range code;
    ULong serial;
} Latest;

TranslatedCode translated_code;

static OSet *tbs;
static Addr highest_end; /* of any TB. Most new ones lie above it, and need no search */
static Tb *last_found;
static VgHashTable *latest;
static Request *requests; /* by thread */
static UInt possible_forms = (1 << FORMS) - 1;
static Bool requests_hold_pc; /* the last one did, in the first form that is possible */
static Addr guest_base;
static ULong serial; /* counts returns from tb_gen_code */
static ULong found_unseen;
static Bool made_too_early;
static Bool has_unknown_code;
static ULong flushes;
static TbContents contents;

static Word tb_order(const void *address, const void *tb)
{
    const Range *code = &((const Tb *)tb)->code;

    return *(const Addr *)address < code->start ? -1 : *(const Addr *)address >= code->end;
}

static void discard(Range code)
{
    core_discard_code(code.start, code.end - code.start);
}

static Tb *first_from(Addr address)
{
    VG_(OSetGen_ResetIterAt)(tbs, &address);
    return VG_(OSetGen_Next)(tbs);
}

void tb_index_forget(Range range)
{
    discard(range);
    for (Tb *tb; (tb = first_from(range.start)) && tb->code.start < range.end;) {
        const Latest *known = VG_(HT_lookup)(latest, tb->identity);

        if (known && known->code.start == tb->code.start) {
            VG_(free)(VG_(HT_remove)(latest, tb->identity));
        }
        tb_clear(tb);
        VG_(OSetGen_FreeNode)(tbs, VG_(OSetGen_Remove)(tbs, &tb->code.start));
    }
    last_found = NULL;
    highest_end = VG_(OSetGen_Size)(tbs) ? highest_end : 0;
}

/* Of the buffer that holds this address. An engine that has not yet run has only one TB to lose. */
static void tb_flush(Addr address)
{
    const Buffer *buffer = buffer_at(address);

    tb_index_forget(buffer ? (Range){buffer->prologue.end, buffer->bounds.end}
                           : (Range){address, address + LONGEST_TB_BYTES});
    flushes += buffer != NULL;
}

/* Whether the second TB is in the buffer, after the first and its table. */
static Bool has_second_tb(void)
{
    VG_(OSetGen_ResetIter)(tbs);

    const Tb *first = VG_(OSetGen_Next)(tbs);

    for (Addr code = first ? VG_ROUNDUP(first->code.end, TCG_TB_ALIGNMENT) : 0;
         first && code < first->code.end + VKI_PAGE_SIZE; code += TCG_TB_ALIGNMENT) {
        if (layout_read(code, &contents)) {
            return True;
        }
    }
    return False;
}

void tb_index_translating(ThreadId tid)
{
    Addr structure = host_structure_argument(tid, 1);

    if (!requests) {
        requests = VG_(calloc)("tcgprof.requests", VG_N_THREADS, sizeof *requests);
        tbs = VG_(OSetGen_Create)(offsetof(Tb, code.start), tb_order, VG_(malloc), "tcgprof.tbs",
                                  VG_(free));
        latest = VG_(HT_construct)("tcgprof.latest-tbs");
    }
    made_too_early |= serial == 1 && requests[tid].last_serial == 1 && has_second_tb();

    Request *request = &requests[tid];

    request->pending = True;
    request->is_by_reference = False;
    guest_bytes_forget_pages();
    request->forms[FORM_REGISTERS] = (GuestState){.pc = host_argument(tid, 1),
                                                  .cs_base = host_argument(tid, 2),
                                                  .flags = host_argument(tid, 3)};
    if (possible_forms >> FORM_STRUCTURE & 1 && core_readable(structure, sizeof(GuestState))) {
        request->forms[FORM_STRUCTURE] = *(const GuestState *)structure;
        request->is_by_reference = structure == host_argument(tid, 1);
    }
}

/*
 * Only the finished TB tells which of its two addresses Linux means, and which page of a system's
 * user code it is from.
 */
GuestArrival tb_index_requested(ThreadId tid)
{
    const GuestState *state = &requests[tid].forms[__builtin_ctz(possible_forms)];

    if (!requests_hold_pc || guest_virtual(state->pc) != state->pc ||
        (program.mode == QEMU_SYSTEM && target_privilege(state->flags) == PRIVILEGE_USER &&
         !guest_locate(state->pc, 0, True).function)) {
        return (GuestArrival){0};
    }
    return tb_arrival_at(state->pc, guest_base);
}

/* This comes before any of the new code is written, so no thread can have run it. */
void tb_index_stored(Addr address, UWord value)
{
    if (value < highest_end && layout_is_code_field(address, value) && buffer_at(value) &&
        VG_(OSetGen_Contains)(tbs, &value)) {
        tb_flush(value);
    }
}

static UInt fitting_forms(const Request *request)
{
    UInt fitting = 0;

    for (UInt form = 0; form < FORMS; form++) {
        const GuestState *state = &request->forms[form];

        fitting |= (state->flags == contents.flags && state->cs_base == (UInt)contents.cs_base)
                   << form;
    }
    if (request->is_by_reference && fitting >> FORM_STRUCTURE & 1) {
        fitting = 1 << FORM_STRUCTURE;
    }
    return fitting & possible_forms;
}

/* True if those of these requests that the TB fits agree on its pc. */
static Bool find_requested_pc(const Request *first, const Request *end)
{
    const GuestState *found = NULL;

    for (const Request *request = first; request < end; request++) {
        for (UInt form = 0; request->pending && form < FORMS; form++) {
            if (fitting_forms(request) >> form & 1) {
                if (found && found->pc != request->forms[form].pc) {
                    return False;
                }
                found = &request->forms[form];
            }
        }
    }
    if (found) {
        contents.pc = found->pc;
    }
    return found != NULL;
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
    known->serial = serial;
}

static Tb *first_overlapping(void)
{
    if (contents.code >= highest_end) {
        return NULL;
    }
    Tb *tb = first_from(contents.code);

    return tb && tb->code.start < contents.code + contents.host_bytes ? tb : NULL;
}

/* One of these requests is for it. */
static Tb *add(const Request *first, const Request *end)
{
    Tb *tb = VG_(OSetGen_AllocNode)(tbs, tb_bytes(&contents));

    target_scale_offsets(&contents);

    tb_init(tb, &contents, program.mode == QEMU_USER || find_requested_pc(first, end), guest_base);
    VG_(OSetGen_Insert)(tbs, tb);
    highest_end = MAX(highest_end, tb->code.end);
    return last_found = tb;
}

static Tb *give_up(Addr address)
{
    has_unknown_code = True;
    if (buffer_at(address) && buffer_at(address)->is_file) {
        core_check_all_code();
    }
    return NULL;
}

/*
 * When threads race, QEMU returns the TB that another has just made, or another runs this one
 * first. A TB from before the thread's last request would have been found without tb_gen_code.
 */
static Bool is_from_race(const Tb *tb, const Request *request)
{
    const Latest *known = VG_(HT_lookup)(latest, tb->identity);

    if (tb->code.start != contents.code || tb->code.end != contents.code + contents.host_bytes ||
        (program.mode == QEMU_USER && tb->identity != tb_identity(&contents))) {
        return False;
    }
    return known && known->code.start == tb->code.start ? known->serial > request->last_serial
                                                        : tb->mixed;
}

static Tb *take_translation(ThreadId tid)
{
    const Request *request = &requests[tid];
    Tb *tb = first_overlapping();
    UInt fitting = fitting_forms(request);

    possible_forms = fitting ? fitting : possible_forms;
    /* A system's TB may lack its pc, which is then always the request's. */
    requests_hold_pc = program_has_soft_mmu()
                           ? __builtin_popcount(fitting) == 1
                           : request->forms[__builtin_ctz(possible_forms)].pc == contents.pc;
    if (tb && is_from_race(tb, request)) {
        discard(tb->code);
    } else {
        /* QEMU reuses an address only after a tb_flush. */
        if (tb) {
            tb_flush(tb->code.start);
        }
        if (program.mode == QEMU_SYSTEM || (program.library && options.dump_instr)) {
            find_requested_pc(request, request + 1);
            guest_bytes_find_ram(tid, &contents);
        }
        tb = add(request, request + 1);
    }
    retire_earlier(tb);
    return tb;
}

Tb *tb_index_translated(ThreadId tid)
{
    Request *request = &requests[tid];

    if (serial++ == 0 && program.mode == QEMU_USER) {
        guest_base = tcg_guest_base(tid, host_result(tid));
    }
    program.first_thread = VG_INVALID_THREADID;

    Tb *tb = layout_read(layout_code_of(host_result(tid)), &contents) ? take_translation(tid)
                                                                      : give_up(host_result(tid));

    request->pending = False;
    request->last_serial = serial;
    return tb;
}

Bool tb_index_follows_changes(Addr address)
{
    const Buffer *buffer = has_unknown_code ? NULL : buffer_at(address);

    return buffer && address >= buffer->prologue.end;
}

GuestFile *tb_index_latest_file(ULong *address)
{
    return program.mode == QEMU_USER ? guest_file_at(contents.pc + guest_base, address) : NULL;
}

Tb *tb_index_known(Addr address)
{
    if (!last_found || !range_holds(last_found->code, address)) {
        last_found = VG_(OSetGen_Lookup)(tbs, &address);
    }
    return last_found;
}

Tb *tb_index_find(Addr address)
{
    Tb *tb = tb_index_known(address);

    for (Addr code = VG_ROUNDDN(address, TCG_TB_ALIGNMENT);
         !tb && layout_known() && code > buffer_at(address)->prologue.end &&
         address - code < LONGEST_TB_BYTES;
         code -= TCG_TB_ALIGNMENT) {
        if (layout_read(code, &contents)) {
            if (address >= code + contents.host_bytes || first_overlapping()) {
                break;
            }
            tb = add(requests, requests + VG_N_THREADS);
            tb->mixed = True;
            found_unseen++;
        }
    }
    if (tb) {
        return tb;
    }
    note_warning("%s jit:(unattributed), without Gi. The totals are exact.",
                 layout_known() ? "some generated code matches no TB, and is shown as"
                                : "this QEMU's TBs have an unknown layout, so generated code is "
                                  "shown as");
    return give_up(address);
}

void tb_index_check(void)
{
    /* A thread can run a TB before its maker has returned, but each maker has only one. */
    if (made_too_early || found_unseen > serial + VG_N_THREADS) {
        note_warning("tcgprof took the wrong function for tb_gen_code, so the phase "
                     "translate is too small and dispatch too large. Build QEMU with -O2 alone.");
    }
    if (serial > 1 && !buffer_was_seen() && !program.library) {
        note_warning("QEMU made TBs but ran no generated code, as with TCI, so there are no guest "
                     "functions, and the phase dispatch holds jit and helper. Build it without "
                     "--enable-tcg-interpreter.");
    }
}

ULong tb_index_flushes(void)
{
    return flushes;
}

void tb_index_zero(void)
{
    flushes = 0;
    translated_code = (TranslatedCode){0};
}
