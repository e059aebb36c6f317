/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/overview.h"

#include "query/group.h"

typedef struct Figure {
    const char *key;
    Count value;
    Count per; /* the divisor; 0 if the profile does not say */
} Figure;

enum {
    PER_TB,
    PER_GUEST_INSN,
    BYTES_PER_GUEST_INSN,
    FIGURE_COUNT
};

/* A profile without translated-code has the TBs of each guest function. */
static Count translated_tbs(const Profile *profile)
{
    Count tbs = 0;

    FOREACH_ITEM (const Record, record, profile->records[RECORD_TRANSLATED]) {
        tbs = count_sum(tbs, record->calls);
    }
    return MAX(tbs, profile->translated.tbs);
}

static Figure figure_of(const Profile *profile, guint index)
{
    const TranslatedCode *code = &profile->translated;
    Count ir = profile->phases[PHASE_TRANSLATE][0];
    /* A sum may have parts without the record. */
    Count guest_insns = translated_tbs(profile) == code->tbs ? code->guest_insns : 0;
    const Figure figures[FIGURE_COUNT] = {
        {"host_per_tb", ir, translated_tbs(profile)},
        {"host_per_guest_instruction", ir, guest_insns},
        {"bytes_per_guest_instruction", code->host_bytes, code->guest_insns},
    };

    return figures[index];
}

static double quotient(Figure figure)
{
    return (double)figure.value / (double)MAX(figure.per, 1);
}

static char *rounded(Figure figure)
{
    return count_to_text((Count)(quotient(figure) + 0.5));
}

void overview_write_translator(const Profile *profile, Format format, FILE *out)
{
    g_autofree char *tbs = count_to_text(translated_tbs(profile));
    g_autofree char *flushes = count_to_text(profile->flushes);
    g_autofree char *insns = count_to_text(profile->translated.guest_insns);
    g_autofree char *per_tb = rounded(figure_of(profile, PER_TB));
    g_autofree char *per_insn = rounded(figure_of(profile, PER_GUEST_INSN));

    write_prose(format, out, "TBs translated: %s; buffer flushes: %s", tbs, flushes);
    if (translated_tbs(profile) > 0) {
        write_prose(format, out, "Translating a TB: %s host instructions", per_tb);
    }
    if (figure_of(profile, PER_GUEST_INSN).per > 0) {
        write_prose(format, out,
                    "Translating a guest instruction: %s host instructions, for %.1f bytes of code "
                    "(%s translated)",
                    per_insn, quotient(figure_of(profile, BYTES_PER_GUEST_INSN)), insns);
    }
}

typedef struct KindTotal {
    const CauseKind *kind;
    gboolean can_occur; /* in this mode of QEMU's */
    Count calls;
    Count ir;
    char *costliest; /* a label, or NULL */
} KindTotal;

static void kind_total_clear(gpointer total)
{
    g_free(((KindTotal *)total)->costliest);
}

/* In the order of the keys. */
static GArray *total_kinds(const Profile *profile)
{
    GArray *totals = g_array_new(FALSE, FALSE, sizeof(KindTotal));

    g_array_set_clear_func(totals, kind_total_clear);
    FOREACH_KEY (by) {
        KindTotal total = {.kind = profile_cause_kind(profile, by->name),
                           .can_occur = !by->mode || g_strcmp0(by->mode, profile->qemu) == 0};
        if (!key_is_cause(by) || !total.kind) {
            continue;
        }
        g_autoptr(Grouping) grouping = grouping_new(profile, by, GROUP_EXACT, NULL);
        for (guint i = 0; grouping && i < grouping->groups->len; i++) {
            const Group *group = grouping->groups->pdata[i];
            total.calls = count_sum(total.calls, group->calls);
            total.ir = count_sum(total.ir, group->cost[0]);
            total.costliest = i == 0 ? g_strdup(group->name) : total.costliest;
        }
        g_array_append_val(totals, total);
    }
    return totals;
}

void overview_write_causes(const Profile *profile, Format format, FILE *out)
{
    g_autoptr(GArray) totals = total_kinds(profile);
    g_autoptr(Table) table = table_new();

    if (totals->len == 0) {
        return;
    }
    table_add_column(table, NULL, "cause", COLUMN_TEXT);
    table_add_column(table, NULL, "calls", COLUMN_NUMBER);
    table_add_column(table, NULL, "Ir", COLUMN_NUMBER);
    table_add_column(table, NULL, "%", COLUMN_NUMBER);
    table_add_column(table, NULL, "costliest", COLUMN_TEXT);
    FOREACH_ITEM (const KindTotal, total, totals) {
        if (total->kind->lack && !total->can_occur) {
            continue;
        }
        table_add_text(table, total->kind->name);
        if (total->kind->lack) {
            table_add_empties(table, 3);
            table_add_textf(table, "(%s)", total->kind->lack);
            continue;
        }
        table_add_count(table, total->calls);
        table_add_count(table, total->ir);
        table_add_percent(table, total->ir, profile->totals[0]);
        table_add_text(table, total->costliest);
    }
    table_write(table, format, out);
    write_gap(format, out);
}

