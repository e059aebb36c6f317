/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "html/page.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "format/read.h"
#include "html/page-parts.h"

#define DATA_MARK "@DATA@"

#define MAX_SUITE_REPORTS 20

extern const unsigned char page_template[]; /* html.am makes it */

/* With each '<' escaped, no text can end the script element that holds the document. */
static void write_page(json_t *document, FILE *out)
{
    const char *template = (const char *)page_template;
    const char *mark = strstr(template, DATA_MARK);
    char *data = json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(12));

    fwrite(template, 1, mark - template, out);
    for (char *rest = data; rest;) {
        fputs(strsep(&rest, "<"), out);
        fputs(rest ? "\\u003c" : "", out);
    }
    fputs(mark + strlen(DATA_MARK), out);
    free(data);
    json_decref(document);
}

static json_t *make_report(Subject *subject, GError **error)
{
    for (guint i = 0; i < subject->n_profiles; i++) {
        if (profile_require_event(subject->profiles[i], "Ir", error) < 0) {
            return NULL;
        }
    }
    return page_report(subject);
}

gboolean page_write_profiles(Profile *const *profiles, guint n_profiles, const Key *asked,
                             const char *const *source_folders, FILE *out, GError **error)
{
    g_assert(n_profiles >= 1 && n_profiles <= STACKS_MAX_PROFILES);
    Subject subject = {
        .profiles = profiles,
        .n_profiles = n_profiles,
        .n_sharing = 1,
        .source_folders = source_folders,
        .asked = asked,
    };
    json_t *report = make_report(&subject, error);

    if (report) {
        write_page(json_pack("{so}", "report", report), out);
    }
    return report != NULL;
}

static json_t *kept_report(const Result *result, guint n_sharing, GError **error)
{
    g_autoptr(Profile) old = NULL;

    if (result->old_profile && !(old = profile_read(result->old_profile, READ_SITES, error))) {
        return NULL;
    }
    g_autoptr(Profile) new = profile_read(result->new_profile, READ_SITES, error);
    Profile *profiles[] = {old ? old : new, new};
    Subject subject = {.profiles = profiles, .n_profiles = old ? 2 : 1, .n_sharing = n_sharing};
    return new ? make_report(&subject, error) : NULL;
}

static json_t *causes_table(const Result *result)
{
    g_autoptr(Table) table = result_causes_table(result);

    return table_n_rows(table) ? page_table_from(table, "cause") : NULL;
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
    return json_pack("{ss ss ss ss? ss ss ss ss? so so? so?}", "name", result->name, "target",
                     result->target, "label", label, "command", result->command, "verdict",
                     verdict_names[result->verdict], "cell", cell, "headline", headline,
                     "explanation", result->explanation, "notes", notes, "causes",
                     causes_table(result), "report", report);
}

void page_write_check(const Check *check, FILE *out)
{
    g_autofree char *title = text_printable(check->suite);
    g_autofree char *summary = check_summary(check);
    g_autoptr(GPtrArray) remarks = check_remarks(check);
    json_t *benchmarks = json_array();
    guint n_kept = 0;
    guint n_shown = 0;

    for (guint i = 0; i < check->results->len; i++) {
        n_kept += ((const Result *)check->results->pdata[i])->new_profile != NULL;
    }
    FOREACH (const Result, result, check->results) {
        gboolean is_shown = result->new_profile && n_shown++ < MAX_SUITE_REPORTS;
        json_array_append_new(
            benchmarks, benchmark_to_json(result, is_shown ? MIN(n_kept, MAX_SUITE_REPORTS) : 0));
    }
    write_page(json_pack("{s{ss ss so so}}", "suite", "title", title, "summary", summary, "notes",
                         texts_to_json(remarks), "benchmarks", benchmarks),
               out);
}
