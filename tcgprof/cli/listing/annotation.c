/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "listing/annotation.h"

#include <string.h>

#include "base/error.h"
#include "base/tuple-table.h"
#include "code/guest-text.h"
#include "code/lines.h"
#include "code/listing.h"
#include "format/events.h"

typedef struct Builder {
    const Profile *profile;
    Annotation *annotation;
    guint event;
    const Lines *guest_lines; /* or NULL */
    GHashTable *lines;        /* file, line -> AnnotatedLine */
    GHashTable *instructions; /* address, part, bytes -> AnnotatedLine */
    GHashTable *callers;      /* address, part -> the GuestInsn there with the costliest helpers */
    GHashTable *calls;        /* row, callee -> its index in the row's calls, plus 1 */
} Builder;

static void row_free(gpointer data)
{
    AnnotatedLine *row = data;

    g_array_unref(row->calls);
    g_free(row);
}

static AnnotatedLine *find_row(GHashTable *table, GPtrArray *rows, const Tuple *key,
                               const AnnotatedLine *place)
{
    AnnotatedLine *row = g_hash_table_lookup(table, key);

    if (!row) {
        row = g_memdup2(place, sizeof(*place));
        row->calls = g_array_new(FALSE, FALSE, sizeof(AnnotatedCall));
        g_ptr_array_add(rows, row);
        tuple_table_insert(table, key, row);
    }
    return row;
}

/* One line of cpu_tb_exec calls every guest function, so its calls are not searched one by one. */
static void add_call(Builder *builder, AnnotatedLine *row, const AnnotatedCall *call)
{
    const Tuple *key = TUPLE(row, call->callee, 0);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(builder->calls, key));

    if (number) {
        AnnotatedCall *known = &g_array_index(row->calls, AnnotatedCall, number - 1);
        known->count = count_sum(known->count, call->count);
        known->cost = count_sum(known->cost, call->cost);
    } else {
        g_array_append_vals(row->calls, call, 1);
        tuple_table_insert(builder->calls, key, GUINT_TO_POINTER(row->calls->len));
    }
}

/* Adds the counts of `more`, and `call` unless it is NULL, to its line and its instruction. */
static void add(Builder *builder, const AnnotatedLine *more, const AnnotatedCall *call)
{
    Annotation *annotation = builder->annotation;
    AnnotatedLine place = {.file = more->file, .line = more->line};
    AnnotatedLine *rows[2] = {
        find_row(builder->lines, annotation->lines, TUPLE(more->file, more->line, 0), &place),
    };

    if (builder->profile->has_addresses) {
        place.address = more->address;
        place.part = more->part;
        place.insn = more->insn;
        rows[1] = find_row(builder->instructions, annotation->instructions,
                           TUPLE(more->address, more->part, more->insn ? more->insn->bytes : NULL),
                           &place);
    }
    for (guint i = 0; i < G_N_ELEMENTS(rows) && rows[i]; i++) {
        rows[i]->executions = count_sum(rows[i]->executions, more->executions);
        rows[i]->self = count_sum(rows[i]->self, more->self);
        rows[i]->called = count_sum(rows[i]->called, more->called);
        rows[i]->time = count_sum(rows[i]->time, more->time);
        if (call) {
            add_call(builder, rows[i], call);
        }
    }
    annotation->time = count_sum(annotation->time, more->time);
    annotation->self = count_sum(annotation->self, more->self);
    annotation->called = count_sum(annotation->called, more->called);
}

static AnnotatedLine guest_place(Builder *builder, const GuestInsn *insn)
{
    AnnotatedLine place = {.address = insn->address, .part = insn->part, .insn = insn};
    const char *file =
        builder->guest_lines ? lines_at(builder->guest_lines, insn->address, &place.line) : NULL;

    place.file =
        g_string_chunk_insert_const(builder->annotation->strings, file ? file : NAME_UNKNOWN);
    return place;
}

