/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/objects.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_oset.h"

#include "base/names.h"
#include "base/options.h"
#include "host/host.h"
#include "symbols/dwarf-lines.h"
#include "symbols/memo.h"
#include "symbols/symbols.h"
#include "valgrind/core.h"
#include "valgrind/debug-info.h"

typedef struct Object {
    ULong device;
    ULong inode;
    ULong stamp;
    ULong identity; /* of the file and its debug info, the same in every process */
    const HChar *path;
    Bool is_elf;
    Bool was_unmapped; /* so it may have been rewritten in place */
    Image image;
    DwarfFile *dwarf;
    Symbols symbols; /* those that Valgrind lacks; read on first need */
} Object;

typedef struct {
    VgHashNode node; /* keyed by link-time address */
    const HChar *name;
} GivenName;

void (*objects_reading)(const HChar *path, Elf *elf);

static XArray *objects;
static OSet *spans; /* for the code that is mapped now; they do not overlap */
static Span *latest_span;
static VgHashTable *given_names;

static ULong stamp_of(const HChar *path)
{
    struct vg_stat status;

    return sr_isError(VG_(stat)(path, &status))
               ? 0
               : hash_word(hash_word(status.size, status.mtime), status.mtime_nsec);
}

static Object *object_of(const NSegment *segment)
{
    const HChar *path = VG_(am_get_filename)(segment);
    Elf elf;

    for (Word i = 0; i < array_size(objects); i++) {
        Object *object = list_at(objects, i);

        if (object->device == segment->dev && object->inode == segment->ino &&
            (!path || VG_STREQ(path, object->path)) &&
            (!object->was_unmapped || object->stamp == stamp_of(object->path))) {
            object->was_unmapped = False;
            return object;
        }
    }

    Object *object = VG_(calloc)("tcgprof.object", 1, sizeof *object);

    object->device = segment->dev;
    object->inode = segment->ino;
    object->path = path ? name_intern(path) : name_unknown();
    object->stamp = stamp_of(object->path);
    object->is_elf = elf_map(&elf, object->path);
    if (object->is_elf) {
        image_read(&object->image, object->path, &elf);
        if (objects_reading) {
            objects_reading(object->path, &elf);
        }
        elf_unmap(&elf);
        const HChar *debug_path = core_debug_file(object->path);

        object->dwarf = dwarf_open(debug_path);
        object->identity =
            hash_word(hash_word(hash_word(object->stamp, object->device), object->inode),
                      stamp_of(debug_path));
    }
    list_add(&objects, object);
    return object;
}

/* VG_(find_DebugInfo) knows only .text, so this looks by name for code in other sections. */
static const DebugInfo *debug_info_of(const Object *object, Addr address)
{
    const DebugInfo *info = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address);

    if (info) {
        return info;
    }
    while ((info = VG_(next_DebugInfo)(info))) {
        if (VG_(strcmp)(VG_(DebugInfo_get_filename)(info), object->path) == 0) {
            break;
        }
    }
    return info;
}

/* Valgrind skips symbols without a size, and all of a file that has no writable segment. */
static const Symbols *symbols_of(Object *object, Bool valgrind_has_symbols)
{
    Elf elf;

    if (!object->symbols.sized && elf_map(&elf, object->path)) {
        object->symbols.labels_only = valgrind_has_symbols;
        symbols_add(&object->symbols, &elf, &elf);
        symbols_sort(&object->symbols);
        elf_unmap(&elf);
    }
    return &object->symbols;
}

static const HChar *name_by_address(const HChar *path, ULong address)
{
    return name_printf("%s+0x%llx", path_base(path), address);
}

static const HChar *stand_in_name(const Object *object, ULong address)
{
    const GivenName *given = given_names && object->path == core_program_path()
                                 ? VG_(HT_lookup)(given_names, address)
                                 : NULL;

    return given ? given->name : name_by_address(object->path, address);
}

