/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source and instructions of a report's costliest functions, with the cost of each line. */
#include "html/page-parts.h"

#include <inttypes.h>

#include "listing/annotation.h"
#include "code/source.h"

/* A guest's function has its file opened, and each disassembly runs objdump. */
#define MAX_HOST_FUNCTIONS 400
#define MAX_GUEST_FUNCTIONS 40
#define MAX_DISASSEMBLED 20 /* of each */
#define MAX_LINES 50000
#define MAX_LINE_CHARACTERS 200
#define MAX_CALLEES_OF_LINE 8
#define CONTEXT_LINES 2

typedef struct Lister {
    Subject *subject;
    GHashTable *sources;     /* path -> Source, or NULL if it cannot be read */
    guint n_lines;           /* in the page so far */
    GPtrArray *disassembled; /* PageFunction: those of the guest whose instructions are known */
    GPtrArray *annotations;  /* and the Annotation of each */
} Lister;

static void free_source(gpointer source)
{
    if (source) {
        source_free(source);
    }
}

static const Source *find_source(Lister *lister, const char *path)
{
    if (!g_hash_table_contains(lister->sources, path)) {
        g_hash_table_insert(lister->sources, g_strdup(path),
                            source_open(path, lister->subject->spec.source_folders));
    }
    return g_hash_table_lookup(lister->sources, path);
}

/* Takes `place` over. `row` is NULL for a line that is there for context. */
static void add_line(const Lister *lister, json_t *lines, json_t *place, const char *text,
                     const AnnotatedLine *row)
{
    gboolean is_long = g_utf8_strlen(text, -1) > MAX_LINE_CHARACTERS;
    int length =
        is_long ? (int)(g_utf8_offset_to_pointer(text, MAX_LINE_CHARACTERS) - text) : G_MAXINT;
    json_t *line = json_pack("[ooooo]", place, json_count(row ? row->self : 0),
                             json_count(row ? row->called : 0), json_count(row ? row->time : 0),
                             json_sprintf("%.*s%s", length, text, is_long ? " [cut]" : ""));

    json_array_append_new(lines, line);
    if (row && row->calls->len > 0) {
        json_t *callees = json_array();
        for (guint i = 0; i < MIN(row->calls->len, MAX_CALLEES_OF_LINE); i++) {
            const AnnotatedCall *call = &g_array_index(row->calls, AnnotatedCall, i);
            const char *name = page_function(lister->subject, call->callee)->name;
            json_array_append_new(
                callees, json_pack("[oo]", page_reference(lister->subject, call->callee, name),
                                   json_count(call->count)));
        }
        if (row->calls->len > MAX_CALLEES_OF_LINE) {
            json_array_append_new(
                callees,
                json_pack("[o]", json_sprintf("(%u more)", row->calls->len - MAX_CALLEES_OF_LINE)));
        }
        json_array_append_new(line, callees);
    }
}

static void add_context(const Lister *lister, json_t *lines, const Source *source, guint64 first,
                        guint64 last)
{
    for (guint64 line = first; source && line <= MIN(last, source->n_lines); line++) {
        add_line(lister, lines, json_sprintf("%" PRIu64, line), source_line(source, line), NULL);
    }
}

static json_t *new_listing(const Lister *lister, const char *path, gboolean is_source,
                           json_t *lines)
{
    const char *root = is_source ? page_last_profile(lister->subject)->source_root : NULL;
    g_autofree char *tidy = text_relative_path(path, root);
    g_autofree char *title = text_printable(tidy);

    return json_pack("{ss sb so}", "title", title, "isSource", is_source, "lines", lines);
}

static json_t *file_listing(Lister *lister, const PageFunction *function,
                            AnnotatedLine *const *rows, guint n_rows)
{
    guint64 last = rows[n_rows - 1]->line;
    const Source *source = last ? find_source(lister, rows[0]->file) : NULL;
    json_t *lines = json_array();
    guint64 shown = 0;

    if (last && !source) {
        page_note(function, "cannot find %s; --source-dir names a folder to look in",
                  rows[0]->file);
    } else if (source && last > source->n_lines) {
        page_note(function, "%s has only %u lines, so it is not the source that was compiled",
                  source->path, source->n_lines);
    }
    for (guint i = 0; i < n_rows; i++) {
        guint64 line = rows[i]->line;
        guint64 first = MAX(shown + 1, line - MIN(line, CONTEXT_LINES));
        if (line == 0) {
            add_line(lister, lines, json_string("?"), "(no line information)", rows[i]);
            continue;
        }
        if (source && shown > 0 && first > shown + 1) {
            add_line(lister, lines, json_string(""), "", NULL);
        }
        add_context(lister, lines, source, first, line - 1);
        add_line(lister, lines, json_sprintf("%" PRIu64, line),
                 source ? source_line(source, line) : "", rows[i]);
        shown = MIN(line + CONTEXT_LINES, i + 1 < n_rows ? rows[i + 1]->line - 1 : G_MAXUINT64);
        add_context(lister, lines, source, line + 1, shown);
    }
    return new_listing(lister, source ? source->path : rows[0]->file, TRUE, lines);
}

static void add_source(Lister *lister, const PageFunction *function, const Annotation *annotation,
                       json_t *listings)
{
    AnnotatedLine *const *rows = (AnnotatedLine *const *)annotation->lines->pdata;
    gboolean has_lines = FALSE;

    FOREACH (const AnnotatedLine, row, annotation->lines) {
        has_lines |= row->line > 0;
    }
    if (!has_lines) {
        page_note(function, "No source: %s has no line information; build it with -g.",
                  annotation->binary);
    }
    for (guint first = 0, end = 0; has_lines && first < annotation->lines->len; first = end) {
        while (end < annotation->lines->len && rows[end]->file == rows[first]->file) {
            end++;
        }
        json_array_append_new(listings, file_listing(lister, function, rows + first, end - first));
    }
}