static void add_guest_insns(Builder *builder, const GPtrArray *functions)
{
    const GArray *insns = builder->profile->guest_insns;
    g_autofree gboolean *is_wanted = g_new0(gboolean, builder->profile->functions->len);

    for (guint i = 0; i < functions->len; i++) {
        is_wanted[((const Function *)functions->pdata[i])->index] = TRUE;
    }
    FOREACH_ITEM (const GuestInsn, insn, insns) {
        if (is_wanted[insn->function->index]) {
            AnnotatedLine row = guest_place(builder, insn);
            const Tuple *key = TUPLE(insn->address, insn->part, 0);
            const GuestInsn *rival = g_hash_table_lookup(builder->callers, key);
            if (insn->helper_ir > (rival ? rival->helper_ir : 0)) {
                tuple_table_insert(builder->callers, key, (gpointer)insn);
            }
            row.executions = insn->executions;
            row.self = insn->ir;
            row.called = insn->helper_ir;
            row.time = count_sum(insn->time, insn->helper_time);
            add(builder, &row, NULL);
        }
    }
}

/* The guest's records have the costs, and a call site adds only the callee's name. */
static void add_guest_call(Builder *builder, const Site *site, const AnnotatedCall *call)
{
    for (Part part = 0; part < PART_COUNT; part++) {
        const GuestInsn *insn =
            g_hash_table_lookup(builder->callers, TUPLE(site->address, part, 0));
        if (insn) {
            AnnotatedLine place = guest_place(builder, insn);
            add(builder, &place, call);
            return;
        }
    }
}

static void add_sites(Builder *builder, const FunctionFile *portion)
{
    int time = profile_event(builder->profile, EVENT_TIME);

    FOREACH_ITEM (const Site, site, portion->sites) {
        AnnotatedCall call = {site->callee, site->calls, site->costs[builder->event]};
        AnnotatedLine row = {.file = portion->file, .line = site->line, .address = site->address};

        if (!builder->annotation->is_guest) {
            *(site->callee ? &row.called : &row.self) = call.cost;
            row.time = time < 0 ? 0 : site->costs[time];
            add(builder, &row, site->callee ? &call : NULL);
        } else if (site->callee && site->callee->is_helper) {
            add_guest_call(builder, site, &call);
        }
    }
}

static void warn(Annotation *annotation, const GError *error)
{
    g_ptr_array_add(annotation->warnings,
                    g_strdup_printf("%s; its code is shown by address", error->message));
}

static Lines *open_guest_lines(const Profile *profile, Annotation *annotation)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = image_is_guest_file(profile, annotation->binary)
                                 ? image_open_guest(profile, annotation->binary, &error)
                                 : NULL;
    Lines *lines = image ? lines_open(image->path, profile->guest_debug_dir, &error) : NULL;

    if (error) {
        g_ptr_array_add(annotation->warnings, g_strdup(error->message));
    }
    return lines;
}

static void disassemble_guest(const Profile *profile, Annotation *annotation)
{
    g_autoptr(GPtrArray) insns = g_ptr_array_new();

    FOREACH (const AnnotatedLine, row, annotation->instructions) {
        if (row->part == PART_BODY) {
            g_ptr_array_add(insns, (gpointer)row->insn);
        }
    }
    g_autofree const char **texts =
        guest_texts(profile, insns, TRUE, annotation->strings, annotation->warnings);
    const char **next = texts;
    FOREACH (AnnotatedLine, row, annotation->instructions) {
        row->text = row->part == PART_BODY ? *next++ : NULL;
    }
}

static void disassemble_host(const Profile *profile, Annotation *annotation)
{
    g_autoptr(Listing) listing = listing_new();
    g_autoptr(GError) error = NULL;

    if (strcmp(annotation->binary, NAME_UNKNOWN) == 0 || *annotation->binary == '[') {
        fail(&error, "this function is in no known file");
    }
    g_autoptr(Image) image = error ? NULL : image_open_host(profile, annotation->binary, &error);
    FOREACH (const AnnotatedLine, row, annotation->instructions) {
        listing_want(listing, row->address, FALSE);
    }
    if (!image || !listing_fill(listing, image, TRUE, &error)) {
        warn(annotation, error);
        return;
    }
    FOREACH (AnnotatedLine, row, annotation->instructions) {
        const char *text = listing_text(listing, row->address, FALSE);
        row->text = text ? g_string_chunk_insert(annotation->strings, text) : NULL;
    }
}

static int compare_calls(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const AnnotatedCall *a = a_pointer;
    const AnnotatedCall *b = b_pointer;
    int order = count_order(b->cost, a->cost);

    return order ? order : count_order(a->callee->index, b->callee->index);
}

