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

static void cause_clear(gpointer data)
{
    g_free(((Cause *)data)->name);
}

Outcome *outcome_new(const char *name, const char *target)
{
    Outcome *outcome = g_new0(Outcome, 1);

    outcome->name = g_strdup(name);
    outcome->target = g_strdup(target);
    outcome->differences = g_ptr_array_new_with_free_func(g_free);
    outcome->notes = g_ptr_array_new_with_free_func(g_free);
    outcome->causes = g_array_new(FALSE, FALSE, sizeof(Cause));
    g_array_set_clear_func(outcome->causes, cause_clear);
    return outcome;
}

void outcome_free(Outcome *outcome)
{
    g_free(outcome->name);
    g_free(outcome->target);
    g_free(outcome->limit);
    g_free(outcome->problem);
    g_ptr_array_unref(outcome->differences);
    g_ptr_array_unref(outcome->notes);
    g_array_unref(outcome->causes);
    g_free(outcome->old_profile);
    g_free(outcome->new_profile);
    g_free(outcome);
}

gboolean outcome_is_bad(const Outcome *outcome)
{
    return outcome->verdict <= VERDICT_INCOMPARABLE;
}

/* A change too small for a percentage to show is given as a count. */
static char *change_text(const Outcome *outcome)
{
    gint64 delta = (gint64)outcome->new - (gint64)outcome->old;
    double percent = outcome->old ? 100.0 * delta / outcome->old : 0;

    if (!delta) {
        return g_strdup("0");
    }
    if (fabs(percent) < 0.001) {
        g_autofree char *size = count_to_text(ABS(delta));
        return g_strconcat(delta > 0 ? "+" : "-", size, NULL);
    }
    return g_strdup_printf("%+.*f%%", fabs(percent) < 1 ? 3 : 2, percent);
}

char *outcome_cell(const Outcome *outcome)
{
    const char *verdict = verdict_names[outcome->verdict];

    if (!outcome->has_old || !outcome->has_new) {
        return g_strdup(verdict);
    }
    g_autofree char *change = change_text(outcome);
    gboolean is_ok = outcome->verdict == VERDICT_OK;
    return g_strconcat(is_ok ? "" : verdict, is_ok ? "" : " ",
                       outcome->output_changed ? "(output changed) " : "", change, NULL);
}

char *outcome_headline(const Outcome *outcome)
{
    const char *verdict = verdict_names[outcome->verdict];
    g_autofree char *old = count_to_text(outcome->old);
    g_autofree char *new = count_to_text(outcome->new);

    if (outcome->problem) {
        return g_strdup_printf("%s: %s", verdict, outcome->problem);
    }
    if (!outcome->has_new) {
        return g_strdup_printf("%s: it is in the baseline, but not in the suite", verdict);
    }
    if (!outcome->has_old) {
        return g_strdup_printf("%s: %s %s, and nothing to compare with", verdict, new,
                               outcome->event);
    }
    g_autofree char *change = change_text(outcome);
    return g_strdup_printf("%s: %s went from %s to %s (%s), and the limit is %s", verdict,
                           outcome->event, old, new, change, outcome->limit);
}

guint check_count(const Check *check, Verdict verdict)
{
    guint count = 0;

    for (guint i = 0; i < check->outcomes->len; i++) {
        count += ((const Outcome *)check->outcomes->pdata[i])->verdict == verdict;
    }
    return count;
}

char *check_summary(const Check *check)
{
    GString *text = g_string_new(check->outcomes->len ? "" : "no benchmarks");

    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        guint count = check_count(check, verdict);
        if (count) {
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", count,
                                   verdict_names[verdict]);
        }
    }
    return g_string_free(text, FALSE);
}

/* `sentences` keeps the order in which they were first seen, and `subjects` their outcomes. */
static void gather(GPtrArray *sentences, GHashTable *subjects, const GPtrArray *said,
                   Outcome *outcome)
{
    for (guint i = 0; i < said->len; i++) {
        GPtrArray *outcomes = g_hash_table_lookup(subjects, said->pdata[i]);
        if (!outcomes) {
            outcomes = g_ptr_array_new();
            g_hash_table_insert(subjects, said->pdata[i], outcomes);
            g_ptr_array_add(sentences, said->pdata[i]);
        }
        g_ptr_array_add(outcomes, outcome);
    }
}

static char *remark(const char *sentence, const GPtrArray *outcomes)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(outcomes->len, LABELS_IN_REMARK); i++) {
        const Outcome *outcome = outcomes->pdata[i];
        g_autofree char *label = benchmark_label(outcome->name, outcome->target);
        g_string_append_printf(text, "%s%s", i ? ", " : "", label);
    }
    if (outcomes->len > LABELS_IN_REMARK) {
        g_string_append_printf(text, " and %u more", outcomes->len - LABELS_IN_REMARK);
    }
    g_string_append_printf(text, ": %s", sentence);
    return g_string_free(text, FALSE);
}

GPtrArray *check_remarks(const Check *check)
{
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    g_autoptr(GHashTable) subjects =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < check->outcomes->len; i++) {
        Outcome *outcome = check->outcomes->pdata[i];
        gather(sentences, subjects, outcome->differences, outcome);
        gather(sentences, subjects, outcome->notes, outcome);
    }
    for (guint i = 0; i < sentences->len; i++) {
        const char *sentence = sentences->pdata[i];
        g_ptr_array_add(remarks, remark(sentence, g_hash_table_lookup(subjects, sentence)));
    }
    return remarks;
}

char *cause_detail(const Cause *cause)
{
    g_autofree char *old_calls = count_to_text(cause->old_calls);
    g_autofree char *new_calls = count_to_text(cause->new_calls);

    if (cause->old_is_bound) {
        return g_strdup("or more: too cheap before to be listed");
    }
    if (!cause->old_calls && !cause->new_calls) {
        return g_strdup("");
    }
    if (cause->old_calls != cause->new_calls) {
        return g_strdup_printf("calls went from %s to %s", old_calls, new_calls);
    }
    return g_strdup_printf("%+.2f in each of %s calls",
                           ((double)cause->new - (double)cause->old) / cause->new_calls, new_calls);
}

Table *outcome_causes_table(const Outcome *outcome)
{
    Table *table = table_new();

    table_add_column(table, "name", "cause", COLUMN_TEXT);
    table_add_column(table, "kind", "kind", COLUMN_TEXT);
    table_add_column(table, "old", "old", COLUMN_NUMBER);
    table_add_column(table, "new", "new", COLUMN_NUMBER);
    table_add_column(table, "change", "change", COLUMN_NUMBER);
    table_add_column(table, NULL, "", COLUMN_TEXT);
    for (guint i = 0; i < outcome->causes->len; i++) {
        const Cause *cause = &g_array_index(outcome->causes, Cause, i);
        g_autofree char *detail = cause_detail(cause);
        table_add_text(table, cause->name);
        table_add_text(table, cause->kind);
        if (cause->old_is_bound) {
            table_add_empty(table);
        } else {
            table_add_count(table, cause->old);
        }
        table_add_count(table, cause->new);
        table_add_delta(table, (gint64)cause->new - (gint64)cause->old);
        table_add_text(table, detail);
    }
    return table;
}
