/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/buffer.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_threadstate.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/options.h"
#include "qemu/program.h"
#include "qemu/tcg.h"

Buffer buffer;

/* In system mode the buffer can be several regions, each with a guard page after it. */
static Addr find_end(const NSegment *region)
{
    for (;;) {
        const NSegment *guard = VG_(am_find_nsegment)(region->end + 1);
        const NSegment *next = guard ? VG_(am_find_nsegment)(guard->end + 1) : NULL;

        if (!next || guard->hasR || guard->end + 1 - guard->start != VKI_PAGE_SIZE || !next->hasX ||
            next->kind != region->kind || next->ino != region->ino) {
            return region->end + 1;
        }
        region = next;
    }
}

Bool buffer_claims(Addr address)
{
    SizeT size = program.mode != QEMU_NONE && !buffer.bounds.end ? tcg_prologue_bytes(address) : 0;

    if (size && (!program.started || program.first_thread == VG_(get_running_tid)())) {
        note_warning("generated code ran before what was taken for tb_gen_code had made any, so "
                     "there are no guest functions and no phases. Build QEMU with -O2 alone.");
        program.mode = QEMU_NONE;
    } else if (size) {
        const NSegment *region = VG_(am_find_nsegment)(address);

        buffer = (Buffer){
            .bounds = {address, find_end(region)},
            .prologue = {address, address + size},
            .is_file = region->kind == SkFileC,
        };
    }
    return range_holds(buffer.bounds, address);
}

Function *buffer_whole_function(void)
{
    return options.jit_detail == DETAIL_BUFFER
               ? function_in_jit(FUNCTION_TCG, name_unknown(), "jit:(buffer)")
               : NULL;
}

static Function *special_function(const HChar *name)
{
    Function *whole = buffer_whole_function();

    return whole ? whole : function_in_jit(FUNCTION_TCG, name_unknown(), name);
}

Function *buffer_prologue_function(void)
{
    return special_function("jit:(prologue)");
}

Function *buffer_unattributed_function(void)
{
    return special_function("jit:(unattributed)");
}
