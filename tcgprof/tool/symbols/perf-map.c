/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/perf-map.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_oset.h"
#include "pub_tool_seqmatch.h"

#include "base/names.h"
#include "base/notes.h"

enum {
    LONGEST_LINE_BYTES = 512,
    MOST_NAMES = 1 << 19,
};

/* They do not overlap. One without a name stands for the gap that it covers. */
typedef struct {
    Range bounds;
    const HChar *name;
} Stretch;

/* They cover every address but the last, once there is a map. */
static OSet *stretches;
static ULong names_taken;

/* The map that was opened last, and the line that is being written to it. */
static struct vg_stat map;
static HChar line[LONGEST_LINE_BYTES];
static SizeT line_bytes;

static Word stretch_order(const void *address, const void *stretch)
{
    const Range *bounds = &((const Stretch *)stretch)->bounds;

    return *(const ULong *)address < bounds->start ? -1 : *(const ULong *)address >= bounds->end;
}

static void insert(Range bounds, const HChar *name)
{
    if (bounds.start < bounds.end) {
        Stretch *stretch = VG_(OSetGen_AllocNode)(stretches, sizeof *stretch);

        *stretch = (Stretch){bounds, name};
        VG_(OSetGen_Insert)(stretches, stretch);
    }
}

/* What is left of an older function keeps its name. */
static void name_range(Range bounds, const HChar *name)
{
    for (ULong at = bounds.start; at < bounds.end;) {
        Stretch *old = VG_(OSetGen_Remove)(stretches, &at);

        insert((Range){old->bounds.start, bounds.start}, old->name);
        insert((Range){bounds.end, old->bounds.end}, old->name);
        at = old->bounds.end;
        VG_(OSetGen_FreeNode)(stretches, old);
    }
    insert(bounds, name);
}

/* A hexadecimal number, and the blanks that must follow it. */
static Bool take_number(HChar **text, ULong *number)
{
    HChar *end;

    *number = VG_(strtoull16)(*text, &end);

    SizeT blanks = VG_(strspn)(end, " \t");
    Bool is_number = end > *text && (SizeT)(end - *text) <= sizeof "0x" - 1 + 16 && blanks > 0;

    *text = end + blanks;
    return is_number;
}

/* "START SIZE NAME". */
static void take_line(void (*renamed)(Range range))
{
    HChar *text = line;
    ULong start;
    ULong size;

    line[line_bytes - (line_bytes > 0 && line[line_bytes - 1] == '\r')] = '\0';
    line_bytes = 0;
    if (!*text) {
        return;
    }
    if (!take_number(&text, &start) || !take_number(&text, &size) || !*text || size > ~start) {
        note_warning("some lines of the program's perf map are not START SIZE NAME, and name "
                     "nothing.");
    } else if (size > 0) {
        Range bounds = {start, start + size};

        /* Past the bound, reused addresses must still lose their old names. */
        if (++names_taken > MOST_NAMES) {
            note_warning("the program's perf map has more than %d lines, and the code of the "
                         "later ones has no name.",
                         MOST_NAMES);
        }
        name_range(bounds, names_taken > MOST_NAMES ? NULL : name_printf("jit:%s", text));
        renamed(bounds);
    }
}

static void take_text(Addr text, SizeT size, void (*renamed)(Range range))
{
    size = core_readable(text, size) ? size : 0;
    for (const HChar *at = (const HChar *)text; at < (const HChar *)text + size; at++) {
        if (*at == '\n') {
            take_line(renamed);
        } else if (line_bytes + 1 < sizeof line) {
            line[line_bytes++] = *at;
        }
    }
}

static void opened(const HChar *path, Int fd)
{
    struct vg_stat status;

    if (!path || !VG_(string_match)("perf-*.map", path_base(path)) ||
        VG_(fstat)(fd, &status) != 0) {
        return;
    }
    line_bytes = status.dev == map.dev && status.ino == map.ino ? line_bytes : 0;
    map = status;
    if (!stretches) {
        stretches = VG_(OSetGen_Create)(offsetof(Stretch, bounds.start), stretch_order, VG_(malloc),
                                        "tcgprof.perf-map", VG_(free));
        insert((Range){0, ~0ULL}, NULL);
    }
}

static Bool is_map(Int fd)
{
    struct vg_stat status;

    return stretches && VG_(fstat)(fd, &status) == 0 && status.dev == map.dev &&
           status.ino == map.ino;
}

static void take_vectors(const Syscall *call, void (*renamed)(Range range))
{
    const struct vki_iovec *vector = (const struct vki_iovec *)call->args[1];

    for (SizeT left = call->result; left > 0 && core_readable((Addr)vector, sizeof *vector);
         vector++) {
        SizeT size = MIN(left, vector->iov_len);

        take_text((Addr)vector->iov_base, size, renamed);
        left -= size;
    }
}

void perf_map_after_syscall(const Syscall *call, void (*renamed)(Range range))
{
    UWord number = call->result >= 0 ? call->number : ~0UL;

    if (number == __NR_open || number == __NR_creat) {
        opened(core_string(call->args[0]), (Int)call->result);
    } else if (number == __NR_openat || number == __NR_openat2) {
        opened(core_string(call->args[1]), (Int)call->result);
    } else if ((number == __NR_write || number == __NR_pwrite64) && is_map((Int)call->args[0])) {
        take_text(call->args[1], call->result, renamed);
    } else if ((number == __NR_writev || number == __NR_pwritev) && is_map((Int)call->args[0])) {
        take_vectors(call, renamed);
    }
}

Function *perf_map_function(FunctionKind kind, ULong address, Range *bounds)
{
    const Stretch *stretch = stretches ? VG_(OSetGen_Lookup)(stretches, &address) : NULL;

    if (stretch) {
        range_narrow(bounds, stretch->bounds);
    }
    /* With a file of its own, no name can pass for one of ours, such as jit:(prologue). */
    return stretch && stretch->name
               ? function_in_jit(kind, name_intern("[perf map]"), stretch->name)
               : NULL;
}
