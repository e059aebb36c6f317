/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reports of `check` that programs read. */
#include "check/result.h"

#include <string.h>

#include "base/text.h"

static void add_optional_count(Table *table, gboolean is_known, Count count, Count units)
{
    if (is_known) {
        table_add_amount(table, count, units);
    } else {
        table_add_empty(table);
    }
}

static void add_time(Table *table, const TimePairs *pairs)
{
    if (!pairs->count) {
        return table_add_empties(table, 4);
    }

    TimeChange change = time_pairs_change(pairs);

    table_add_number(table, change.percent);
    table_add_number(table, change.low);
    table_add_number(table, change.high);
    table_add_text(table, time_change_finding(change));
}

static void add_result(Table *table, const Result *result)
{
    const GArray *causes = result->causes;

    table_add_text(table, result->name);
    table_add_text(table, result->target);
    table_add_text(table, verdict_names[result->verdict]);
    table_add_text(table, result->event);
    table_add_text(table, result->limit);
    add_optional_count(table, result->has_old, result->old, result->units);
    add_optional_count(table, result->has_new, result->new, result->units);
    if (result->has_old && result->has_new) {
        table_add_change(table, result->old, result->new, result->units);
        table_add_percent_change(table, result->old, result->new);
    } else {
        table_add_empties(table, 2);
    }
    table_add_text(table, result->output_changed ? "yes" : "no");
    table_add_text(table, result->differences->len ? "yes" : "no");
    if (result->verdict == VERDICT_INCOMPARABLE && !result->problem) {
        table_add_text(table, result->differences->pdata[0]);
    } else {
        table_add_text(table, causes->len ? g_array_index(causes, Cause, 0).name : result->problem);
    }
    table_add_text(table, result->new_profile);
}

static Table *results_table(const Check *check)
{
    Table *table = table_new();
    gboolean is_timed = FALSE;

    table_add_keys(table, "name target verdict event limit old new change change_percent "
                          "output_changed environment_changed cause profile");
    FOREACH (const Result, result, check->results) {
        is_timed |= result->cpu_time.count > 0;
    }
    if (is_timed) {
        table_add_keys(table, "pairs cpu_percent cpu_low cpu_high cpu_finding "
                              "elapsed_percent elapsed_low elapsed_high elapsed_finding");
    }
    FOREACH (const Result, result, check->results) {
        add_result(table, result);
        if (is_timed) {
            table_add_count(table, result->cpu_time.count);
            add_time(table, &result->cpu_time);
            add_time(table, &result->elapsed_time);
        }
    }
    return table;
}

void check_write_csv(const Check *check, FILE *out)
{
    g_autoptr(Table) table = results_table(check);

    table_write(table, FORMAT_CSV, out);
}

void check_write_json(const Check *check, FILE *out)
{
    g_autoptr(Table) table = results_table(check);
    json_t *rows = table_to_json(table);
    json_t *counts = json_object();
    json_t *document = document_new();
    gboolean passed = TRUE;

    for (guint i = 0; i < check->results->len; i++) {
        const Result *result = check->results->pdata[i];
        g_autoptr(Table) causes = result_causes_table(result);
        json_t *row = json_array_get(rows, i);
        json_object_set_new(row, "output_changed", json_boolean(result->output_changed));
        json_object_set_new(row, "environment_changed", json_boolean(result->differences->len));
        json_object_set_new(row, "causes", table_to_json(causes));
        json_object_set_new(row, "explanation", json_pack("s?", result->explanation));
        json_object_set_new(row, "differences", texts_to_json(result->differences));
        json_object_set_new(row, "notes", texts_to_json(result->notes));
        passed &= !result_is_bad(result);
    }
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        json_object_set_new(counts, verdict_names[verdict],
                            json_integer(check_count(check, verdict)));
    }
    json_object_set_new(document, "passed", json_boolean(passed));
    json_object_set_new(document, "verdicts", counts);
    json_object_set_new(document, "benchmarks", rows);
    document_write(document, out);
}

void check_write_github_benchmark(const Check *check, FILE *out)
{
    json_t *points = json_array();

    FOREACH (const Result, result, check->results) {
        if (result->has_new) {
            g_autofree char *label = benchmark_label(result->name, result->target);
            const char *unit = strcmp(result->event, "Ir") == 0 ? "instructions" : result->event;
            json_t *value = result->units ? json_real((double)result->new / (double)result->units)
                                          : json_integer((json_int_t)result->new);
            json_array_append_new(
                points, json_pack("{ss ss so}", "name", label, "unit", unit, "value", value));
        }
    }
    document_write(points, out);
}

G_GNUC_PRINTF(2, 3) static void write_xml(FILE *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *xml = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(xml, out);
}

static void write_xml_lines(FILE *out, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++) {
        write_xml(out, "%s\n", (const char *)lines->pdata[i]);
    }
}

/* GitLab shows an element's text and not its message, so the text repeats the headline. */
static void write_test_case(const Result *result, FILE *out)
{
    static const char *const elements[VERDICT_COUNT] = {
        [VERDICT_FAILED] = "error",
        [VERDICT_REGRESSED] = "failure",
        [VERDICT_INCOMPARABLE] = "error",
        [VERDICT_MISSING] = "skipped",
    };
    const char *element = elements[result->verdict];
    g_autofree char *headline = result_headline(result);

    write_xml(out, "    <testcase classname=\"%s\" name=\"%s\">\n",
              *result->target ? result->target : "tcgprof", result->name);
    if (element) {
        write_xml(out, "      <%s message=\"%s\">%s\n", element, headline, headline);
    } else {
        write_xml(out, "      <system-out>%s\n", headline);
    }
    FOREACH_ITEM (const Cause, cause, result->causes) {
        double change = ((double)cause->new - (double)cause->old) / (double)MAX(cause->units, 1);
        write_xml(out, cause->units ? "%s (%s): %+.2f%s\n" : "%s (%s): %+.0f%s\n", cause->name,
                  cause->kind, change, cause->old_is_bound ? " or more" : "");
    }
    if (result->explanation) {
        write_xml(out, "%s\n", result->explanation);
    }
    write_xml_lines(out, result->differences);
    write_xml_lines(out, result->notes);
    write_xml(out, "</%s>\n    </testcase>\n", element ? element : "system-out");
}

void check_write_junit(const Check *check, FILE *out)
{
    g_autofree char *suite = text_printable(check->suite);

    write_xml(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
        suite, check->results->len, check_count(check, VERDICT_REGRESSED),
        check_count(check, VERDICT_FAILED) + check_count(check, VERDICT_INCOMPARABLE),
        check_count(check, VERDICT_MISSING));
    for (guint i = 0; i < check->results->len; i++) {
        write_test_case(check->results->pdata[i], out);
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
}
