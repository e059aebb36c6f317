/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/traces.h"

#include "base/options.h"
#include "count/count.h"
#include "count/reclaim.h"
#include "count/running.h"
#include "count/thread.h"
#include "valgrind/engine.h"

enum {
    CODE_BYTES = 40 << 20,
    STUB_BYTES = 16 << 20,
    RECORD_BYTES = 72 << 20,
    /* More than the longest chain of traces takes of each. */
    MARGIN_BYTES = 1 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
    ADDRESS_BUCKETS = 1 << 19,
    PAGE_BUCKETS = 1 << 15,
};

JumpEntry traces_switches[JUMP_ENTRIES];
JumpEntry traces_tbs[JUMP_ENTRIES];

static struct {
    UChar code[CODE_BYTES];
    UChar stubs[STUB_BYTES];
} cache __attribute__((aligned(HUGE_PAGE_BYTES)));

ULong traces_records[RECORD_BYTES / sizeof(ULong)] __attribute__((aligned(HUGE_PAGE_BYTES)));
static ULong *next_record = traces_records;
static UChar *next_stub = cache.stubs;

static Trace *by_address[ADDRESS_BUCKETS];
static Trace *by_page[PAGE_BUCKETS];
static XArray *by_code;

Bool traces_start(void)
{
    emit_next = cache.code;
    core_prefer_huge_pages(&cache, sizeof cache);
    core_prefer_huge_pages(traces_records, sizeof traces_records);
    return core_make_executable(&cache, sizeof cache);
}

Bool traces_full(void)
{
    SizeT code_bytes = emit_next - cache.code;

    return code_bytes > CODE_BYTES - MARGIN_BYTES || code_bytes > (SizeT)options.code_cache_bytes ||
           next_stub - cache.stubs > STUB_BYTES - MARGIN_BYTES ||
           (next_record - traces_records) * sizeof(ULong) > RECORD_BYTES - MARGIN_BYTES;
}

void *traces_take(SizeT size)
{
    ULong *record = next_record;

    next_record += (size + sizeof(ULong) - 1) / sizeof(ULong);
    tl_assert(next_record <= traces_records + COUNT_OF(traces_records));
    return record;
}

Mem traces_constant(ULong value)
{
    ULong *constant = traces_take(sizeof value);

    *constant = value;
    return mem_fixed(constant);
}

void traces_emit_stop(StopKind kind, const void *record, const void *way_out)
{
    emit_store_constant_32(mem_fixed(&cpu.stop), traces_number(record) << STOP_KIND_BITS | kind);
    emit_jump(way_out);
}

UChar *traces_stub(StopKind kind, const void *record, const void *way_out)
{
    UChar *back = emit_next;
    UChar *stub = emit_next = next_stub;

    traces_emit_stop(kind, record, way_out);
    next_stub = emit_next;
    emit_next = back;
    return stub;
}

/* Neighbours are looked up together, so they share the processor's cache lines. */
static Trace **bucket_of(Addr address)
{
    return &by_address[address / 32 % ADDRESS_BUCKETS];
}

/*
 * The link to the latest trace for this address, even a discarded one, or to the end of its list.
 */
static Trace **link_to(Addr address)
{
    Trace **link = bucket_of(address);

    while (*link && (*link)->address != address) {
        link = &(*link)->next;
    }
    return link;
}

void traces_add(Trace *trace)
{
    Trace **link = link_to(trace->address);
    Trace **page = &by_page[trace->address / VKI_PAGE_SIZE % PAGE_BUCKETS];

    if (*link) {
        trace->next = (*link)->next;
        trace->forwarder = (*link)->forwarder;
    }
    *link = trace;
    trace->next_in_page = *page;
    *page = trace;
    list_add(&by_code, trace);
}

Trace *traces_find(Addr address)
{
    Trace *trace = *link_to(address);

    return trace && trace->block ? trace : NULL;
}

Trace *traces_at_code(const UChar *code)
{
    Word low = 0;
    Word high = array_size(by_code);

    if (code < cache.code || code >= emit_next) {
        return NULL;
    }
    while (high - low > 1) {
        Word middle = (low + high) / 2;

        if (((const Trace *)list_at(by_code, middle))->doors[DOOR_PLAIN] <= code) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return list_at(by_code, low);
}

/*
 * Other code still jumps to it, so its start becomes a jump to whatever replaces it. One forwarder
 * serves all the traces that an address ever has, or rewriting code would make a long chain.
 */
static void discard(Trace *trace)
{
    UChar *back = emit_next;

    if (!trace->forwarder) {
        Link *link = traces_take(sizeof *link);

        trace->forwarder = next_stub;
        *link = (Link){trace->address, next_stub + 1, NULL, DOOR_PLAIN};
        next_stub += EMIT_JUMP_BYTES;
        traces_stub(STOP_LINK, link, cpu_stops[0]);
    }
    emit_next = trace->forwarder;
    emit_jump(trace->forwarder + EMIT_JUMP_BYTES);
    emit_next = trace->doors[DOOR_PLAIN];
    emit_jump(trace->forwarder);
    emit_next = back;
    if (traces_tb_entry(trace->address)->key == trace->address) {
        traces_tb_entry(trace->address)->key = 0;
    }
}

static void forget(Trace *trace)
{
    count_superblock_discarded(trace->block);
    trace->block = NULL;
}

/* No trace is longer than a page. */
void traces_discard(Addr start, SizeT size)
{
    Addr first_page = start / VKI_PAGE_SIZE - 1;
    SizeT pages = MIN(size / VKI_PAGE_SIZE + 3, PAGE_BUCKETS);

    for (Addr page = first_page; page - first_page < pages; page++) {
        for (Trace **link = &by_page[page % PAGE_BUCKETS], *trace; (trace = *link);) {
            if (trace->address - start >= size && start - trace->address >= trace->bytes) {
                link = &trace->next_in_page;
                continue;
            }
            *link = trace->next_in_page;
            forget(trace);
            /* A full cache is flushed before any more of it runs. */
            if (!traces_full()) {
                discard(trace);
            }
        }
    }
}

void traces_flush(void)
{
    /* Forgetting a trace visits every context of its function that has slots. */
    thread_load();
    reclaim_slots();
    thread_store();
    for (Word i = 0; i < array_size(by_code); i++) {
        Trace *trace = list_at(by_code, i);

        if (trace->block) {
            forget(trace);
        }
        *bucket_of(trace->address) = NULL;
        by_page[trace->address / VKI_PAGE_SIZE % PAGE_BUCKETS] = NULL;
        *traces_tb_entry(trace->address) = traces_switches[trace->address % JUMP_ENTRIES] =
            (JumpEntry){0};
    }
    array_free(by_code);
    by_code = NULL;
    emit_next = cache.code;
    next_stub = cache.stubs;
    next_record = traces_records;
    stacks_forget_resumes();
}
