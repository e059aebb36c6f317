/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/suite.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "check/result.h"
#include "table/csv.h"
#include "table/terminal.h"

enum {
    SUITE_NAME,
    SUITE_COMMAND,
    SUITE_TARGET,
    SUITE_LIMIT,
    SUITE_SIZES,
    SUITE_STATUS,
    SUITE_FROM,
    SUITE_UNTIL,
    SUITE_EXPECT,
    SUITE_SEND,
};

static const char *const suite_columns[] = {"name",   "command", "target", "limit",  "sizes",
                                            "status", "from",    "until",  "expect", "send"};
static const CsvLayout suite_layout = {suite_columns, G_N_ELEMENTS(suite_columns), 2};

typedef struct SuiteReader {
    Suite *suite;
    const Limit *limit;
} SuiteReader;

static void benchmark_free(gpointer data)
{
    Benchmark *benchmark = data;

    g_free(benchmark->name);
    g_free(benchmark->target);
    g_free(benchmark->label);
    g_strfreev(benchmark->argv);
    g_strfreev(benchmark->script);
    g_free(benchmark);
}

char *benchmark_sizes(const Benchmark *benchmark)
{
    return benchmark->limit.units ? g_strdup_printf("%" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT,
                                                    benchmark->sizes[0], benchmark->sizes[1])
                                  : NULL;
}

void suite_free(Suite *suite)
{
    g_free(suite->path);
    g_free(suite->folder);
    g_ptr_array_unref(suite->benchmarks);
    g_hash_table_unref(suite->by_label);
    g_free(suite);
}

static gboolean check_identity(const Suite *suite, const Benchmark *benchmark, GError **error)
{
    const Benchmark *twin = g_hash_table_lookup(suite->by_label, benchmark->label);
    g_autofree char *printable = text_printable(benchmark->name);
    const char *target = benchmark->target;

    if (!*benchmark->name) {
        return fail(error, "the row has no name: give it one");
    }
    if (strcmp(printable, benchmark->name) != 0) {
        return fail(error, "the name '%s' has a line break or control character: remove it",
                    printable);
    }
    if (target[strspn(target, G_CSET_a_2_z G_CSET_DIGITS "_-")] != '\0') {
        return fail(error, "'%s' is not a target: write what follows qemu-, such as aarch64",
                    target);
    }
    if (twin) {
        return fail(error, "'%s' is a duplicate of line %u: rename or remove one", benchmark->label,
                    twin->line);
    }
    return TRUE;
}

static gboolean parse_command(Benchmark *benchmark, const char *command, GError **error)
{
    static const char *const operators[] = {"|", "||", "&&", ";",    "<",
                                            ">", ">>", "2>", "2>&1", NULL};

    if (!*command) {
        return fail(error, "'%s' has no command: add one, or start the line with \"# \"",
                    benchmark->label);
    }
    if (strpbrk(command, "\r\n")) {
        return fail(error, "the command runs over several lines: is a closing quote missing?");
    }
    if (!g_shell_parse_argv(command, NULL, &benchmark->argv, error)) {
        g_prefix_error(error, "the command cannot be split into words: ");
        return FALSE;
    }
    for (char **word = benchmark->argv; *word; word++) {
        g_autofree char *bare = g_strconcat(" ", *word, NULL);
        if (g_strv_contains(operators, *word) && strstr(command, bare)) {
            return fail(error,
                        "no shell runs the command, so '%s' would be an argument: quote it, "
                        "or use sh -c",
                        *word);
        }
    }
    return TRUE;
}

