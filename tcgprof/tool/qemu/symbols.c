#include "qemu/symbols.h"

#include "base/core.h"
#include "base/names.h"
#include "base/notes.h"
#include "qemu/debug-file.h"

static void add_symbol(void *data, const ElfSymbol *found)
{
    GuestFile *file = data;
    GuestSymbol symbol = {
        .bounds = {found->address, found->size ? found->address + found->size : found->section_end},
        .entry = found->entry,
        .symbol = name_prefix(found->name, VG_(strcspn)(found->name, "@")),
        /* Of malloc and __libc_malloc, people know the first. */
        .rank = 2 * VG_(strspn)(found->name, "_") + found->local,
    };

    if (symbol.bounds.end > symbol.bounds.start && symbol.symbol[0]) {
        VG_(addToXA)(found->size ? file->sized : file->labels, &symbol);
    }
}

static Int symbol_order(const void *a, const void *b)
{
    const GuestSymbol *left = a;
    const GuestSymbol *right = b;

    if (left->bounds.start != right->bounds.start) {
        return ORDER(left->bounds.start, right->bounds.start);
    }
    if (left->rank != right->rank) {
        return ORDER(left->rank, right->rank);
    }
    return left->symbol != right->symbol ? VG_(strcmp)(left->symbol, right->symbol)
                                         : ORDER(right->bounds.end, left->bounds.end);
}

/* Keeps one name for each address, and ends each symbol where the next begins. */
static void separate(XArray *symbols)
{
    GuestSymbol *last = NULL;
    Word kept = 0;

    array_sort(symbols, symbol_order);
    for (Word i = 0; i < array_size(symbols); i++) {
        GuestSymbol symbol = *(GuestSymbol *)VG_(indexXA)(symbols, i);

        if (last && last->bounds.start == symbol.bounds.start) {
            continue;
        }
        if (last && last->bounds.end > symbol.bounds.start) {
            /* What is left of a function after one inside it goes to the inner one. */
            symbol.bounds.end = MAX(symbol.bounds.end, last->bounds.end);
            last->bounds.end = symbol.bounds.start;
        }
        last = VG_(indexXA)(symbols, kept++);
        *last = symbol;
    }
    VG_(dropTailXA)(symbols, array_size(symbols) - kept);
}

static ULong code_digest(Elf *elf)
{
    ULong digest = HASH_START;

    for (UInt i = 0; i < elf->segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);

        if (segment.loaded && segment.executable) {
            digest = hash_bytes(digest, segment.bytes.data, segment.bytes.size);
        }
    }
    return digest;
}

GuestFile *symbols_read(const HChar *path)
{
    Elf elf;
    Elf debug;

    if (!elf_map(&elf, path)) {
        return NULL;
    }

    GuestFile *file = VG_(calloc)("tcgprof.guest-file", 1, sizeof *file);

    image_read(&file->image, path, &elf);
    file->size = elf.file.size;
    file->digest = code_digest(&elf);
    file->sized = array_new("tcgprof.symbols", sizeof(GuestSymbol));
    file->labels = array_new("tcgprof.symbols", sizeof(GuestSymbol));
    elf_each_function(&elf, &elf, add_symbol, file);
    if (debug_file_map(&debug, &elf, path)) {
        elf_each_function(&debug, &elf, add_symbol, file);
        elf.damaged |= debug.damaged;
        elf_unmap(&debug);
    }
    if (elf.damaged) {
        note_warning("the guest file %s or its debug file is damaged, so some of its code has no "
                     "function's name. Build or install it again.",
                     path);
    }
    elf_unmap(&elf);
    separate(file->sized);
    separate(file->labels);
    return file;
}

Function *symbols_function(GuestFile *file, ULong address, Bool named_only, ULong *entry)
{
    GuestSymbol *symbol = ranges_find(file->sized, address);
    Range bounds = {0, 0};
    Bool is_gap;

    if (!symbol) {
        bounds = image_function_bounds(&file->image, address, &is_gap);
        ranges_clip_to_gap(file->sized, address, &bounds);

        /* A label names no code beyond the start of another function. */
        symbol = ranges_find(file->labels, address);
        if (symbol && symbol->bounds.start < bounds.start) {
            symbol = NULL;
        }
    }
    if (!symbol) {
        *entry = bounds.start;
        return named_only ? NULL
                          : function_in_jit(FUNCTION_TCG, file->image.path,
                                            name_printf("jit:%s+0x%llx",
                                                        path_base(file->image.path), bounds.start));
    }
    if (!symbol->function) {
        symbol->function = function_in_jit(FUNCTION_TCG, file->image.path,
                                           name_printf("jit:%s", core_demangle(symbol->symbol)));
    }
    *entry = symbol->entry;
    return symbol->function;
}