static int compare_instructions(gconstpointer a_pointer, gconstpointer b_pointer)
{
    static const guint ranks[PART_COUNT] = {
        [PART_ENTRY] = 0, [PART_BODY] = 1, [PART_EXIT] = 2, [PART_OTHER] = 3};
    const AnnotatedLine *a = *(AnnotatedLine *const *)a_pointer;
    const AnnotatedLine *b = *(AnnotatedLine *const *)b_pointer;
    int order = count_order(a->address, b->address);

    return order ? order : count_order(ranks[a->part], ranks[b->part]);
}

static int compare_lines(gconstpointer a_pointer, gconstpointer b_pointer, gpointer own_file)
{
    const AnnotatedLine *a = *(AnnotatedLine *const *)a_pointer;
    const AnnotatedLine *b = *(AnnotatedLine *const *)b_pointer;
    int order = (b->file == own_file) - (a->file == own_file);

    order = order ? order : strcmp(a->file, b->file);
    return order ? order : count_order(a->line, b->line);
}

static void sort_calls(gpointer row, gpointer unused G_GNUC_UNUSED)
{
    g_array_sort(((AnnotatedLine *)row)->calls, compare_calls);
}

static void sort(Annotation *annotation, const char *own_file)
{
    g_ptr_array_sort(annotation->instructions, compare_instructions);
    if (annotation->is_guest && annotation->instructions->len > 0) {
        own_file = ((const AnnotatedLine *)annotation->instructions->pdata[0])->file;
    }
    g_ptr_array_sort_with_data(annotation->lines, compare_lines, (gpointer)own_file);
    g_ptr_array_foreach(annotation->lines, sort_calls, NULL);
    g_ptr_array_foreach(annotation->instructions, sort_calls, NULL);
}

static gboolean check_guest(const Profile *profile, guint event, GError **error)
{
    if (!profile->has_addresses) {
        return profile_fail_for_lack(profile, "costs per guest instruction", "--dump-instr=yes",
                                     error);
    }
    return g_str_equal(profile->events[event], "Ir") ||
           fail(error, "only Ir is recorded for each guest instruction; with --time, Time is shown "
                       "beside it");
}

Annotation *annotation_new(const Profile *profile, const GPtrArray *functions, guint event,
                           gboolean with_disassembly, GError **error)
{
    const Function *first = functions->pdata[0];
    gboolean is_guest = first->is_jit && profile->qemu; /* and not another JIT's own code */

    if (is_guest && !check_guest(profile, event, error)) {
        return NULL;
    }

    Annotation *annotation = g_new(Annotation, 1);
    *annotation = (Annotation){
        .profile = profile,
        .event = event,
        .is_guest = is_guest,
        .binary = first->is_jit ? first->file : first->object,
        .lines = g_ptr_array_new_with_free_func(row_free),
        .instructions = g_ptr_array_new_with_free_func(row_free),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(4096),
    };
    with_disassembly &= profile->has_addresses;
    g_autoptr(Lines) guest_lines = is_guest ? open_guest_lines(profile, annotation) : NULL;
    g_autoptr(GHashTable) callers = tuple_table_new(NULL);
    g_autoptr(GHashTable) lines = tuple_table_new(NULL);
    g_autoptr(GHashTable) instructions = tuple_table_new(NULL);
    g_autoptr(GHashTable) calls = tuple_table_new(NULL);
    Builder builder = {profile, annotation,   event,   guest_lines,
                       lines,   instructions, callers, calls};

    add_guest_insns(&builder, functions);
    FOREACH (const Function, function, functions) {
        for (guint j = 0; j < function->files->len; j++) {
            add_sites(&builder, function->files->pdata[j]);
        }
    }
    if (with_disassembly) {
        (is_guest ? disassemble_guest : disassemble_host)(profile, annotation);
    }
    sort(annotation, first->file);
    return annotation;
}

void annotation_free(Annotation *annotation)
{
    g_ptr_array_unref(annotation->lines);
    g_ptr_array_unref(annotation->instructions);
    g_ptr_array_unref(annotation->warnings);
    g_string_chunk_free(annotation->strings);
    g_free(annotation);
}
