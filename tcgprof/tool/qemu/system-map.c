/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/system-map.h"

#include "base/names.h"

enum {
    LONGEST_LINE_BYTES = 1024,
    /* A symbol has no size, and must not name all that lies between the kernel and its modules. */
    LONGEST_FUNCTION_BYTES = 1 << 16,
    LAST_RANK = 100,
};

static Bool is_code(HChar type, const HChar *name)
{
    return VG_(strchr)("tTwW", type) && name[0] != '$' && name[0] != '.' &&
           !VG_STREQ(name, "_etext") && !VG_STREQ(name, "_einittext");
}

/* Linux's linker script makes these, at the address of whichever function comes next. */
static Bool bounds_section(const HChar *name)
{
    return ends_with(name, "_text_start") || ends_with(name, "_text_end");
}

/* "ADDRESS [SIZE] TYPE NAME", perhaps with "[MODULE]". What is not code has no name in `symbol`. */
static Bool parse(HChar *line, Symbol *symbol)
{
    static const HChar blanks[] = " \t";
    HChar *rest;
    HChar *end;
    const HChar *address = VG_(strtok_r)(line, blanks, &rest);
    const HChar *type = address ? VG_(strtok_r)(NULL, blanks, &rest) : NULL;

    if (type && type[1] && !type[VG_(strspn)(type, "0123456789abcdef")]) {
        type = VG_(strtok_r)(NULL, blanks, &rest);
    }

    const HChar *name = type ? VG_(strtok_r)(NULL, blanks, &rest) : NULL;
    const HChar *module = name ? VG_(strtok_r)(NULL, " \t[]", &rest) : NULL;

    if (!name || type[1]) {
        return False;
    }

    ULong start = VG_(strtoull16)(address, &end);
    Bool is_local = *type == 't';

    *symbol = (Symbol){
        .bounds = {start, start + MIN(LONGEST_FUNCTION_BYTES, ~start)},
        .entry = start,
        .name = is_code(*type, name) ? name_intern(name) : NULL,
        .source = is_local ? name_intern(module ? module : "") : NULL,
        .rank = 2 * VG_(strspn)(name, "_") + is_local + (bounds_section(name) ? LAST_RANK : 0),
    };
    return !*end;
}

Bool system_map_read(Symbols *symbols, Bytes text)
{
    XArray *all = array_new("tcgprof.system-map", sizeof(Symbol));
    SizeT at = text.size >= 3 && VG_(memcmp)(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    ULong limit = 0;

    for (; at < text.size; at++) {
        HChar line[LONGEST_LINE_BYTES];
        SizeT length = 0;
        Symbol symbol;

        for (; at < text.size && text.data[at] != '\n' && text.data[at] != '\r'; at++) {
            line[length] = (HChar)text.data[at];
            length += length + 1 < sizeof line;
        }
        line[length] = '\0';
        if (parse(line, &symbol)) {
            VG_(addToXA)(all, &symbol);
        }
    }
    array_sort(all, range_order);
    symbols->sized = array_new("tcgprof.symbols", sizeof(Symbol));
    symbols->labels = array_new("tcgprof.symbols", sizeof(Symbol));
    for (Word i = array_size(all) - 1; i >= 0; i--) {
        Symbol *symbol = VG_(indexXA)(all, i);
        const Symbol *next = i + 1 < array_size(all) ? VG_(indexXA)(all, i + 1) : symbol;

        limit = next->entry > symbol->entry ? next->entry : limit;
        symbol->bounds.end = limit ? MIN(symbol->bounds.end, limit) : symbol->bounds.end;
        if (symbol->name) {
            VG_(addToXA)(symbols->sized, symbol);
        }
    }

    /* To a reader who is not root, kallsyms gives zero for every address. */
    Bool has_addresses =
        array_size(all) > 0 && ((const Symbol *)VG_(indexXA)(all, array_size(all) - 1))->entry != 0;

    array_free(all);
    return has_addresses && array_size(symbols->sized) > 0;
}
