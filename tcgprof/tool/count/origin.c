/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/origin.h"

#include "pub_tool_aspacemgr.h"

#include "base/names.h"
#include "qemu/buffer.h"
#include "qemu/program.h"
#include "qemu/tb-index.h"
#include "symbols/perf-map.h"
#include "valgrind/core.h"

#define TARGETS 1024

static Target targets[TARGETS];

/* Covers all generated code that has been reached, other than QEMU's. */
static Range generated = {~0ULL, 0};

/* Beside Unicorn, [jit] is the guest's alone, so a trampoline of libffi's is one of the host's
 * functions. */
static Function *unnamed_generated_code(void)
{
    return program.library ? function_intern(FUNCTION_GENERATED, name_unknown(), name_unknown(),
                                             name_intern("(other generated code)"))
                           : function_in_jit(FUNCTION_GENERATED, name_unknown(), "jit:(buffer)");
}

static Bool find_span(Addr address, Span *span)
{
    if (!buffer_at(address) && objects_span(address, span)) {
        return True;
    }

    const NSegment *segment = VG_(am_find_nsegment)(address);

    if (!segment || !segment->hasX) {
        return False;
    }
    if (buffer_claims(address)) {
        *span =
            (Span){.bounds = buffer_at(address)->bounds, .function = buffer_prologue_function()};
        return True;
    }
    *span = (Span){
        .bounds = {segment->start, segment->end + 1},
        .function = unnamed_generated_code(),
    };
    /* Under QEMU a perf map is the guest's. */
    Function *named = program.mode == QEMU_NONE && !program.library
                          ? perf_map_function(FUNCTION_GENERATED, address, &span->bounds)
                          : NULL;

    span->function = named ? named : span->function;
    span->starts = named != NULL;
    /* A JIT may write its code through another mapping of the same file. */
    if (segment->kind == SkFileC) {
        core_check_all_code();
    }
    generated.start = MIN(generated.start, span->bounds.start);
    generated.end = MAX(generated.end, span->bounds.end);
    return True;
}

Function *origin_helper_at(Addr address)
{
    return address && !buffer_at(address) ? origin_target(address).function : NULL;
}

Bool origin_is_code(Addr address)
{
    return buffer_at(address) || origin_target(address).function;
}

Origin origin_of(Addr address)
{
    Origin origin = {.address = address};
    Bool found = find_span(address, &origin.span);

    tl_assert2(found, "Valgrind runs code at %#lx, where none is mapped", address);
    if (origin.span.function->kind == FUNCTION_TCG && !buffer_prologue_holds(address)) {
        origin.tb = tb_index_find(address);
        origin.span.function = origin.tb ? tb_row_at(origin.tb, address)->place->key.function
                                         : buffer_unattributed_function();
    }
    return origin;
}

Target origin_target(Addr address)
{
    Target *target = &targets[(address ^ address >> 10) % TARGETS];
    Span span;

    if (target->address != address || !target->function) {
        *target = find_span(address, &span) ? (Target){address, span.function,
                                                       span.starts && span.bounds.start == address}
                                            : (Target){address, NULL, False};
    }
    return *target;
}

void origin_remapped(Addr start, SizeT size)
{
    const NSegment *now = VG_(am_find_nsegment)(start);
    Bool was_generated = start < generated.end && start + size > generated.start;

    for (Range gone; (gone = buffer_unmapped(start, size)).end;) {
        tb_index_forget(gone);
        VG_(memset)(targets, 0, sizeof targets);
    }
    if (objects_unmapped(start, size) || (was_generated && now && now->kind == SkFileC)) {
        core_discard_code(VKI_PAGE_SIZE, ~0UL - VKI_PAGE_SIZE);
        generated = (Range){~0ULL, 0};
    } else if (!was_generated) {
        return;
    }
    VG_(memset)(targets, 0, sizeof targets);
}

void origin_renamed(Range range)
{
    range_narrow(&range, generated);
    if (program.mode == QEMU_NONE && range.start < range.end) {
        core_discard_code(range.start, range.end - range.start);
        VG_(memset)(targets, 0, sizeof targets);
    }
}
