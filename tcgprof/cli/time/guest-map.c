/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "time/guest-map.h"

#include "base/foreach.h"
#include "base/tuple-table.h"

#include <stdio.h>
#include <string.h>

/* No target loads a file at a finer alignment. */
#define PAGE_BYTES 4096
#define PAGE_WORDS (PAGE_BYTES / 64)

/* Of the instructions that either of two pages has, the same page has this part in both. */
#define LEAST_LIKENESS 0.6

/* A TB's slow paths and constants end within this distance of its last line. */
#define MOST_TB_BYTES 0x10000

#define ADDRESS_PREFIX "guest-0x"
#define PROLOGUE "tcg-prologue-buffer"

typedef struct Page {
    const char *file; /* NULL for a page of the native run */
    guint64 address;
    guint64 starts[PAGE_WORDS]; /* a bit for each byte at which an instruction starts */
    guint n_starts;
    gboolean was_sought;
    const struct Page *same; /* for a page of the native run: the profile's, or NULL */
} Page;

struct GuestCode {
    const Profile *profile;
    GHashTable *pages;     /* program, file, address -> Page */
    GHashTable *insns;     /* file, address -> its number */
    GHashTable *lowest;    /* Function -> the lowest address that ran in it */
    GHashTable *functions; /* name -> Function; NULL if several have the name */
};

typedef struct Line {
    guint64 start;
    guint64 end;
    guint64 address;     /* the guest's; or with a function, the offset in that */
    Function *function;  /* if QEMU knew the symbol */
    gboolean is_unknown; /* its symbol is, or other code lay there before a flush */
} Line;

struct GuestMap {
    const GuestCode *code;
    GArray *lines;      /* Line, by start */
    GHashTable *pages;  /* NULL, NULL, address -> Page */
    GHashTable *lowest; /* Function -> the lowest offset that was translated in it */
};

static void note_start(GHashTable *pages, const char *program, const char *file, guint64 address)
{
    guint offset = address % PAGE_BYTES;
    const Tuple *key = TUPLE(program, file, address - offset);
    Page *page = g_hash_table_lookup(pages, key);

    if (!page) {
        tuple_table_insert(pages, key, page = g_new0(Page, 1));
        page->file = file;
        page->address = address - offset;
    }
    page->n_starts += !(page->starts[offset / 64] >> offset % 64 & 1);
    page->starts[offset / 64] |= (guint64)1 << offset % 64;
}

static guint64 lowest_of(GHashTable *lowest, const Function *function)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(lowest, function));
}

static void note_lowest(GHashTable *lowest, Function *function, guint64 address)
{
    if (!g_hash_table_contains(lowest, function) || address < lowest_of(lowest, function)) {
        g_hash_table_insert(lowest, function, GSIZE_TO_POINTER(address));
    }
}

static const GuestInsn *insn_at(const GuestCode *code, guint number)
{
    return &g_array_index(code->profile->guest_insns, GuestInsn, number - 1);
}

GuestCode *guest_code_new(const Profile *profile)
{
    GuestCode *code = g_new(GuestCode, 1);

    *code = (GuestCode){profile, tuple_table_new(g_free), tuple_table_new(NULL),
                        g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint number = 1; number <= profile->guest_insns->len; number++) {
        const GuestInsn *insn = insn_at(code, number);

        if (insn->part == PART_BODY) {
            note_lowest(code->lowest, insn->function, insn->address);
            note_start(code->pages, insn->program, insn->file, insn->address);
            tuple_table_insert(code->insns, TUPLE(insn->file, insn->address, 0),
                               GUINT_TO_POINTER(number));
        }
    }
    FOREACH (Function, function, profile->functions) {
        if (function->is_jit && g_str_has_prefix(function->name, NAME_JIT_PREFIX)) {
            gpointer name = (gpointer)(function->name + strlen(NAME_JIT_PREFIX));

            g_hash_table_insert(code->functions, name,
                                g_hash_table_contains(code->functions, name) ? NULL : function);
        }
    }
    return code;
}

void guest_code_free(GuestCode *code)
{
    g_hash_table_unref(code->pages);
    g_hash_table_unref(code->insns);
    g_hash_table_unref(code->lowest);
    g_hash_table_unref(code->functions);
    g_free(code);
}

/* "START SIZE NAME", where NAME is guest-0xADDRESS, SYMBOL or SYMBOL+0xOFFSET. */
static void add_line(GuestMap *map, char *text)
{
    Line line = {.start = g_ascii_strtoull(text, &text, 16)};

    line.end = line.start + g_ascii_strtoull(text, &text, 16);
    g_strstrip(text);
    if (g_str_has_prefix(text, ADDRESS_PREFIX)) {
        line.address = g_ascii_strtoull(text + strlen(ADDRESS_PREFIX), NULL, 16);
        note_start(map->pages, NULL, NULL, line.address);
    } else {
        char *offset = g_strrstr(text, "+0x");

        if (offset) {
            line.address = g_ascii_strtoull(offset + 1, NULL, 16);
            *offset = '\0';
        }
        line.function = g_hash_table_lookup(map->code->functions,
                                            g_str_equal(text, PROLOGUE) ? "(prologue)" : text);
        line.is_unknown = !line.function;
        note_lowest(map->lowest, line.function, line.address);
    }
    g_array_append_vals(map->lines, &line, line.end > line.start);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return count_order(((const Line *)a)->start, ((const Line *)b)->start);
}

