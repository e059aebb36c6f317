/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/address-space.h"

#include "pub_tool_aspacemgr.h"

#include "valgrind/wraps.h"

#define LOW_START 0x40000000UL

/* Both are below all that the kernel places at random. */
#define GUEST_END (core_address_limit() / 16 * 12)
#define EMULATOR_END (core_address_limit() / 16 * 13)

/* The core allocates nothing from here on, and calls it a reservation. */
#define CORE_END 0x2000000000UL

/* The start of the core's ExeInfo. A PIE is loaded two thirds of the way between the two. */
typedef struct {
    const HChar **argv;
    Addr exe_base;
    Addr exe_end;
} ExeInfo;

typedef struct {
    enum {
        REQUEST_FIXED,
        REQUEST_HINT,
        REQUEST_ANY
    } kind;
    Addr start;
    Addr size;
} MapRequest;

WRAP(Int, do_exec, const HChar *path, ExeInfo *info);
WRAP(Addr, am_get_advisory, const MapRequest *request, Bool for_client, Bool *ok);
WRAP(Addr, am_get_advisory_client_simple, Addr start, SizeT size, Bool *ok);
WRAP(Bool, am_covered_by_single_free_segment, Addr start, SizeT size);
WRAP(const NSegment *, am_extend_map_client, Addr start, SizeT growth);

static enum {
    UNSHARED,
    BEFORE_GUEST,
    WITH_GUEST
} stage;
static Range emulator;
static Bool maps_for_guest;

Bool address_space_is_guests(Addr address)
{
    return address < LOW_START || (address >= CORE_END && address < GUEST_END);
}

void address_space_expect(Bool is_guests)
{
    maps_for_guest = is_guests;
}

Int wrap_do_exec(const HChar *path, ExeInfo *info)
{
    if (!address_space_is_shared(path)) {
        return real_do_exec(path, info);
    }
    stage = BEFORE_GUEST;
    info->exe_base = info->exe_end = LOW_START;

    Int error = real_do_exec(path, info);

    emulator = (Range){info->exe_base, info->exe_end};
    return error;
}

static Bool is_vacant(const NSegment *segment)
{
    return segment->kind == SkFree || (segment->kind == SkResvn && segment->start >= CORE_END);
}

/* The segments are one sorted array without gaps. The core finds all but the free ones. */
static const NSegment *segment_at(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);

    if (!segment) {
        for (segment = VG_(am_find_nsegment)(0); segment->end < address; segment++) {
        }
    }
    return segment;
}

static Addr find_low(SizeT size)
{
    for (const NSegment *segment = segment_at(LOW_START); segment->end < CORE_END; segment++) {
        Addr start = MAX(segment->start, LOW_START);

        if (is_vacant(segment) && segment->end + 1 - start >= size) {
            return start;
        }
    }
    return 0;
}

static Addr find_high(SizeT size)
{
    Addr limit = maps_for_guest ? GUEST_END : EMULATOR_END;

    for (const NSegment *segment = segment_at(limit - 1); segment->end >= CORE_END; segment--) {
        Addr end = MIN(segment->end, limit - 1) + 1;

        if (is_vacant(segment) && end - MAX(segment->start, CORE_END) >= size) {
            return end - size;
        }
    }
    return 0;
}

static Bool overlaps_emulator(Addr start, SizeT size)
{
    return start < emulator.end && start + size > emulator.start;
}

static Addr advise(const MapRequest *request, Bool *ok)
{
    if (request->kind != REQUEST_ANY) {
        /* Until it loads the guest, QEMU names an address only within a mapping that it has. */
        if (!VG_(am_is_valid_for_client)(request->start, 1, VKI_PROT_NONE)) {
            stage = WITH_GUEST;
        }

        Addr advised = real_am_get_advisory(request, True, ok);

        if (request->kind == REQUEST_FIXED || (*ok && advised == request->start)) {
            *ok = *ok && !overlaps_emulator(advised, request->size);
            return advised;
        }
    }

    SizeT size = VG_PGROUNDUP(request->size);
    Addr start = !size ? 0 : stage == WITH_GUEST ? find_high(size) : find_low(size);

    *ok = start != 0;
    return start;
}

Addr wrap_am_get_advisory(const MapRequest *request, Bool for_client, Bool *ok)
{
    return for_client && stage != UNSHARED ? advise(request, ok)
                                           : real_am_get_advisory(request, for_client, ok);
}

/* For mremap and shmat. */
Addr wrap_am_get_advisory_client_simple(Addr start, SizeT size, Bool *ok)
{
    return start || stage == UNSHARED ? real_am_get_advisory_client_simple(start, size, ok)
                                      : advise(&(MapRequest){REQUEST_ANY, 0, size}, ok);
}

/* Whether mremap may grow a mapping in place. */
Bool wrap_am_covered_by_single_free_segment(Addr start, SizeT size)
{
    const NSegment *segment = segment_at(start);

    return is_vacant(segment) && size > 0 && size - 1 <= segment->end - start;
}

static void relabel_beyond_core(Addr address, SegKind from, SegKind to)
{
    NSegment *segment = (NSegment *)segment_at(address);

    if (address >= CORE_END && segment->kind == from) {
        segment->kind = to;
    }
}

/* The core grows a mapping only into what it calls free. */
const NSegment *wrap_am_extend_map_client(Addr start, SizeT growth)
{
    Addr end = segment_at(start)->end + 1;

    relabel_beyond_core(end, SkResvn, SkFree);

    const NSegment *grown = real_am_extend_map_client(start, growth);

    relabel_beyond_core(grown ? end + growth : end, SkFree, SkResvn);
    return grown;
}

Bool address_space_is_taken(Addr start, SizeT size)
{
    Bool ok;

    if (size == 0 || start + size < start || !VG_IS_PAGE_ALIGNED(start)) {
        return False;
    }
    real_am_get_advisory(&(MapRequest){REQUEST_FIXED, start, size}, True, &ok);
    return !ok || overlaps_emulator(start, size);
}
