/* Source lines and instructions with their costs. margin-host.c has the generated code. */
#include "report/annotate.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/text.h"
#include "code/source.h"
#include "table/terminal.h"

static void begin_section(Margin *margin, const char *path, gboolean is_source)
{
    g_autofree char *heading = text_tidy_path(path);
    gboolean is_guest = margin->annotation->is_guest;

    write_gap(margin->format, margin->out);
    write_heading(margin->format, margin->out, "%s", heading);
    if (margin->table) {
        return;
    }
    Table *table = margin->table = table_new();
    table_add_column(table, "kind", NULL, COLUMN_TEXT);
    table_add_column(table, "percent", "%", COLUMN_NUMBER);
    table_add_column(table, "self", is_guest ? "own code" : "self", COLUMN_NUMBER);
    table_add_column(table, "called", is_guest ? "helpers" : "callees", COLUMN_NUMBER);
    table_add_column(table, "count", is_guest && !is_source ? "Gi" : NULL, COLUMN_NUMBER);
    table_mark_optional(table);
    table_add_column(table, "file", NULL, COLUMN_PATH);
    table_add_column(table, "line", is_source ? "line" : NULL, COLUMN_NUMBER);
    table_add_column(table, "address", is_source ? NULL : "address", COLUMN_NUMBER);
    table_add_column(table, "text", "", COLUMN_TEXT);
    table_add_column(table, NULL, is_source ? NULL : "", COLUMN_PATH);
}

void margin_end(Margin *margin)
{
    if (margin->table) {
        table_write(margin->table, margin->format, margin->out);
        g_clear_pointer(&margin->table, table_free);
    }
}

static void end_section(Margin *margin)
{
    if (format_is_for_people(margin->format)) {
        margin_end(margin);
    }
}

/* People get a blank for zero, which lets the eye find the costs. */
static void add_count(Margin *margin, Count count)
{
    if (count > 0 || !format_is_for_people(margin->format)) {
        table_add_count(margin->table, count);
    } else {
        table_add_empty(margin->table);
    }
}

static void add_place(Table *table, const Spot *spot, gboolean has_address)
{
    table_add_text(table, spot->file);
    if (spot->line > 0) {
        table_add_line_number(table, spot->line);
    } else {
        table_add_empty(table);
    }
    if (has_address) {
        table_add_textf(table, "0x%" PRIx64, spot->address);
    } else {
        table_add_empty(table);
    }
}

static void add_empties(Table *table, guint count)
{
    for (guint i = 0; i < count; i++) {
        table_add_empty(table);
    }
}

/* A row with only text, which is in the ninth column. */
static void add_remark(Table *table, const char *text)
{
    add_empties(table, 8);
    table_add_text(table, text);
    table_end_row(table);
}

static void add_call(Margin *margin, const Spot *spot, const SpotCall *call, gboolean has_address)
{
    Table *table = margin->table;

    if (format_is_for_people(margin->format)) {
        g_autofree char *count = count_to_text(call->count);
        g_autofree char *text = g_strdup_printf("  -> %s (%sx)", call->callee->name, count);
        add_remark(table, text);
        return;
    }
    table_add_text(table, has_address ? "instruction-call" : "line-call");
    add_empties(table, 2);
    table_add_count(table, call->cost);
    table_add_count(table, call->count);
    add_place(table, spot, has_address);
    table_add_text(table, call->callee->name);
    table_end_row(table);
}

static void add_spot(Margin *margin, const Spot *spot, gboolean has_address, const char *text,
                     const char *origin)
{
    const Annotation *annotation = margin->annotation;
    Table *table = margin->table;
    Count cost = count_sum(spot->self, spot->called);

    table_add_text(table, has_address ? "instruction" : "line");
    table_add_percent(table, cost, cost ? count_sum(annotation->self, annotation->called) : 0);
    add_count(margin, spot->self);
    add_count(margin, spot->called);
    if (annotation->is_guest) {
        add_count(margin, spot->executions);
    } else {
        table_add_empty(table);
    }
    add_place(table, spot, has_address);
    table_add_text(table, text);
    table_add_text(table, origin);
    for (guint i = 0; spot->calls && i < spot->calls->len; i++) {
        add_call(margin, spot, &g_array_index(spot->calls, SpotCall, i), has_address);
    }
}

