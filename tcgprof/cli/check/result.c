/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/result.h"

#include <math.h>

#define LABELS_IN_REMARK 3

const char *const verdict_names[VERDICT_COUNT] = {
    "failed", "regressed", "incomparable", "improved", "new", "missing", "ok",
};

char *benchmark_label(const char *name, const char *target)
{
    return g_strconcat(name, *target ? "@" : "", target, NULL);
}

Result *result_new(const char *name, const char *target)
{
    Result *result = g_new0(Result, 1);

    result->name = g_strdup(name);
    result->target = g_strdup(target);
    result->differences = g_ptr_array_new_with_free_func(g_free);
    result->notes = g_ptr_array_new_with_free_func(g_free);
    result->causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    return result;
}

void result_free(Result *result)
{
    g_free(result->name);
    g_free(result->target);
    g_free(result->command);
    g_free(result->limit);
    g_free(result->problem);
    g_free(result->old_build.emulator);
    g_free(result->old_build.failure);
    g_free(result->new_build.emulator);
    g_free(result->new_build.failure);
    g_free(result->explanation);
    g_ptr_array_unref(result->differences);
    g_ptr_array_unref(result->notes);
    g_array_unref(result->causes);
    g_free(result->old_profile);
    g_free(result->new_profile);
    g_free(result);
}

gboolean result_is_bad(const Result *result)
{
    return result->verdict <= VERDICT_INCOMPARABLE;
}

void table_add_amount(Table *table, Count count, Count units)
{
    if (units) {
        table_add_ratio(table, count, units);
    } else {
        table_add_count(table, count);
    }
}

void table_add_change(Table *table, Count old, Count new, Count units)
{
    gint64 delta = (gint64) new - (gint64)old;

    if (units) {
        table_add_number(table, (double)delta / (double)units);
    } else {
        table_add_delta(table, delta);
    }
}

char *amount_to_text(Count count, Count units)
{
    return units ? cell_to_text(&(Cell){.kind = CELL_NUMBER, .real = (double)count / (double)units})
                 : count_to_text(count);
}

/* A change too small for a percentage to show is given as a count. */
static char *change_text(const Result *result)
{
    gint64 delta = (gint64)result->new - (gint64)result->old;
    double percent = result->old ? 100.0 * delta / result->old : 0;

    if (!delta) {
        return g_strdup("0");
    }
    if (fabs(percent) < 0.001) {
        g_autofree char *size = amount_to_text(ABS(delta), result->units);
        return g_strconcat(delta > 0 ? "+" : "-", size, NULL);
    }
    return g_strdup_printf("%+.*f%%", fabs(percent) < 1 ? 3 : 2, percent);
}

char *result_cell(const Result *result)
{
    const char *verdict = verdict_names[result->verdict];

    if (!result->has_old || !result->has_new) {
        return g_strdup(verdict);
    }
    g_autofree char *change = change_text(result);
    gboolean is_ok = result->verdict == VERDICT_OK;
    return g_strconcat(is_ok ? "" : verdict, is_ok ? "" : " ",
                       result->output_changed ? "(output changed) " : "", change, NULL);
}

char *time_change_text(const TimePairs *pairs)
{
    TimeChange change = time_pairs_change(pairs);

    return g_strdup_printf("%+.1f%% (%+.1f%% to %+.1f%%): %s", change.percent, change.low,
                           change.high, time_change_finding(change));
}

char *result_headline(const Result *result)
{
    const char *verdict = verdict_names[result->verdict];
    g_autofree char *old = amount_to_text(result->old, result->units);
    g_autofree char *new = amount_to_text(result->new, result->units);

    if (result->problem) {
        return g_strdup_printf("%s: %s", verdict, result->problem);
    }
    if (!result->has_new) {
        return g_strdup_printf("%s: it is in the baseline, but not in the suite", verdict);
    }
    if (!result->has_old) {
        return g_strdup_printf("%s: %s %s, and nothing to compare with", verdict, new,
                               result->event);
    }
    g_autofree char *change = change_text(result);
    g_autofree char *time = result->cpu_time.count ? time_change_text(&result->cpu_time) : NULL;
    return g_strdup_printf("%s: %s went from %s to %s (%s), and the limit is %s%s%s", verdict,
                           result->event, old, new, change, result->limit,
                           time ? ". CPU time changed by " : "", time ? time : "");
}

guint check_count(const Check *check, Verdict verdict)
{
    guint count = 0;

    for (guint i = 0; i < check->results->len; i++) {
        count += ((const Result *)check->results->pdata[i])->verdict == verdict;
    }
    return count;
}

char *check_summary(const Check *check)
{
    GString *text = g_string_new(check->results->len ? "" : "no benchmarks");

    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        guint count = check_count(check, verdict);
        if (count) {
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", count,
                                   verdict_names[verdict]);
        }
    }
    return g_string_free(text, FALSE);
}

