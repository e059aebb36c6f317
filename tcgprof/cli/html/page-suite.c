/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The page of a check: its benchmarks, and reports on the profiles of the largest regressions. */
#include "html/page.h"

#include "format/read.h"
#include "html/page-parts.h"

#define MAX_SUITE_REPORTS 20

static double rise_of(const Result *result)
{
    return result->has_old && result->has_new ? (double)result->new / (double)MAX(result->old, 1)
                                              : 0;
}

static int compare_problems(gconstpointer first, gconstpointer second)
{
    const Result *a = *(Result *const *)first;
    const Result *b = *(Result *const *)second;
    int order = count_order(a->verdict, b->verdict);

    return order ? order : (rise_of(b) > rise_of(a)) - (rise_of(b) < rise_of(a));
}

/* What keeps the check from passing: by verdict, then by rise, and then in the suite's order. */
static GPtrArray *rank_problems(const Check *check)
{
    GPtrArray *problems = g_ptr_array_new();

    FOREACH (Result, result, check->results) {
        if (result_is_bad(result)) {
            g_ptr_array_add(problems, result);
        }
    }
    g_ptr_array_sort(problems, compare_problems);
    return problems;
}

static json_t *kept_report(const Result *result, guint n_sharing, GError **error)
{
    g_autoptr(Profile) old = NULL;

    if (result->old_profile && !(old = profile_read(result->old_profile, READ_SITES, error))) {
        return NULL;
    }
    g_autoptr(Profile) new = profile_read(result->new_profile, READ_SITES, error);
    Profile *profiles[] = {old ? old : new, new};
    Subject subject = {.profiles = profiles,
                       .n_profiles = old ? 2 : 1,
                       .n_sharing = n_sharing,
                       .spec.event = result->counted_event};
    return new ? page_report(&subject, error) : NULL;
}

/* Takes `table`. NULL if it has no rows. */
static json_t *table_if_any(Table *table, const char *key)
{
    g_autoptr(Table) owned = table;

    return table_n_rows(owned) ? page_table_from(owned, key, NULL, NULL) : NULL;
}

static json_t *build_to_json(const BuildResult *build)
{
    return json_pack("{ss? ss?}", "emulator", build->emulator, "failure", build->failure);
}

/* `n_sharing` is 0 if the page has no room for this one's profiles. */
static json_t *benchmark_to_json(const Result *result, guint n_sharing)
{
    g_autofree char *label = benchmark_label(result->name, result->target);
    g_autofree char *cell = result_cell(result);
    g_autofree char *headline = result_headline(result);
    g_autoptr(GError) error = NULL;
    json_t *notes = texts_to_json(result->differences);
    json_t *report = n_sharing ? kept_report(result, n_sharing, &error) : NULL;

    json_auto_t *others = texts_to_json(result->notes);
    json_array_extend(notes, others);
    if (result->new_profile && !report) {
        g_autofree char *why =
            error ? g_strdup(error->message)
                  : g_strconcat("this page has no room for ", result->new_profile, NULL);
        g_autofree char *printable = text_printable(why);
        json_array_append_new(notes, json_string(printable));
    }
    return json_pack(
        "{ss ss ss ss? ss ss ss ss so so so ss? so so? so?}", "name", result->name, "target",
        result->target, "label", label, "command", result->command, "verdict",
        verdict_names[result->verdict], "cell", cell, "headline", headline, "event", result->event,
        "count", json_count(result->new), "oldBuild", build_to_json(&result->old_build), "newBuild",
        build_to_json(&result->new_build), "explanation", result->explanation, "notes", notes,
        "causes", table_if_any(result_causes_table(result), "cause"), "report", report);
}

void page_write_check(const Check *check, FILE *out)
{
    g_autofree char *title = text_printable(check->suite);
    g_autofree char *summary = check_summary(check);
    g_autoptr(GPtrArray) remarks = check_remarks(check);
    g_autoptr(GPtrArray) problems = rank_problems(check);
    g_autoptr(GPtrArray) reported = g_ptr_array_new();
    json_t *suite =
        json_pack("{ss ss so so? s[] s[]}", "title", title, "summary", summary, "notes",
                  texts_to_json(remarks), "times",
                  table_if_any(check_times_table(check), "benchmark"), "benchmarks", "problems");

    FOREACH (Result, result, problems) {
        guint index = 0;

        g_ptr_array_find(check->results, result, &index);
        json_array_append_new(json_list(suite, "problems"), json_integer(index));
        if (result->new_profile && reported->len < MAX_SUITE_REPORTS) {
            g_ptr_array_add(reported, result);
        }
    }
    FOREACH (const Result, result, check->results) {
        guint n_sharing = g_ptr_array_find(reported, result, NULL) ? reported->len : 0;

        json_array_append_new(json_list(suite, "benchmarks"), benchmark_to_json(result, n_sharing));
    }
    page_write(json_pack("{so}", "suite", suite), out);
}
