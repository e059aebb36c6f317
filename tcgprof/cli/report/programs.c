/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/programs.h"

#include "base/foreach.h"
#include "base/text.h"
#include "query/group.h"
#include "report/overview.h"

enum {
    MOST_PROGRAMS = 10,
    MOST_FILES = 5,
};

typedef struct Program {
    const char *path;
    Count runs;
    Count ir;
    Count phases[PHASE_COUNT + 1];
} Program;

/* Costliest first. */
static GArray *list_programs(const Profile *profile)
{
    GArray *programs = g_array_new(FALSE, TRUE, sizeof(Program));
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Grouping) grouping = grouping_new(profile, key_named("program"), GROUP_EXACT, NULL);

    g_array_set_size(programs, grouping ? grouping->groups->len : 0);
    for (guint i = 0; grouping && i < programs->len; i++) {
        const Group *group = grouping->groups->pdata[i];
        Program *program = &g_array_index(programs, Program, i);

        *program = (Program){g_intern_string(group->name), group->members, .ir = group->cost[0]};
        g_hash_table_insert(by_path, (gpointer)program->path, program);
    }
    FOREACH_ITEM (const Record, record, profile->records[RECORD_PHASE]) {
        Program *program =
            record->at.program ? g_hash_table_lookup(by_path, record->at.program) : NULL;

        if (program) {
            costs_add(&program->phases[record->at.phase], record->costs, 1);
        }
    }
    return programs;
}

static int compare_files(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const GuestFile *a = *(const GuestFile *const *)a_pointer;
    const GuestFile *b = *(const GuestFile *const *)b_pointer;
    int order = count_order(b->repeated_ir, a->repeated_ir);

    return order ? order : strcmp(a->path, b->path);
}

/* The files with code that was translated again, costliest first. `sum` gets their totals. */
static GPtrArray *list_repeats(const Profile *profile, GuestFile *sum)
{
    GPtrArray *files = g_ptr_array_new();

    *sum = (GuestFile){0};
    FOREACH_ITEM (GuestFile, file, profile->guest_files) {
        sum->repeated_tbs = count_sum(sum->repeated_tbs, file->repeated_tbs);
        sum->repeated_ir = count_sum(sum->repeated_ir, file->repeated_ir);
        sum->repeats_are_partial |= file->repeats_are_partial;
        if (file->repeated_tbs) {
            g_ptr_array_add(files, file);
        }
    }
    g_ptr_array_sort(files, compare_files);
    return files;
}

static void write_programs(const Profile *profile, const GArray *programs, Format format, FILE *out)
{
    g_autoptr(Table) table = table_new();
    gboolean has_phases = profile->has_phases;

    table_add_column(table, NULL, "runs", COLUMN_NUMBER);
    table_add_column(table, NULL, profile->events[0], COLUMN_NUMBER);
    table_add_column(table, NULL, "%", COLUMN_NUMBER);
    table_add_column(table, NULL, has_phases ? "start-up" : NULL, COLUMN_NUMBER);
    table_add_column(table, NULL, has_phases ? "translation" : NULL, COLUMN_NUMBER);
    table_add_column(table, NULL, "program", COLUMN_PATH);
    for (guint i = 0; i < MIN(programs->len, MOST_PROGRAMS); i++) {
        const Program *program = &g_array_index(programs, Program, i);
        Count whole = program->phases[PHASE_OTHER] < program->ir ? program->ir : 0;

        table_add_count(table, program->runs);
        table_add_count(table, program->ir);
        table_add_percent(table, program->ir, profile->totals[0]);
        table_add_percent(table, program->phases[PHASE_INIT], whole);
        table_add_percent(table, program->phases[PHASE_TRANSLATE], whole);
        table_add_text(table, program->path);
    }
    write_gap(format, out);
    table_write(table, format, out);
    if (programs->len > MOST_PROGRAMS) {
        write_prose(format, out, "`top --by program` has the other %u.",
                    programs->len - MOST_PROGRAMS);
    }
}

static void write_repeats(const Profile *profile, Format format, FILE *out)
{
    GuestFile sum;
    g_autoptr(GPtrArray) files = list_repeats(profile, &sum);
    g_autoptr(Table) table = table_new();

    if (files->len == 0) {
        return;
    }
    write_gap(format, out);
    write_prose(format, out,
                "%s%.1f%% of the run went on translating code that another process translated too:",
                sum.repeats_are_partial ? "At least " : "",
                100.0 * (double)sum.repeated_ir / (double)MAX(profile->totals[0], 1));
    table_add_column(table, NULL, "TBs", COLUMN_NUMBER);
    table_add_column(table, NULL, "Ir", COLUMN_NUMBER);
    table_add_column(table, NULL, "%", COLUMN_NUMBER);
    table_add_column(table, NULL, "guest file", COLUMN_PATH);
    for (guint i = 0; i < MIN(files->len, MOST_FILES); i++) {
        const GuestFile *file = files->pdata[i];

        table_add_count(table, file->repeated_tbs);
        table_add_count(table, file->repeated_ir);
        table_add_percent(table, file->repeated_ir, profile->totals[0]);
        table_add_text(table, file->path);
    }
    table_write(table, format, out);
}

void programs_write(const Profile *profile, Format format, FILE *out)
{
    g_autoptr(GArray) programs = list_programs(profile);

    if (profile->processes->len > 1 && programs->len > 0) {
        write_programs(profile, programs, format, out);
        write_repeats(profile, format, out);
    }
}

void programs_add_rows(const Profile *profile, Table *table)
{
    GuestFile sum;
    g_autoptr(GPtrArray) files = list_repeats(profile, &sum);

    FOREACH (const GuestFile, file, files) {
        overview_begin_row(table, "translated-again", file->path);
        table_add_count(table, file->repeated_ir);
        table_add_percent(table, file->repeated_ir, profile->totals[0]);
    }
}

void programs_add_fields(const Profile *profile, json_t *document)
{
    GuestFile sum;
    g_autoptr(GPtrArray) files = list_repeats(profile, &sum);
    g_autoptr(GArray) programs = list_programs(profile);
    json_t *by_program = json_array();
    json_t *by_file = json_array();

    FOREACH_ITEM (const Program, program, programs) {
        json_array_append_new(by_program,
                              json_pack("{s:s, s:I, s:I, s:I, s:I}", "program", program->path,
                                        "processes", (json_int_t)program->runs, "Ir",
                                        (json_int_t)program->ir, "init",
                                        (json_int_t)program->phases[PHASE_INIT], "translate",
                                        (json_int_t)program->phases[PHASE_TRANSLATE]));
    }
    FOREACH (const GuestFile, file, files) {
        json_array_append_new(by_file, json_pack("{s:s, s:I, s:I}", "file", file->path, "tbs",
                                                 (json_int_t)file->repeated_tbs, "Ir",
                                                 (json_int_t)file->repeated_ir));
    }
    json_object_set_new(document, "by_program", by_program);
    json_object_set_new(document, "translated_again",
                        json_pack("{s:I, s:I, s:b, s:o}", "tbs", (json_int_t)sum.repeated_tbs, "Ir",
                                  (json_int_t)sum.repeated_ir, "is_partial",
                                  sum.repeats_are_partial, "files", by_file));
}