GuestMap *guest_map_read(const GuestCode *code, const char *path)
{
    GuestMap *map = g_new(GuestMap, 1);
    FILE *file = fopen(path, "re");
    g_autofree char *text = NULL;
    Line *longest = NULL; /* of the lines so far, the one that ends last */

    *map = (GuestMap){code, g_array_new(FALSE, FALSE, sizeof(Line)), tuple_table_new(g_free),
                      g_hash_table_new(NULL, NULL)};
    if (!file) {
        return map;
    }
    for (size_t size = 0; getline(&text, &size, file) >= 0;) {
        add_line(map, text);
    }
    fclose(file);
    g_array_sort(map->lines, compare_lines);
    FOREACH_ITEM (Line, line, map->lines) {
        if (longest && line->start < longest->end) {
            line->is_unknown = longest->is_unknown = TRUE;
        }
        longest = !longest || line->end > longest->end ? line : longest;
    }
    return map;
}

void guest_map_free(GuestMap *map)
{
    g_array_unref(map->lines);
    g_hash_table_unref(map->pages);
    g_hash_table_unref(map->lowest);
    g_free(map);
}

/* The part of the starts in either that are in both. The same address breaks a tie. */
static double likeness(const Page *a, const Page *b)
{
    guint shared = 0;

    if (MIN(a->n_starts, b->n_starts) < LEAST_LIKENESS * MAX(a->n_starts, b->n_starts)) {
        return 0;
    }
    for (guint i = 0; i < PAGE_WORDS; i++) {
        shared += __builtin_popcountll(a->starts[i] & b->starts[i]);
    }
    return (shared + (a->address == b->address ? 0.01 : 0)) / (a->n_starts + b->n_starts - shared);
}

/* NULL if no page of the profile is like it, or two are equally so. */
static const Page *find_same_page(const GuestCode *code, const Page *native)
{
    const Page *best = NULL, *page;
    double most = LEAST_LIKENESS;
    GHashTableIter all;

    for (g_hash_table_iter_init(&all, code->pages);
         g_hash_table_iter_next(&all, NULL, (gpointer *)&page);) {
        double score = likeness(native, page);

        if (score > most) {
            most = score;
            best = page;
        } else if (score == most && best &&
                   (best->file != page->file || best->address != page->address)) {
            best = NULL;
        }
    }
    return best;
}

/* The number of the line's guest instruction, or 0. */
static guint find_insn(GuestMap *map, const Line *line)
{
    const GuestCode *code = map->code;
    guint offset = line->address % PAGE_BYTES;

    /* A profile does not say where a symbol starts, but both runs begin it at one instruction. */
    if (line->function) {
        guint64 start =
            lowest_of(code->lowest, line->function) - lowest_of(map->lowest, line->function);

        return GPOINTER_TO_UINT(g_hash_table_lookup(
            code->insns, TUPLE(line->function->file, start + line->address, 0)));
    }

    Page *page = g_hash_table_lookup(map->pages, TUPLE(NULL, NULL, line->address - offset));

    if (!page->was_sought) {
        page->was_sought = TRUE;
        page->same = find_same_page(code, page);
    }
    return page->same ? GPOINTER_TO_UINT(g_hash_table_lookup(
                            code->insns, TUPLE(page->same->file, page->same->address + offset, 0)))
                      : 0;
}

/* The last that starts at or before the address, or NULL. */
static const Line *find_line(const GuestMap *map, guint64 host_address)
{
    const Line *lines = (const Line *)map->lines->data;
    guint low = 0;

    for (guint high = map->lines->len; low < high;) {
        guint middle = low + (high - low) / 2;

        if (lines[middle].start <= host_address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low ? &lines[low - 1] : NULL;
}

GuestPlace guest_map_find(GuestMap *map, guint64 host_address)
{
    const Line *line = find_line(map, host_address);

    if (!line || line->is_unknown || host_address >= line->end + MOST_TB_BYTES) {
        return (GuestPlace){0};
    }

    guint insn = find_insn(map, line);
    Function *function = line->function ? line->function
                         : insn         ? insn_at(map->code, insn)->function
                                        : NULL;

    return (GuestPlace){function, host_address < line->end && insn &&
                                          insn_at(map->code, insn)->function == function
                                      ? insn
                                      : 0};
}