/* Either half alone is let be, since a suite may have had such a column or word of its own. */
static gboolean parse_sizes(const Suite *suite, Benchmark *benchmark, const char *const *cells,
                            GError **error)
{
    const char *text = cells[SUITE_SIZES];
    gboolean has_mark =
        strstr(cells[SUITE_COMMAND], SIZE_MARK) || strstr(cells[SUITE_SEND], SIZE_MARK);

    if (!has_mark || !*text) {
        if (has_mark || *text) {
            print_warning("%s:%u: the whole run is counted, since a cost per unit needs both "
                          "sizes, such as 100 to 200, and " SIZE_MARK " in the command",
                          suite->path, benchmark->line);
        }
        return TRUE;
    }
    g_auto(GStrv) ends = g_regex_split_simple("\\h*to\\h*", text, G_REGEX_CASELESS, 0);
    if (g_strv_length(ends) != 2 || !csv_parse_count(ends[0], &benchmark->sizes[0], NULL) ||
        !csv_parse_count(ends[1], &benchmark->sizes[1], NULL) ||
        benchmark->sizes[0] >= benchmark->sizes[1]) {
        return fail(error,
                    "sizes are two whole numbers, the smaller first, such as 100 to 200, not '%s'",
                    text);
    }
    benchmark->limit.units = benchmark->sizes[1] - benchmark->sizes[0];
    return TRUE;
}

/* Other text is let be, since a suite may have had such a column of its own. */
static void parse_status(const Suite *suite, Benchmark *benchmark, const char *text)
{
    Count status = 0;

    if (*text && (!csv_parse_count(text, &status, NULL) || status > G_MAXUINT8)) {
        print_warning("%s:%u: the command must end with status 0: the column status takes a number "
                      "from 0 to 255, not '%s'",
                      suite->path, benchmark->line, text);
    } else {
        benchmark->status = (int)status;
    }
}

static void add_script_option(GStrvBuilder *options, guint column, const char *text)
{
    g_autofree char *option = g_strdup_printf("--%s=%s", suite_columns[column], text);

    if (*text) {
        g_strv_builder_add(options, option);
    }
}

/* The cells of expect and send can have several lines, which take turns. */
static char **parse_script(const char *const *cells)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_auto(GStrv) expected = g_regex_split_simple("\\R", cells[SUITE_EXPECT], 0, 0);
    g_auto(GStrv) sent = g_regex_split_simple("\\R", cells[SUITE_SEND], 0, 0);

    add_script_option(options, SUITE_FROM, cells[SUITE_FROM]);
    add_script_option(options, SUITE_UNTIL, cells[SUITE_UNTIL]);
    for (char **expect = expected, **send = sent; *expect || *send;) {
        add_script_option(options, SUITE_EXPECT, *expect ? *expect++ : "");
        add_script_option(options, SUITE_SEND, *send ? *send++ : "");
    }
    return g_strv_builder_end(options);
}

static gboolean take_benchmark(const char *const *cells, guint line, gpointer data, GError **error)
{
    const SuiteReader *reader = data;
    Benchmark *benchmark = g_new0(Benchmark, 1);

    g_ptr_array_add(reader->suite->benchmarks, benchmark);
    benchmark->name = g_strdup(cells[SUITE_NAME]);
    benchmark->target = g_ascii_strdown(cells[SUITE_TARGET], -1);
    benchmark->label = benchmark_label(benchmark->name, benchmark->target);
    benchmark->limit = *reader->limit;
    benchmark->line = line;
    benchmark->script = parse_script(cells);
    if (!check_identity(reader->suite, benchmark, error)) {
        return FALSE;
    }
    g_hash_table_insert(reader->suite->by_label, benchmark->label, benchmark);
    parse_status(reader->suite, benchmark, cells[SUITE_STATUS]);
    return parse_command(benchmark, cells[SUITE_COMMAND], error) &&
           parse_sizes(reader->suite, benchmark, cells, error) &&
           limit_parse(&benchmark->limit, cells[SUITE_LIMIT], error);
}

static Suite *suite_new(const char *path)
{
    Suite *suite = g_new(Suite, 1);

    suite->path = g_strdup(path);
    suite->folder = g_path_get_dirname(path);
    suite->benchmarks = g_ptr_array_new_with_free_func(benchmark_free);
    suite->by_label = g_hash_table_new(g_str_hash, g_str_equal);
    return suite;
}

