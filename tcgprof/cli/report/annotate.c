/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Source lines and instructions with their costs. annotate-host.c has the generated code. */
#include "report/annotate.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/text.h"
#include "code/source.h"
#include "report/sampled.h"
#include "table/terminal.h"

static gboolean shows_time(const Annotator *annotator)
{
    return time_beside(annotator->annotation->profile, annotator->annotation->event) >= 0;
}

/* For a row that has no Time, in the place of those columns. */
static void skip_time(Annotator *annotator)
{
    table_add_empties(annotator->table, shows_time(annotator) ? TIME_COLUMNS : 0);
}

static void begin_section(Annotator *annotator, const char *path, gboolean is_source)
{
    g_autofree char *heading =
        text_relative_path(path, is_source ? annotator->annotation->profile->source_root : NULL);
    gboolean is_guest = annotator->annotation->is_guest;

    write_gap(annotator->format, annotator->out);
    write_heading(annotator->format, annotator->out, "%s", heading);
    if (annotator->table) {
        return;
    }
    Table *table = annotator->table = table_new();
    table_add_column(table, "kind", NULL, COLUMN_TEXT);
    table_add_column(table, "percent", "%", COLUMN_NUMBER);
    table_add_column(table, "self", is_guest ? "own code" : "self", COLUMN_NUMBER);
    table_add_column(table, "called", is_guest ? "helpers" : "callees", COLUMN_NUMBER);
    table_add_column(table, "count", is_guest && !is_source ? "Gi" : NULL, COLUMN_NUMBER);
    table_mark_optional(table);
    if (shows_time(annotator)) {
        time_add_columns(table);
    }
    table_add_column(table, "file", NULL, COLUMN_PATH);
    table_add_column(table, "line", is_source ? "line" : NULL, COLUMN_NUMBER);
    table_add_column(table, "address", is_source ? NULL : "address", COLUMN_NUMBER);
    table_add_column(table, "text", "", COLUMN_TEXT);
    table_add_column(table, NULL, is_source ? NULL : "", COLUMN_PATH);
}

void annotator_end(Annotator *annotator)
{
    if (annotator->table) {
        table_write(annotator->table, annotator->format, annotator->out);
        g_clear_pointer(&annotator->table, table_free);
    }
}

static void end_section(Annotator *annotator)
{
    if (format_is_for_people(annotator->format)) {
        annotator_end(annotator);
    }
}

/* People get a blank for zero, which lets the eye find the costs. */
static void add_cost(Annotator *annotator, Sampling sampling, Count count)
{
    if (count > 0 || !format_is_for_people(annotator->format)) {
        table_add_cost(annotator->table, sampling, count);
    } else {
        table_add_empty(annotator->table);
    }
}

static void add_place(Table *table, const AnnotatedLine *row, gboolean has_address)
{
    table_add_text(table, row->file);
    if (row->line > 0) {
        table_add_line_number(table, row->line);
    } else {
        table_add_empty(table);
    }
    if (has_address) {
        table_add_textf(table, "0x%" PRIx64, row->address);
    } else {
        table_add_empty(table);
    }
}

/* A row with only text, which comes after eight columns and those of Time. */
static void add_remark(Annotator *annotator, const char *text)
{
    table_add_empties(annotator->table, 8);
    skip_time(annotator);
    table_add_text(annotator->table, text);
    table_end_row(annotator->table);
}

static void add_call(Annotator *annotator, const AnnotatedLine *row, const AnnotatedCall *call,
                     gboolean has_address)
{
    Table *table = annotator->table;

    if (format_is_for_people(annotator->format)) {
        g_autofree char *count = count_to_text(call->count);
        g_autofree char *text = g_strdup_printf("  -> %s (%sx)", call->callee->name, count);
        add_remark(annotator, text);
        return;
    }
    table_add_text(table, has_address ? "instruction-call" : "line-call");
    table_add_empties(table, 2);
    table_add_count(table, call->cost);
    table_add_count(table, call->count);
    skip_time(annotator);
    add_place(table, row, has_address);
    table_add_text(table, call->callee->name);
    table_end_row(table);
}

static void add_jump(Annotator *annotator, const AnnotatedLine *row, const Jump *jump)
{
    Table *table = annotator->table;

    if (format_is_for_people(annotator->format)) {
        g_autofree char *taken = count_to_text(jump->taken);
        g_autofree char *all = count_to_text(jump->executed);
        g_autofree char *text =
            jump->is_conditional
                ? g_strdup_printf("  => 0x%" PRIx64 " (taken %s of %s times)", jump->target_address,
                                  taken, all)
                : g_strdup_printf("  => 0x%" PRIx64 " (%sx)", jump->target_address, taken);
        add_remark(annotator, text);
        return;
    }
    table_add_text(table, jump->is_conditional ? "branch" : "jump");
    table_add_percent(table, jump->taken, jump->is_conditional ? jump->executed : 0);
    table_add_empties(table, 2);
    table_add_count(table, jump->taken);
    skip_time(annotator);
    add_place(table, row, TRUE);
    table_add_textf(table, "0x%" PRIx64, jump->target_address);
    table_end_row(table);
}

