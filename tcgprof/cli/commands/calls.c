/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof calls: who calls it, and what does it call? */
#include "commands/arguments.h"

#include "base/text.h"
#include "commands/top.h"
#include "report/sampled.h"
#include "stacks/tree.h"

#define MAX_INDENTED_DEPTH 100

static const Syntax syntax = {
    .operands = "FUNCTION [PROFILE... | -- COMMAND...]",
    .summary = "Show a function's callers and callees as trees. A callee's cost is inclusive.\n"
               "A caller's is the part of FUNCTION's inclusive cost that came through it.\n"
               "FUNCTION is a name, FILE:NAME, or jit:NAME for a guest's function.\n"
               "With --by, rank FUNCTION's inclusive cost by those keys instead.",
    .examples = "  tcgprof calls helper_mulsd\n"
                "  tcgprof calls --callees --depth 0 --min-percent 1 tb_gen_code\n",
    .takes = TAKES_QUESTION | TAKES_FORMAT | TAKES_RECORDING,
};

typedef struct Options {
    int depth;
    double min_percent;
    gboolean wants[2]; /* by Direction */
} Options;

typedef struct Report {
    const Profile *profile;
    const GPtrArray *functions;
    guint event;
    Count cost;     /* the functions' inclusive cost */
    int time;       /* the index of Time, if it is shown too; or -1 */
    Count all_time; /* the functions' inclusive Time */
    Format format;
} Report;

static Table *new_table(const Report *report, const char *title)
{
    const char *event = report->profile->events[report->event];
    Table *table = table_new();

    table_add_source_root(table, report->profile->source_root);
    table_add_column(table, "relation", NULL, COLUMN_TEXT);
    table_add_column(table, "depth", NULL, COLUMN_NUMBER);
    table_add_column(table, "percent", "%", COLUMN_NUMBER);
    table_add_column(table, event, event, COLUMN_NUMBER);
    if (report->time >= 0) {
        time_add_columns(table);
    }
    table_add_column(table, "calls", "calls", COLUMN_NUMBER);
    table_add_column(table, "per_call", "per call", COLUMN_NUMBER);
    table_mark_optional(table);
    table_add_column(table, "function", NULL, COLUMN_TEXT);
    table_add_column(table, NULL, title, COLUMN_TEXT);
    table_add_column(table, "file", "file", COLUMN_PATH);
    return table;
}

static void add_row(Table *table, const Report *report, const char *relation, const Branch *branch)
{
    int indent = 2 * (CLAMP((int)branch->depth, 1, MAX_INDENTED_DEPTH) - 1);
    Sampling sampling = sampling_in(report->profile, report->event);
    gboolean is_share = branch->depth <= 1 || report->profile->contexts->len > 0;

    table_add_text(table, relation);
    table_add_count(table, branch->depth);
    table_add_cost_share(table, sampling, branch->cost, is_share ? report->cost : 0);
    table_add_cost(table, sampling, branch->cost);
    if (report->time >= 0) {
        time_add_cells(table, report->profile, (TimeRow){branch->cost, branch->time, FALSE},
                       (TimeRow){report->cost, report->all_time, FALSE});
    }
    table_add_count(table, branch->calls);
    table_add_ratio(table, branch->cost, branch->is_recursive ? 0 : branch->calls);
    table_add_text(table, branch->function->name);
    table_add_textf(table, "%*s%s%s", indent, "", branch->function->name,
                    branch->is_recursive ? " (recursive)" : "");
    table_add_text(table, function_home(branch->function));
}

static void add_tree(Table *table, const Report *report, const Options *options,
                     Direction direction)
{
    g_autoptr(GArray) branches =
        call_tree(report->profile, report->functions, direction, report->event, options->depth);
    guint pruned_depth = G_MAXUINT;

    FOREACH_ITEM (const Branch, branch, branches) {
        if (branch->depth > pruned_depth) {
            continue;
        }
        gboolean is_small =
            100.0 * (double)branch->cost < options->min_percent * (double)report->cost;
        pruned_depth = is_small ? branch->depth : G_MAXUINT;
        if (!is_small) {
            add_row(table, report, direction == TO_CALLERS ? "caller" : "callee", branch);
        }
    }
}

/* The functions as one, with their self cost. */
static Branch sum_functions(const Report *report)
{
    Branch sum = {.function = report->functions->pdata[0]};

    FOREACH (const Function, function, report->functions) {
        sum.calls = count_sum(sum.calls, function->calls);
        sum.cost = count_sum(sum.cost, function->self[report->event]);
        sum.time = count_sum(sum.time, report->time < 0 ? 0 : function->self[report->time]);
    }
    return sum;
}

static void print_for_programs(const Report *report, const Options *options)
{
    g_autoptr(Table) table = new_table(report, NULL);
    Branch sum = sum_functions(report);

    add_row(table, report, "self", &sum);
    sum.cost = report->cost;
    sum.time = report->all_time;
    add_row(table, report, "inclusive", &sum);
    for (Direction direction = TO_CALLERS; direction <= TO_CALLEES; direction++) {
        if (options->wants[direction]) {
            add_tree(table, report, options, direction);
        }
    }
    table_write(table, report->format, stdout);
}