/* The lines from `first` to `last` that the file has. */
static void add_context(Margin *margin, const Source *source, guint64 first, guint64 last)
{
    for (guint64 line = first; line <= MIN(last, source->n_lines); line++) {
        add_spot(margin, &(Spot){.line = line}, FALSE, source_line(source, line), NULL);
    }
}

static void warn_if_stale(const Margin *margin, const Source *source, guint64 last_line)
{
    struct stat binary;

    if (last_line > source->n_lines) {
        print_warning("%s has only %u lines, so it is not the source that was compiled",
                      source->path, source->n_lines);
    } else if (stat(margin->annotation->binary, &binary) == 0 &&
               source->changed > binary.st_mtime) {
        print_warning("%s is newer than %s, so its lines may have moved", source->path,
                      text_basename(margin->annotation->binary));
    }
}

static void write_file(Margin *margin, Spot *const *spots, guint n_spots,
                       const char *const *folders, guint context)
{
    const char *file = spots[0]->file;
    gboolean is_known = spots[n_spots - 1]->line > 0;
    g_autoptr(Source) source = is_known ? source_open(file, folders) : NULL;
    gboolean has_context = source && format_is_for_people(margin->format);
    guint64 shown = 0;

    if (source) {
        warn_if_stale(margin, source, spots[n_spots - 1]->line);
    } else if (is_known) {
        print_warning("cannot find %s; --source-dir names a folder to look in", file);
    }
    begin_section(margin, source ? source->path : file, TRUE);
    for (guint i = 0; i < n_spots; i++) {
        guint64 line = spots[i]->line;
        if (has_context && line > 0) {
            guint64 first = MAX(shown + 1, line - MIN(line, context));
            if (shown > 0 && first > shown + 1) {
                add_remark(margin->table, "...");
            }
            add_context(margin, source, first, line - 1);
        }
        add_spot(margin, spots[i], FALSE,
                 line == 0 ? "(no line information)"
                 : source  ? source_line(source, line)
                           : "",
                 NULL);
        if (has_context && line > 0 && line <= source->n_lines) {
            shown = MIN(line + context, i + 1 < n_spots ? spots[i + 1]->line - 1 : G_MAXUINT64);
            add_context(margin, source, line + 1, shown);
        }
    }
    end_section(margin);
}

void margin_write_source(Margin *margin, const char *const *folders, guint context)
{
    const GPtrArray *lines = margin->annotation->lines;
    Spot *const *spots = (Spot *const *)lines->pdata;

    for (guint first = 0, end = 0; first < lines->len; first = end) {
        while (end < lines->len && spots[end]->file == spots[first]->file) {
            end++;
        }
        write_file(margin, spots + first, end - first, folders, context);
    }
}

void margin_write_instructions(Margin *margin)
{
    const GPtrArray *spots = margin->annotation->instructions;
    const Spot *previous = NULL;

    begin_section(margin, margin->annotation->binary, FALSE);
    for (guint i = 0; i < spots->len; i++) {
        const Spot *spot = spots->pdata[i];
        gboolean is_new_line =
            !previous || previous->line != spot->line || previous->file != spot->file;
        g_autofree char *origin =
            is_new_line && spot->line > 0
                ? g_strdup_printf("%s:%" PRIu64, text_basename(spot->file), spot->line)
                : NULL;
        add_spot(margin, spot, TRUE, spot->part == PART_BODY ? spot->text : part_titles[spot->part],
                 origin);
        previous = spot;
    }
    end_section(margin);
}
