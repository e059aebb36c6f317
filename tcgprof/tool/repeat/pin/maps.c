/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/maps.h"

#include "pub_tool_aspacemgr.h"

#include "base/options.h"
#include "repeat/audit/noise.h"
#include "repeat/pin/aliases.h"
#include "repeat/pin/stack.h"
#include "symbols/image.h"
#include "valgrind/core.h"

#define NAME_COLUMN 73

/* These sizes depend on the tool's build or on the run, so fixed ones are shown. */
#define TOOL_BYTES 0x14000000ULL
#define VALGRIND_HEAP_BYTES (4ULL << 30)
#define STACK_GRAIN_BYTES (1ULL << 20)

/* Where the kernel puts Valgrind's first stack. QEMU sees a gap only if a line comes after it. */
#define TOP_AREA_START (core_address_limit() / 128 * 127)
#define TOP_AREA_END (core_address_limit() - VKI_PAGE_SIZE)

/* The bounds of the tool, from the linker. */
extern const HChar tool_start[] __asm__("__executable_start");
extern const HChar tool_end[] __asm__("_end");

typedef struct {
    Range range;
    const HChar *access;
    ULong offset;
    const HChar *device;
    const HChar *inode;
    const HChar *name;
} Line;

static const Line valgrind_line = {{0}, "rw-p", 0, "00:00", "0", "[valgrind]"};

static const HChar *take_field(HChar **text)
{
    HChar *field = *text + VG_(strspn)(*text, " ");
    HChar *end = field + VG_(strcspn)(field, " ");

    *text = end + (*end != '\0');
    *end = '\0';
    return field;
}

static Line parse(HChar *text)
{
    Line line;

    line.range.start = VG_(strtoull16)(text, &text);
    line.range.end = VG_(strtoull16)(text + 1, &text);
    line.access = take_field(&text);
    line.offset = VG_(strtoull16)(take_field(&text), NULL);
    line.device = take_field(&text);
    line.inode = take_field(&text);
    line.name = aliases_show(text + VG_(strspn)(text, " "));

    /* QEMU looks only for gaps when it starts, but the time it takes depends on the whole text. */
    if (qemu_is_starting()) {
        line.name = "";
    }
    if (qemu_is_starting() || options.deterministic == DETERMINISTIC_FULL) {
        line.device = "00:00";
        line.inode = *line.name == '/' ? "1" : "0";
    }
    return line;
}

static void add_valgrind_area(XArray *lines, ULong start, ULong end)
{
    Line line = valgrind_line;

    line.range = (Range){start, end};
    VG_(addToXA)(lines, &line);
}

/* The kernel can join the program's mappings to Valgrind's. This keeps the parts that are its own.
 */
static void add_own_parts(XArray *lines, const Line *line, Addr *valgrind_heap)
{
    Word first = array_size(lines);

    for (Addr at = line->range.start, end; at < line->range.end; at = end) {
        const NSegment *segment = VG_(am_find_nsegment)(at);

        if (!segment) {
            return;
        }
        end = MIN(segment->end + 1, line->range.end);
        if (at >= (Addr)tool_start && at < (Addr)tool_end) {
            continue;
        }
        if (!(segment->kind & (SkAnonC | SkFileC | SkShmC))) {
            *valgrind_heap = MIN(*valgrind_heap, at);
            continue;
        }

        Line *last = array_size(lines) > first ? VG_(indexXA)(lines, array_size(lines) - 1) : NULL;
        Line part = *line;

        if (last && last->range.end == at) {
            last->range.end = end;
            continue;
        }
        part.range = (Range){at, end};
        if (end == stack_top()) {
            part.range.start = end - VG_ROUNDUP(end - at, STACK_GRAIN_BYTES);
            part.name = "[stack]";
        }
        VG_(addToXA)(lines, &part);
    }
}

static void print(XArray *out, const Line *line, ULong end)
{
    Word start = array_size(out);

    VG_(xaprintf)
    (out, "%08llx-%08llx %s %08llx %s %s ", line->range.start, end, line->access, line->offset,
     line->device, line->inode);
    while (*line->name && array_size(out) - start < NAME_COLUMN) {
        VG_(addBytesToXA)(out, " ", 1);
    }
    VG_(xaprintf)(out, "%s\n", line->name);
}

void maps_rewrite(XArray *out, HChar *real)
{
    XArray *lines = array_new("tcgprof.maps", sizeof(Line));
    Addr valgrind_heap = ~0UL;
    HChar *rest;

    for (HChar *text = VG_(strtok_r)(real, "\n", &rest); text;
         text = VG_(strtok_r)(NULL, "\n", &rest)) {
        Line line = parse(text);

        add_own_parts(lines, &line, &valgrind_heap);
    }
    tl_assert((Addr)tool_end <= (Addr)tool_start + TOOL_BYTES);
    add_valgrind_area(lines, (Addr)tool_start, (Addr)tool_start + TOOL_BYTES);
    add_valgrind_area(lines, valgrind_heap, valgrind_heap + VALGRIND_HEAP_BYTES);
    add_valgrind_area(lines, TOP_AREA_START, TOP_AREA_END);
    array_sort(lines, range_order);
    for (Word i = 0; i < array_size(lines); i++) {
        const Line *line = VG_(indexXA)(lines, i);
        ULong limit = i + 1 < array_size(lines) ? line[1].range.start : ~0ULL;

        print(out, line, MIN(line->range.end, limit));
    }
    array_free(lines);
}