static void add_row(Annotator *annotator, const AnnotatedLine *row, gboolean has_address,
                    const char *text, const char *origin)
{
    const Annotation *annotation = annotator->annotation;
    Table *table = annotator->table;
    Count cost = count_sum(row->self, row->called);
    Sampling sampling = sampling_in(annotation->profile, annotation->event);

    table_add_text(table, has_address ? "instruction" : "line");
    table_add_cost_share(table, sampling, cost,
                         cost ? count_sum(annotation->self, annotation->called) : 0);
    add_cost(annotator, sampling, row->self);
    add_cost(annotator, sampling, row->called);
    if (annotation->is_guest) {
        add_cost(annotator, (Sampling){0}, row->executions);
    } else {
        table_add_empty(table);
    }
    if (shows_time(annotator)) {
        time_add_cells(
            table, annotation->profile,
            (TimeRow){cost, row->time, row->part == PART_ENTRY || row->part == PART_EXIT},
            (TimeRow){count_sum(annotation->self, annotation->called), annotation->time, FALSE});
    }
    add_place(table, row, has_address);
    table_add_text(table, text);
    table_add_text(table, origin);
    for (guint i = 0; row->calls && i < row->calls->len; i++) {
        add_call(annotator, row, &g_array_index(row->calls, AnnotatedCall, i), has_address);
    }
}

/* The lines from `first` to `last` that the file has. */
static void add_context(Annotator *annotator, const Source *source, guint64 first, guint64 last)
{
    for (guint64 line = first; line <= MIN(last, source->n_lines); line++) {
        add_row(annotator, &(AnnotatedLine){.line = line}, FALSE, source_line(source, line), NULL);
    }
}

static void warn_if_stale(const Annotator *annotator, const Source *source, guint64 last_line)
{
    struct stat binary;

    if (last_line > source->n_lines) {
        print_warning("%s has only %u lines, so it is not the source that was compiled",
                      source->path, source->n_lines);
    } else if (stat(annotator->annotation->binary, &binary) == 0 &&
               source->changed > binary.st_mtime) {
        print_warning("%s is newer than %s, so its lines may have moved", source->path,
                      text_basename(annotator->annotation->binary));
    }
}

static void write_file(Annotator *annotator, AnnotatedLine *const *rows, guint n_rows,
                       const char *const *folders, guint context)
{
    const char *file = rows[0]->file;
    gboolean is_known = rows[n_rows - 1]->line > 0;
    g_autoptr(Source) source = is_known ? source_open(file, folders) : NULL;
    gboolean has_context = source && format_is_for_people(annotator->format);
    guint64 shown = 0;

    if (source) {
        warn_if_stale(annotator, source, rows[n_rows - 1]->line);
    } else if (is_known) {
        print_warning("cannot find %s; --source-dir names a folder to look in", file);
    }
    begin_section(annotator, source ? source->path : file, TRUE);
    for (guint i = 0; i < n_rows; i++) {
        guint64 line = rows[i]->line;
        if (has_context && line > 0) {
            guint64 first = MAX(shown + 1, line - MIN(line, context));
            if (shown > 0 && first > shown + 1) {
                add_remark(annotator, "...");
            }
            add_context(annotator, source, first, line - 1);
        }
        add_row(annotator, rows[i], FALSE,
                line == 0 ? "(no line information)"
                : source  ? source_line(source, line)
                          : "",
                NULL);
        if (has_context && line > 0 && line <= source->n_lines) {
            shown = MIN(line + context, i + 1 < n_rows ? rows[i + 1]->line - 1 : G_MAXUINT64);
            add_context(annotator, source, line + 1, shown);
        }
    }
    end_section(annotator);
}

void annotator_write_source(Annotator *annotator, const char *const *folders, guint context)
{
    const GPtrArray *lines = annotator->annotation->lines;
    AnnotatedLine *const *rows = (AnnotatedLine *const *)lines->pdata;

    for (guint first = 0, end = 0; first < lines->len; first = end) {
        while (end < lines->len && rows[end]->file == rows[first]->file) {
            end++;
        }
        write_file(annotator, rows + first, end - first, folders, context);
    }
}

void annotator_write_instructions(Annotator *annotator, const GArray *jumps)
{
    const GPtrArray *rows = annotator->annotation->instructions;
    const AnnotatedLine *previous = NULL;
    guint next_jump = 0;

    begin_section(annotator, annotator->annotation->binary, FALSE);
    FOREACH (const AnnotatedLine, row, rows) {
        gboolean is_new_line =
            !previous || previous->line != row->line || previous->file != row->file;
        g_autofree char *origin =
            is_new_line && row->line > 0
                ? g_strdup_printf("%s:%" PRIu64, text_basename(row->file), row->line)
                : NULL;
        add_row(annotator, row, TRUE, row->part == PART_BODY ? row->text : part_titles[row->part],
                origin);
        for (; next_jump < jumps->len; next_jump++) {
            const Jump *jump = &g_array_index(jumps, Jump, next_jump);
            if (jump->address > row->address) {
                break;
            }
            if (jump->address == row->address) {
                add_jump(annotator, row, jump);
            }
        }
        previous = row;
    }
    end_section(annotator);
}