Suite *suite_of_command(char *const *argv, const Limit *limit)
{
    Suite *suite = suite_new("the command");
    Benchmark *benchmark = g_new0(Benchmark, 1);
    g_autoptr(GRegex) qemu =
        g_regex_new("(?:^|/)qemu-((?:system-)?\\w+)(?:-static)?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gboolean has_target = g_regex_match(qemu, argv[0], 0, &match) && argv[1];

    benchmark->name = g_strdup("command");
    benchmark->target = has_target ? g_match_info_fetch(match, 1) : g_strdup("");
    benchmark->label = benchmark_label(benchmark->name, benchmark->target);
    benchmark->argv = g_strdupv((char **)argv + has_target);
    benchmark->script = g_new0(char *, 1);
    benchmark->limit = *limit;
    g_ptr_array_add(suite->benchmarks, benchmark);
    g_hash_table_insert(suite->by_label, benchmark->label, benchmark);
    return suite;
}

Suite *suite_read(const char *path, const Limit *limit, GError **error)
{
    g_autoptr(Suite) suite = suite_new(path);
    SuiteReader reader = {suite, limit};

    if (!csv_read_file(path, &suite_layout, take_benchmark, &reader, error)) {
        return NULL;
    }
    if (!suite->benchmarks->len) {
        fail(error, "%s:1: the suite has no benchmarks: add a row under the header", path);
        return NULL;
    }
    return g_steal_pointer(&suite);
}

gboolean subset_parse_shard(Subset *subset, const char *text, GError **error)
{
    g_auto(GStrv) numbers = g_strsplit(text, "/", 2);
    guint64 shard;
    guint64 n_shards;

    if (g_strv_length(numbers) != 2 ||
        !g_ascii_string_to_unsigned(numbers[1], 10, 1, G_MAXINT, &n_shards, NULL) ||
        !g_ascii_string_to_unsigned(numbers[0], 10, 1, n_shards, &shard, NULL)) {
        return fail(error, "--shard takes I/N with I from 1 to N, such as 1/3, not '%s'", text);
    }
    subset->shard = shard;
    subset->n_shards = n_shards;
    return TRUE;
}

static gboolean pattern_matches(const char *pattern, const char *name, const char *target)
{
    g_autofree char *label = benchmark_label(name, target);

    return g_pattern_match_simple(pattern, name) || g_pattern_match_simple(pattern, target) ||
           g_pattern_match_simple(pattern, label);
}

gboolean subset_matches(const Subset *subset, const char *name, const char *target)
{
    for (char **pattern = subset->patterns; pattern && *pattern; pattern++) {
        if (pattern_matches(*pattern, name, target)) {
            return TRUE;
        }
    }
    return !subset->patterns;
}

static gboolean check_pattern(const Suite *suite, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    FOREACH (const Benchmark, benchmark, suite->benchmarks) {
        if (pattern_matches(pattern, benchmark->name, benchmark->target)) {
            return TRUE;
        }
        g_ptr_array_add(names, benchmark->name);
    }
    g_autofree char *hint = suggestion(pattern, CHOICES_N(names->pdata, names->len));
    return fail(error, "--only '%s' matches no name or target in %s%s", pattern, suite->path, hint);
}

GPtrArray *suite_select(const Suite *suite, const Subset *subset, GError **error)
{
    for (char **pattern = subset->patterns; pattern && *pattern; pattern++) {
        if (!check_pattern(suite, *pattern, error)) {
            return NULL;
        }
    }
    GPtrArray *chosen = g_ptr_array_new();
    guint matches = 0;
    FOREACH (Benchmark, benchmark, suite->benchmarks) {
        if (subset_matches(subset, benchmark->name, benchmark->target) &&
            (!subset->n_shards || matches++ % subset->n_shards == subset->shard - 1)) {
            g_ptr_array_add(chosen, benchmark);
        }
    }
    return chosen;
}
