/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/symbols.h"

#include "base/names.h"

static void add_symbol(void *data, const ElfSymbol *found)
{
    Symbols *symbols = data;
    ULong end = found->size ? found->address + found->size : found->section_end;
    SizeT length = VG_(strcspn)(found->name, "@");

    if (end <= found->address || length == 0 || (found->size && symbols->labels_only)) {
        return;
    }

    Symbol symbol = {
        .bounds = {found->address, end},
        .entry = found->entry,
        .name = name_prefix(found->name, length),
        .source = found->local ? name_intern(path_base(found->source)) : NULL,
        /* Of malloc and __libc_malloc, people know the first. */
        .rank = 2 * VG_(strspn)(found->name, "_") + found->local,
    };

    VG_(addToXA)(found->size ? symbols->sized : symbols->labels, &symbol);
}

void symbols_add(Symbols *symbols, Elf *elf, Elf *program)
{
    if (!symbols->sized) {
        symbols->sized = array_new("tcgprof.symbols", sizeof(Symbol));
        symbols->labels = array_new("tcgprof.symbols", sizeof(Symbol));
    }
    elf_each_function(elf, program, add_symbol, symbols);
}

static Int symbol_order(const void *a, const void *b)
{
    const Symbol *left = a;
    const Symbol *right = b;

    if (left->bounds.start != right->bounds.start) {
        return ORDER(left->bounds.start, right->bounds.start);
    }
    if (left->rank != right->rank) {
        return ORDER(left->rank, right->rank);
    }
    return left->name != right->name ? VG_(strcmp)(left->name, right->name)
                                     : ORDER(right->bounds.end, left->bounds.end);
}

/* Keeps one name for each address, and ends each symbol where the next begins. */
static void separate(XArray *symbols)
{
    Symbol *last = NULL;
    Word kept = 0;

    array_sort(symbols, symbol_order);
    for (Word i = 0; i < array_size(symbols); i++) {
        Symbol symbol = *(Symbol *)VG_(indexXA)(symbols, i);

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

void symbols_sort(Symbols *symbols)
{
    separate(symbols->sized);
    separate(symbols->labels);
}

/* Brings equal names together, and equal files within them. */
static Int namesake_order(const void *a, const void *b)
{
    const Symbol *left = *(const Symbol *const *)a;
    const Symbol *right = *(const Symbol *const *)b;

    if (left->name != right->name) {
        return ORDER(left->name, right->name);
    }
    return left->source != right->source ? ORDER(left->source, right->source)
                                         : ORDER(left->bounds.start, right->bounds.start);
}

void symbols_find_namesakes(Symbols *symbols)
{
    XArray *all = NULL;

    for (Word i = 0; i < array_size(symbols->sized); i++) {
        list_add(&all, VG_(indexXA)(symbols->sized, i));
    }
    array_sort(all, namesake_order);
    for (Word i = 1; i < array_size(all); i++) {
        Symbol *earlier = list_at(all, i - 1);
        Symbol *symbol = list_at(all, i);

        if (earlier->name == symbol->name && symbol->source) {
            symbol->ambiguous = True;
            earlier->ambiguous = earlier->source != NULL;
            if (earlier->source == symbol->source) {
                earlier->twin = MAX(earlier->twin, 1);
                symbol->twin = earlier->twin + 1;
            }
        }
    }
    array_free(all);
}

Symbol *symbols_find(const Symbols *symbols, const Image *image, ULong address, Range *bounds,
                     Bool *is_gap)
{
    Symbol *symbol = ranges_find(symbols->sized, address);

    if (!symbol) {
        range_narrow(bounds, image_function_bounds(image, address, is_gap));
        ranges_clip_to_gap(symbols->sized, address, bounds);
        ranges_clip_to_gap(symbols->labels, address, bounds);
        symbol = ranges_find(symbols->labels, address);

        /* A label names no code beyond the start of another function. */
        if (symbol && symbol->bounds.start < bounds->start) {
            bounds->end = MIN(bounds->end, symbol->bounds.end);
            symbol = NULL;
        }
    }
    if (symbol) {
        range_narrow(bounds, symbol->bounds);
        *is_gap = False;
    }
    return symbol;
}