/* `sentences` keeps the order in which they were first seen, and `subjects` their results. */
static void gather(GPtrArray *sentences, GHashTable *subjects, char *sentence, Result *result)
{
    GPtrArray *results = g_hash_table_lookup(subjects, sentence);

    if (!results) {
        results = g_ptr_array_new();
        g_hash_table_insert(subjects, sentence, results);
        g_ptr_array_add(sentences, sentence);
    }
    g_ptr_array_add(results, result);
}

static char *remark(const char *sentence, const GPtrArray *results)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(results->len, LABELS_IN_REMARK); i++) {
        const Result *result = results->pdata[i];
        g_autofree char *label = benchmark_label(result->name, result->target);
        g_string_append_printf(text, "%s%s", i ? ", " : "", label);
    }
    if (results->len > LABELS_IN_REMARK) {
        g_string_append_printf(text, " and %u more", results->len - LABELS_IN_REMARK);
    }
    g_string_append_printf(text, ": %s", sentence);
    return g_string_free(text, FALSE);
}

static GPtrArray *list_remarks(const Check *check, gboolean wants_obstacles)
{
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    g_autoptr(GHashTable) subjects =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);

    FOREACH (Result, result, check->results) {
        gboolean is_incomparable = result->verdict == VERDICT_INCOMPARABLE;

        if (wants_obstacles && is_incomparable && result->problem) {
            gather(sentences, subjects, result->problem, result);
        }
        for (guint i = 0; is_incomparable == wants_obstacles && i < result->differences->len; i++) {
            gather(sentences, subjects, result->differences->pdata[i], result);
        }
        for (guint i = 0; !wants_obstacles && i < result->notes->len; i++) {
            gather(sentences, subjects, result->notes->pdata[i], result);
        }
    }
    FOREACH (const char, sentence, sentences) {
        g_ptr_array_add(remarks, remark(sentence, g_hash_table_lookup(subjects, sentence)));
    }
    return remarks;
}

GPtrArray *check_obstacles(const Check *check)
{
    return list_remarks(check, TRUE);
}

GPtrArray *check_remarks(const Check *check)
{
    return list_remarks(check, FALSE);
}

char *cause_detail(const Cause *cause)
{
    g_autofree char *old_calls = amount_to_text(cause->old_calls, cause->units);
    g_autofree char *new_calls = amount_to_text(cause->new_calls, cause->units);

    if (cause->old_is_bound) {
        return g_strdup("or more: too cheap before to be listed");
    }
    if (!cause->old_calls && !cause->new_calls) {
        return g_strdup("");
    }
    if (cause->old_calls != cause->new_calls && cause->old_calls && cause->new_calls) {
        return g_strdup_printf("calls %s -> %s, each %.1f -> %.1f", old_calls, new_calls,
                               (double)cause->old / cause->old_calls,
                               (double)cause->new / cause->new_calls);
    }
    if (cause->old_calls != cause->new_calls) {
        return g_strdup_printf("calls %s -> %s", old_calls, new_calls);
    }
    return g_strdup_printf("%+.2f in each of %s calls",
                           ((double)cause->new - (double)cause->old) / cause->new_calls, new_calls);
}

Table *result_causes_table(const Result *result)
{
    Table *table = table_new();

    table_add_column(table, "name", "cause", COLUMN_TEXT);
    table_add_column(table, "kind", "kind", COLUMN_TEXT);
    table_add_column(table, "old", "old", COLUMN_NUMBER);
    table_add_column(table, "new", "new", COLUMN_NUMBER);
    table_add_column(table, "change", "change", COLUMN_NUMBER);
    table_add_column(table, NULL, "", COLUMN_TEXT);
    FOREACH_ITEM (const Cause, cause, result->causes) {
        g_autofree char *detail = cause_detail(cause);
        table_add_text(table, cause->name);
        table_add_text(table, cause->kind);
        if (cause->old_is_bound) {
            table_add_empty(table);
        } else {
            table_add_amount(table, cause->old, cause->units);
        }
        table_add_amount(table, cause->new, cause->units);
        table_add_change(table, cause->old, cause->new, cause->units);
        table_add_text(table, detail);
    }
    return table;
}

static void add_time(Table *table, const TimePairs *pairs)
{
    g_autofree char *text = time_change_text(pairs);

    table_add_text(table, text);
}

Table *check_times_table(const Check *check)
{
    Table *table = table_new();

    table_add_column(table, NULL, "benchmark", COLUMN_TEXT);
    table_add_column(table, NULL, "pairs", COLUMN_NUMBER);
    table_add_column(table, NULL, "CPU time (95% interval)", COLUMN_NUMBER);
    table_add_column(table, NULL, "elapsed time (95% interval)", COLUMN_NUMBER);
    FOREACH (const Result, result, check->results) {
        g_autofree char *label = benchmark_label(result->name, result->target);

        if (result->cpu_time.count) {
            table_add_text(table, label);
            table_add_count(table, result->cpu_time.count);
            add_time(table, &result->cpu_time);
            add_time(table, &result->elapsed_time);
        }
    }
    return table;
}