static json_t *instruction_listing(const Lister *lister, const Annotation *annotation)
{
    json_t *lines = json_array();

    FOREACH (const AnnotatedLine, row, annotation->instructions) {
        const char *text = row->part == PART_BODY ? row->text : part_titles[row->part];
        add_line(lister, lines, json_sprintf("0x%" PRIx64, row->address), text ? text : "", row);
    }
    return new_listing(lister, annotation->binary, FALSE, lines);
}

/* A function is listed whole or not at all. */
static gboolean keep_if_room(Lister *lister, const PageFunction *function, json_t *listings)
{
    guint n_lines = 0;

    for (size_t i = 0; i < json_array_size(listings); i++) {
        n_lines += json_array_size(json_object_get(json_array_get(listings, i), "lines"));
    }
    if (lister->n_lines + n_lines > MAX_LINES / lister->subject->n_sharing) {
        page_note(function, "The page has no room for its %u lines; tcgprof annotate has them.",
                  n_lines);
        return FALSE;
    }
    lister->n_lines += n_lines;
    json_object_set(function->json, "listings", listings);
    return TRUE;
}

/* FALSE if there was no room. */
static gboolean list_function(Lister *lister, PageFunction *function, gboolean with_disassembly)
{
    const Profile *profile = page_last_profile(lister->subject);
    g_autoptr(GError) error = NULL;
    g_autoptr(Annotation) annotation = annotation_new(
        profile, function->parts, page_event(lister->subject, lister->subject->n_profiles - 1),
        with_disassembly, &error);
    json_auto_t *listings = json_array();

    json_list(function->json, "notes");
    if (!annotation) {
        page_note(function, "No source or code: %s", error->message);
        return TRUE;
    }
    FOREACH (const char, warning, annotation->warnings) {
        page_note(function, "%s", warning);
    }
    add_source(lister, function, annotation, listings);
    if (!profile->has_addresses) {
        page_note(function, "No host code: record with -t --dump-instr=yes.");
    } else if (with_disassembly) {
        json_array_append_new(listings, instruction_listing(lister, annotation));
        if (annotation->is_guest) {
            g_ptr_array_add(lister->disassembled, function);
            g_ptr_array_add(lister->annotations, g_steal_pointer(&annotation));
        }
    } else {
        page_note(function, "Only the costliest functions' instructions are here; "
                            "tcgprof annotate has them all.");
    }
    return keep_if_room(lister, function, listings);
}

/* What a reader will want first: what cost most directly or, between runs, what moved. */
static int compare_interest(gconstpointer first, gconstpointer second, gpointer last_run)
{
    const PageFunction *a = *(PageFunction *const *)first;
    const PageFunction *b = *(PageFunction *const *)second;
    guint last = *(guint *)last_run;
    int order = count_order(ABS((gint64)b->direct[last] - (gint64)b->direct[0]),
                            ABS((gint64)a->direct[last] - (gint64)a->direct[0]));

    order = order ? order : count_order(b->direct[last], a->direct[last]);
    return order ? order : count_order(a->index, b->index);
}

static GPtrArray *functions_with_code(const Subject *subject, gboolean is_guest)
{
    GPtrArray *functions = g_ptr_array_new();
    guint last = subject->n_profiles - 1;

    FOREACH (PageFunction, function, subject->functions) {
        if (!function->json || function->group->function->is_jit != is_guest) {
            continue;
        }
        if (function->self[last] > 0 && !page_function_is_many(function)) {
            g_ptr_array_add(functions, function);
        } else {
            json_list(function->json, "notes"); /* it has no code, so none is left out */
        }
    }
    g_ptr_array_sort_with_data(functions, compare_interest, &last);
    return functions;
}

static void list_functions(Lister *lister, const GPtrArray *functions, guint most, const char *what)
{
    guint n_sharing = lister->subject->n_sharing;
    guint n_listed = 0;

    for (guint i = 0; i < MIN(functions->len, most / n_sharing); i++) {
        n_listed += list_function(lister, functions->pdata[i], i < MAX_DISASSEMBLED / n_sharing);
    }
    page_omit(lister->subject, functions->len, what, n_listed, "tcgprof annotate has them all.");
}

void page_add_code(Subject *subject)
{
    g_autoptr(GHashTable) sources =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source);
    g_autoptr(GPtrArray) guest = functions_with_code(subject, TRUE);
    g_autoptr(GPtrArray) host = functions_with_code(subject, FALSE);
    g_autoptr(GPtrArray) disassembled = g_ptr_array_new();
    g_autoptr(GPtrArray) annotations =
        g_ptr_array_new_with_free_func((GDestroyNotify)annotation_free);
    Lister lister = {subject, sources, 0, disassembled, annotations};

    if (page_last_profile(subject)->has_addresses) {
        list_functions(&lister, guest, MAX_GUEST_FUNCTIONS, "listings of guest functions");
        page_add_blocks(subject, disassembled, annotations);
    } else {
        FOREACH (const PageFunction, function, guest) {
            page_note(function, "No source or code: record with -t --keep-host-code=yes.");
        }
    }
    list_functions(&lister, host, MAX_HOST_FUNCTIONS, "listings of host functions");
}