/* Narrows `bounds` to the function at a link-time address, and returns its name. */
static const HChar *find_function(Object *object, ULong address, Span *span, Range *bounds)
{
    const DebugInfo *info = debug_info_of(object, address + span->bias);
    Range found;
    const HChar *name;
    Bool has_symbol = core_symbol_bounds(info, address + span->bias, &found);
    Bool is_gap;

    range_narrow(bounds,
                 (Range){MAX(found.start, span->bias) - span->bias, found.end - span->bias});
    if (has_symbol && VG_(get_fnname)(VG_(current_DiEpoch)(), found.start, &name)) {
        span->starts = bounds->start + span->bias == found.start;
        return name_intern(name);
    }

    Bool has_others = found.start != 0 || found.end != ~0ULL;
    const Symbol *symbol =
        symbols_find(symbols_of(object, has_others), &object->image, address, bounds, &is_gap);

    span->starts = !is_gap;
    return symbol ? name_intern(core_demangle(symbol->name)) : stand_in_name(object, bounds->start);
}

/* A SourcePlace in the memo. */
typedef struct {
    UInt line;
    UInt inlined;
    UInt file; /* 0 until it is known */
} KnownSource;

#define ADDRESSES_IN_ANSWER 64

/* `known` can be NULL. */
static SourcePlace source_at(const Object *object, ULong address, KnownSource *known,
                             SourcePlace (*read)(DwarfFile *file, ULong address, Bool with_inlined))
{
    if (known && __atomic_load_n(&known->file, __ATOMIC_ACQUIRE)) {
        return (SourcePlace){memo_name(known->file), memo_name(known->inlined), known->line};
    }
    SourcePlace source = read(object->dwarf, address, options.inline_names);
    UInt inlined = known ? memo_number_of(source.inlined) : 0;

    if (known && !inlined == !source.inlined) {
        known->line = source.line;
        known->inlined = inlined;
        __atomic_store_n(&known->file, memo_number_of(source.file), __ATOMIC_RELEASE);
    }
    return source;
}

static SourcePlace function_source(const Object *object, ULong address)
{
    return source_at(object, address,
                     object->dwarf
                         ? memo_find(hash_word(object->identity, ~address), sizeof(KnownSource))
                         : NULL,
                     dwarf_function_source_at);
}

static SourcePlace instruction_source(const Object *object, ULong address)
{
    if (!object || !object->dwarf) {
        return (SourcePlace){name_unknown(), NULL, 0};
    }
    KnownSource *known = memo_find(hash_word(object->identity, address / ADDRESSES_IN_ANSWER),
                                   ADDRESSES_IN_ANSWER * sizeof *known);

    return source_at(object, address, known ? known + address % ADDRESSES_IN_ANSWER : NULL,
                     dwarf_source_at);
}

static void fill_span(Object *object, ULong address, Span *span)
{
    Range bounds = {MAX(span->bounds.start, span->bias) - span->bias,
                    span->bounds.end - span->bias};
    ULong plt_entry = VG_ROUNDDN(address, HOST_PLT_ENTRY_BYTES);
    FunctionKind kind = FUNCTION_PLT;
    const HChar *name;
    Range plt;

    if (image_in_plt(&object->image, address, &plt)) {
        range_narrow(&bounds, plt);
        range_narrow(&bounds, (Range){plt_entry, plt_entry + HOST_PLT_ENTRY_BYTES});
        name = name_printf("(PLT)+0x%llx", plt_entry);
    } else {
        name = find_function(object, address, span, &bounds);
        kind = starts_with(name, "_dl_runtime_resolve") ? FUNCTION_RESOLVER : FUNCTION_HOST;
    }
    span->bounds = (Range){bounds.start + span->bias, bounds.end + span->bias};

    SourcePlace source = function_source(object, bounds.start);

    span->function = function_intern(kind, object->path, source.file, name);
    span->function->line = source.line;
    span->function->address = bounds.start;
}

static Word span_order(const void *address, const void *span)
{
    const Range *bounds = &((const Span *)span)->bounds;

    return *(const Addr *)address < bounds->start ? -1 : *(const Addr *)address >= bounds->end;
}