typedef struct Headcount {
    const char *key;
    const char *singular;
    Count count;
} Headcount;

enum {
    HEADCOUNTS = 4
};

/* An execve begins no process and no thread. */
static void count_heads(const Profile *profile, Headcount counts[HEADCOUNTS])
{
    g_autoptr(GHashTable) programs = g_hash_table_new(NULL, NULL);
    Count processes = 0, threads = 0, lost = 0;

    FOREACH (const Process, process, profile->processes) {
        gboolean is_born = !g_str_equal(process->origin, "exec") || process->number == 1;
        g_hash_table_add(programs, (gpointer)process->program);
        processes += is_born;
        threads = count_sum(threads, MAX(process->n_threads, 1) - !is_born);
        lost += process->ending == ENDING_LOST;
    }
    counts[0] = (Headcount){"programs", "program", g_hash_table_size(programs)};
    counts[1] = (Headcount){"processes", "process", processes};
    counts[2] = (Headcount){"threads", "thread", threads};
    counts[3] = (Headcount){"lost", "lost", lost};
}

void overview_write_processes(const Profile *profile, Format format, FILE *out)
{
    Headcount counts[HEADCOUNTS];
    g_autoptr(GString) text = g_string_new(NULL);

    count_heads(profile, counts);
    for (const Headcount *head = counts; head < counts + HEADCOUNTS && head->count; head++) {
        g_autofree char *count = count_to_text(head->count);
        g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", count,
                               head->count == 1 ? head->singular : head->key);
    }
    if (text->len) {
        write_prose(format, out, "%s%s", text->str,
                    counts[HEADCOUNTS - 1].count ? " (`top --by process` says which)" : "");
    }
}

void overview_begin_row(Table *table, const char *section, const char *name)
{
    table_end_row(table);
    table_add_text(table, section);
    table_add_text(table, name);
}

void overview_add_rows(const Profile *profile, Table *table)
{
    g_autoptr(GArray) totals = total_kinds(profile);

    for (guint i = 0; profile->has_phases && i < FIGURE_COUNT; i++) {
        Figure figure = figure_of(profile, i);
        overview_begin_row(table, "translator", figure.key);
        table_add_ratio(table, figure.value, figure.per);
    }
    FOREACH_ITEM (const KindTotal, total, totals) {
        if (!total->kind->lack) {
            overview_begin_row(table, "cause", total->kind->name);
            table_add_count(table, total->ir);
            table_add_percent(table, total->ir, profile->totals[0]);
            overview_begin_row(table, "cause-calls", total->kind->name);
            table_add_count(table, total->calls);
        }
    }
    Headcount counts[HEADCOUNTS];
    count_heads(profile, counts);
    for (guint i = 0; profile->processes->len && i < HEADCOUNTS; i++) {
        overview_begin_row(table, "run", counts[i].key);
        table_add_count(table, counts[i].count);
    }
    table_end_row(table);
}

void overview_add_fields(const Profile *profile, json_t *document)
{
    g_autoptr(GArray) totals = total_kinds(profile);
    json_t *translator = json_object();
    json_t *causes = json_object();

    for (guint i = 0; profile->has_phases && i < FIGURE_COUNT; i++) {
        Figure figure = figure_of(profile, i);
        json_object_set_new(translator, figure.key,
                            figure.per ? json_real(quotient(figure)) : json_null());
    }
    FOREACH_ITEM (const KindTotal, total, totals) {
        json_object_set_new(causes, total->kind->name,
                            total->kind->lack
                                ? json_pack("{s:s}", "unknown", total->kind->lack)
                                : json_pack("{s:I, s:I}", "calls", (json_int_t)total->calls, "Ir",
                                            (json_int_t)total->ir));
    }
    Headcount counts[HEADCOUNTS];
    count_heads(profile, counts);
    for (guint i = 0; i < HEADCOUNTS; i++) {
        json_object_set_new(document, counts[i].key,
                            profile->processes->len ? json_integer((json_int_t)counts[i].count)
                                                    : json_null());
    }
    json_object_set_new(document, "translator", translator);
    json_object_set_new(document, "causes", causes);
}