static void print_for_people(const Report *report, const Options *options)
{
    Branch sum = sum_functions(report);
    Count total = report->profile->totals[report->event];
    g_autofree char *inclusive = count_to_text(report->cost);
    g_autofree char *self = count_to_text(sum.cost);
    g_autofree char *calls = count_to_text(sum.calls);
    g_autofree char *home =
        text_relative_path(function_home(sum.function), report->profile->source_root);

    write_heading(report->format, stdout, "%s%s in %s", sum.function->name,
                  report->functions->len > 1 ? " and the others of its name," : "", home);
    write_prose(report->format, stdout, "%s %s inclusive (%.2f%% of the %s), %s self, %s call%s",
                inclusive, report->profile->events[report->event],
                total ? 100.0 * (double)report->cost / (double)total : 0,
                report->profile->only_phase  ? "phase"
                : report->profile->selection ? "selection"
                                             : "run",
                self, calls, sum.calls == 1 ? "" : "s");
    for (Direction direction = TO_CALLERS; direction <= TO_CALLEES; direction++) {
        if (!options->wants[direction]) {
            continue;
        }
        const char *title = direction == TO_CALLERS ? "callers" : "callees";
        g_autoptr(Table) table = new_table(report, title);
        add_tree(table, report, options, direction);
        write_gap(report->format, stdout);
        if (table_n_rows(table) == 0) {
            write_prose(report->format, stdout, "No %s%s.", title,
                        options->min_percent > 0 ? " above --min-percent" : "");
        } else {
            table_write(table, report->format, stdout);
        }
    }
}

static void warn_about_stacks(const Profile *profile, const Options *options)
{
    if (profile->contexts->len == 0 && options->depth != 1) {
        print_warning("%s has no call stacks, so below the first level a row has the totals of its "
                      "pair of functions, on every path",
                      profile->path);
    }
}

static int calls(Arguments *arguments, const Options *options, const char *event_name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile =
        arguments_load(arguments, 1, arguments_need_key(arguments, NULL), NULL);

    if (!profile) {
        return arguments->status;
    }
    int event = event_name ? profile_require_event(profile, event_name, &error) : 0;
    g_autoptr(GPtrArray) functions =
        event < 0 || !selection_require_stacks(profile, &error)
            ? NULL
            : choose_functions(profile, arguments->operands[0], &error);
    if (!functions) {
        return report_error(error);
    }

    int time = time_beside(profile, event);
    Report report = {profile,
                     functions,
                     event,
                     call_tree_root_cost(profile, functions, event),
                     time,
                     time < 0 ? 0 : call_tree_root_cost(profile, functions, time),
                     arguments->format};
    warn_about_stacks(profile, options);
    if (format_is_for_people(arguments->format)) {
        print_for_people(&report, options);
        sampling_write_note(profile, time < 0 ? event : time, arguments->format, stdout);
    } else {
        print_for_programs(&report, options);
    }
    return arguments->status;
}

int command_calls(int argc, char **argv)
{
    Options options = {.depth = 1};
    char *event = NULL;
    const GOptionEntry entries[] = {
        {"depth", 'd', 0, G_OPTION_ARG_INT, &options.depth, "How many levels (1); 0 for all", "N"},
        {"callers", 0, 0, G_OPTION_ARG_NONE, &options.wants[TO_CALLERS], "Only the callers", NULL},
        {"callees", 0, 0, G_OPTION_ARG_NONE, &options.wants[TO_CALLEES], "Only the callees", NULL},
        {"min-percent", 'm', 0, G_OPTION_ARG_DOUBLE, &options.min_percent,
         "Leave out rows below this share of FUNCTION", "P"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &event, "The event to show (Ir)", "EVENT"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv) ||
        !arguments_have_function(&arguments)) {
        return arguments.status;
    }
    if (options.depth < 0) {
        return report_usage(&arguments, "--depth takes a number of levels, or 0 for all");
    }
    if (!(options.min_percent >= 0 && options.min_percent <= 100)) {
        return report_usage(&arguments, "--min-percent takes a number from 0 to 100");
    }
    if (!options.wants[TO_CALLERS] && !options.wants[TO_CALLEES]) {
        options.wants[TO_CALLERS] = options.wants[TO_CALLEES] = TRUE;
    }
    if (arguments.by_profile) {
        return report_usage(&arguments, "use `top --by profile --within %s`",
                            arguments.operands[0]);
    }
    if (arguments.key) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add(builder, arguments.operands[0]);
        g_strv_builder_addv(builder, (const char **)arguments.selection.within);
        g_auto(GStrv) within = g_strv_builder_end(builder);
        arguments.selection.within = (const char *const *)within;
        return top_by_key(&arguments, 1, event);
    }
    arguments_need_event(&arguments, event);
    return calls(&arguments, &options, event);
}