/* Keeps spans apart, whatever the tables say, and even if a mapping has grown. */
static void clip_to_neighbours(Span *span, Addr address)
{
    const Span *other;

    VG_(OSetGen_ResetIterAt)(spans, &span->bounds.start);
    while ((other = VG_(OSetGen_Next)(spans)) && other->bounds.start < span->bounds.end) {
        if (other->bounds.start > address) {
            span->bounds.end = other->bounds.start;
        } else {
            span->bounds.start = other->bounds.end;
            span->starts = False;
        }
    }
}

static Bool make_span(Addr address, Span *span)
{
    const NSegment *found = VG_(am_find_nsegment)(address);

    if (!found || found->kind != SkFileC || !found->hasX) {
        return False;
    }

    /* Reading a file moves Valgrind's list of segments. */
    NSegment segment = *found;
    Object *object = object_of(found);
    ULong link_address;

    if (!object->is_elf ||
        !image_address(&object->image, segment.offset + (address - segment.start), &link_address)) {
        return False;
    }
    *span = (Span){.bounds = {segment.start, segment.end + 1},
                   .object = object,
                   .bias = address - link_address};
    fill_span(object, link_address, span);
    clip_to_neighbours(span, address);
    return True;
}

Bool objects_span(Addr address, Span *span)
{
    if (!spans) {
        spans = VG_(OSetGen_Create)(offsetof(Span, bounds.start), span_order, VG_(malloc),
                                    "tcgprof.spans", VG_(free));
    }

    Span *known = latest_span && range_holds(latest_span->bounds, address)
                      ? latest_span
                      : VG_(OSetGen_Lookup)(spans, &address);

    latest_span = known;

    if (known) {
        *span = *known;
        return True;
    }
    if (!make_span(address, span)) {
        return False;
    }
    known = VG_(OSetGen_AllocNode)(spans, sizeof *known);
    *known = *span;
    VG_(OSetGen_Insert)(spans, known);
    return True;
}

Place *objects_place(const Span *span, Addr address)
{
    SourcePlace source = instruction_source(span->object, address - span->bias);

    return place_intern(&(PlaceKey){
        .function = span->function,
        .file = source.file,
        .inlined = source.inlined,
        .address = options.dump_instr ? address - span->bias : 0,
        .line = source.line,
    });
}

static const Object *object_with(const Function *function)
{
    for (Word i = array_size(objects); i-- > 0;) {
        const Object *object = list_at(objects, i);

        if (object->path == function->object) {
            return object;
        }
    }
    return NULL;
}

struct DwarfUnit *objects_unit_of(const Function *function)
{
    const Object *object = object_with(function);

    return object ? dwarf_unit_at(object->dwarf, function->address) : NULL;
}

void *objects_memo(const Function *function, ULong question, SizeT size)
{
    const Object *object = object_with(function);

    return object ? memo_find(hash_word(~object->identity, question), size) : NULL;
}

Bool objects_unmapped(Addr start, SizeT size)
{
    Bool any = False;

    while (spans) {
        VG_(OSetGen_ResetIterAt)(spans, &start);

        Span *span = VG_(OSetGen_Next)(spans);

        if (!span || span->bounds.start >= start + size) {
            break;
        }
        span->object->was_unmapped = True;
        latest_span = NULL;
        VG_(OSetGen_FreeNode)(spans, VG_(OSetGen_Remove)(spans, &span->bounds.start));
        any = True;
    }
    return any;
}

void objects_name_program_function(ULong address, const HChar *name)
{
    if (!given_names) {
        given_names = VG_(HT_construct)("tcgprof.given-names");
    }
    if (!VG_(HT_lookup)(given_names, address)) {
        GivenName *given = VG_(perm_malloc)(sizeof *given, vg_alignof(GivenName));

        *given = (GivenName){{NULL, address}, name};
        VG_(HT_add_node)(given_names, given);
    }
}

void objects_rename(Function *function, const HChar *name)
{
    if (function->name == name_by_address(function->object, function->address)) {
        function->name = name_intern(name);
    }
}
