/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/buffer.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_threadstate.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/options.h"
#include "qemu/program.h"
#include "host/tcg.h"

static XArray *buffers;    /* Buffer, by address */
static const Buffer *only; /* if there is just one, which spares a search */
static XArray *mappings;   /* Range, by address */

const Buffer *buffer_at(Addr address)
{
    return only ? range_holds(only->bounds, address) ? only : NULL : ranges_find(buffers, address);
}

static void note_change(void)
{
    only = array_size(buffers) == 1 ? VG_(indexXA)(buffers, 0) : NULL;
}

Bool buffer_prologue_holds(Addr address)
{
    const Buffer *buffer = buffer_at(address);

    return buffer && range_holds(buffer->prologue, address);
}

Bool buffer_was_seen(void)
{
    return buffers != NULL;
}

/* `item` begins with a Range. */
static void insert(XArray **array, const void *item, SizeT size)
{
    *array = *array ? *array : array_new("tcgprof.buffers", size);
    VG_(insertIndexXA)(*array, ranges_search(*array, ((const Range *)item)->start) + 1, item);
}

/* Takes out the last that begins in a range. */
static Range take_out(XArray *array, Addr start, SizeT size)
{
    Word index = ranges_search(array, start + size - 1);
    Range found = index < 0 ? (Range){0, 0} : *(const Range *)VG_(indexXA)(array, index);

    if (index < 0 || found.start < start) {
        return (Range){0, 0};
    }
    VG_(removeIndexXA)(array, index);
    return found;
}

void buffer_note_mapping(Addr start, SizeT size)
{
    if (program.library) {
        insert(&mappings, &(Range){start, start + size}, sizeof(Range));
    }
}

Range buffer_unmapped(Addr start, SizeT size)
{
    while (take_out(mappings, start, size).end) {
    }

    Range gone = take_out(buffers, start, size);
    note_change();
    return gone;
}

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

static void claim(Addr address, SizeT prologue_bytes)
{
    const NSegment *region = VG_(am_find_nsegment)(address);
    const Range *mapping = ranges_find(mappings, address);
    Range prologue = {address, address + prologue_bytes};

    insert(&buffers,
           &(Buffer){{address, mapping ? mapping->end : find_end(region)},
                     prologue,
                     tcg_epilogue(prologue),
                     region->kind == SkFileC},
           sizeof(Buffer));
    note_change();
}

Bool buffer_claims(Addr address)
{
    Bool may_be_new = !buffer_at(address) && (program.mode == QEMU_NONE || !buffers);
    SizeT size = may_be_new ? tcg_prologue_bytes(address) : 0;

    if (size && program.mode != QEMU_NONE &&
        (!program.started || program.first_thread == VG_(get_running_tid)())) {
        note_warning("tcgprof took the wrong function for tb_gen_code, so "
                     "there are no guest functions and no phases. Build QEMU with -O2 alone.");
        program.mode = QEMU_NONE;
        program.started = False;
        program.was_given_up = True;
    } else if (size && program_has_tcg()) {
        claim(address, size);
    } else if (size && !program.was_given_up) {
        note_warning(
            "the program runs code that TCG generated, but it is neither QEMU 7.2 or later "
            "nor Unicorn 2 with its symbols. So that code is one row, jit:(buffer), without "
            "guest instructions, phases, helpers or causes.");
    }
    return buffer_at(address) != NULL;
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
