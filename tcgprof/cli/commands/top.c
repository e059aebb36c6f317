/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof top: where does it go? */
#include "commands/arguments.h"

#include "base/foreach.h"
#include "commands/top.h"
#include "commands/unused.h"
#include "format/events.h"
#include "report/ranking.h"
#include "report/sampled.h"
#include "report/side-by-side.h"

#define DEFAULT_ROWS 25
#define ROWS_NOT_GIVEN G_MININT

static const Syntax syntax = {
    .operands = "[PROFILE... | -- COMMAND...]",
    .summary = "Rank where the instructions went, by file-function unless --by says otherwise.",
    .examples = "  tcgprof top --by helper\n"
                "  tcgprof top --by function --sort inclusive --keep '*/target/*'\n"
                "  tcgprof top --by tlb-flush --sort calls boot.prof\n"
                "  tcgprof top --by helper,thread --where guest-object='libc.so*'\n"
                "  tcgprof top --by opcode,profile x86_64.prof aarch64.prof\n"
                "  tcgprof top --by opcode -n 10 -- qemu-aarch64 ./prog\n",
    .takes = TAKES_QUESTION | TAKES_FORMAT | TAKES_RECORDING,
};

typedef struct Options {
    int limit;
    guint first_operand;
    char *sort;
    char *sort_event; /* these two are what `sort` means, or NULL */
    const KeyColumn *sort_column;
    char *events;
    gboolean with_inclusive;
    gboolean unused;
    Filter filter;
} Options;

/* An event comes before a column of its name, as it changes what the other columns count. */
static void choose_order(Options *options, const Key *by)
{
    static const char *const costs[] = {"rank", "#", "percent", "%"};
    const char *sort = options->sort;

    if (!sort || choice_find(sort, CHOICES(costs)) >= 0) {
        return;
    }
    gboolean is_inclusive = g_str_equal(sort, "inclusive");
    options->sort_column = *event_kind(sort).meaning ? NULL : ranking_find_column(by, sort);
    if (!options->sort_column && g_str_equal(sort, "calls")) {
        /* No error, since released scripts give it with any key. */
        g_autofree char *columns = ranking_column_names(by);
        print_warning("--by %s has no calls, so its rows are sorted by cost; its columns are %s",
                      by->name, columns);
        return;
    }
    options->sort_event = options->sort_column || is_inclusive ? NULL : options->sort;
    options->with_inclusive |=
        is_inclusive || (options->sort_column && options->sort_column->showing == IF_ASKED);
}

/* The one to sort by comes first. There may be none. */
static char **event_names(const Options *options)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) listed = g_strsplit(options->events ? options->events : "", ",", -1);

    if (options->sort_event) {
        g_strv_builder_add(names, options->sort_event);
    }
    g_strv_builder_addv(names, (const char **)listed);
    return g_strv_builder_end(names);
}

static gboolean choose_events(Ranking *ranking, char **names, GError **error)
{
    guint64 chosen = 0;

    for (; *names; names++) {
        int event = grouping_require_event(ranking->grouping, *names, error);
        if (event < 0) {
            return FALSE;
        }
        if (!(chosen >> event & 1)) {
            ranking->events[ranking->n_events++] = event;
        }
        chosen |= (guint64)1 << event;
    }
    ranking->n_events = MAX(ranking->n_events, 1);
    return TRUE;
}

static void print_ranking(const Ranking *ranking, Format format)
{
    const Profile *profile = ranking->grouping->profile;
    guint event = ranking->events[0];
    Count kept;
    g_autoptr(Table) table = ranking_to_table(ranking, &kept);

    if (format == FORMAT_JSON) {
        json_t *document = document_new();
        json_object_update_new(
            document,
            json_pack("{s:s, s:s, s:I, s:I, s:o}", "by", ranking->grouping->key->name, "event",
                      profile->events[event], "total", (json_int_t)ranking->grouping->totals[event],
                      "kept", (json_int_t)kept, "rows", table_to_json(table)));
        selection_label_add(profile, document);
        document_write(document, stdout);
    } else {
        table_write(table, format, stdout);
        sampling_write_note(profile,
                            ranking_time(ranking) >= 0 ? (guint)ranking_time(ranking) : event,
                            format, stdout);
    }
    if (table_n_rows(table) == 0 && filter_is_set(ranking->filter)) {
        print_note(FILTER_CURE);
    } else if (table_n_rows(table) == 0 && ranking->grouping->key == BY_HELPER) {
        print_note("no helper was called in %s%s", profile->path,
                   profile->qemu ? "" : ", which does not seem to be a profile of QEMU");
    }
}

static int top_side_by_side(Arguments *arguments, const Options *options, const char *event,
                            ReadFlags flags)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) profiles = arguments_load_each(arguments, flags, NULL);

    if (!profiles) {
        return arguments->status;
    }
    event = event ? event : ((const Profile *)profiles->pdata[0])->events[0];
    g_autoptr(Comparison) rows =
        comparison_new((Profile **)profiles->pdata, profiles->len, arguments->key, event, &error);
    if (!rows) {
        return report_error(error);
    }
    FOREACH (const Grouping, grouping, rows->groupings) {
        print_warnings(grouping->warnings);
    }
    g_autoptr(Table) table =
        side_by_side_table(rows, event, &options->filter, options->limit, arguments->format);
    table_write(table, arguments->format, stdout);
    return arguments->status;
}

static int rank(Arguments *arguments, const Options *options, Grouping *grouping, char **events)
{
    g_autoptr(GError) error = NULL;
    Ranking ranking = {
        .grouping = grouping,
        .with_inclusive = options->with_inclusive,
        .filter = &options->filter,
        .limit = options->limit,
        .order = options->sort_column,
    };

    if (!choose_events(&ranking, events, &error)) {
        if (options->sort_event && ranking.n_events == 0 && !*event_kind(options->sort).meaning) {
            g_autofree char *columns = ranking_column_names(grouping->key);
            g_prefix_error(&error, "--sort takes an event, or a column of --by %s (%s); ",
                           grouping->key->name, columns);
        }
        return report_error(error);
    }
    print_warnings(grouping->warnings);
    if (ranking.events[0] != 0) {
        grouping_rank(grouping, ranking.events[0]);
    }
    /* --sort Time alone only puts the usual columns in another order. */
    if (!options->events && time_beside(grouping->profile, 0) == (int)ranking.events[0]) {
        ranking.events[0] = 0;
    }
    if (!options->sort) {
        grouping_order(grouping);
    }
    if (ranking.order && !ranking_shows(&ranking, ranking.order)) {
        return report_usage(arguments, "cannot sort by %s, which is not known for %s in %s",
                            options->sort, grouping->profile->events[ranking.events[0]],
                            grouping->profile->path);
    }
    print_ranking(&ranking, arguments->format);
    return arguments->status;
}

static int top(Arguments *arguments, Options *options, const Key *by)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) events = event_names(options);

    for (char **event = events; *event; event++) {
        arguments_need_event(arguments, *event);
    }
    arguments_need_option(arguments, by == BY_OPCODE ? "--dump-ops=yes" : NULL);

    ReadFlags flags = arguments_need_key(arguments, by);
    if (arguments->by_profile) {
        return top_side_by_side(arguments, options, events[0], flags);
    }
    g_autoptr(Profile) profile = arguments_load(arguments, options->first_operand, flags, NULL);
    if (!profile) {
        return arguments->status;
    }
    g_autoptr(Grouping) grouping = grouping_new(profile, by, GROUP_EXACT, &error);
    return grouping ? rank(arguments, options, grouping, events) : report_error(error);
}

int top_by_key(Arguments *arguments, guint first_operand, char *event)
{
    return top(arguments, &(Options){DEFAULT_ROWS, first_operand, .events = event}, arguments->key);
}

/*
 * A function that runs outside a selection too is not split by file within it. The timeline knows
 * the guest's functions only.
 */
static const Key *default_key(const Selection *selection)
{
    FOREACH_ITEM (const Condition, condition, selection->conditions) {
        if (key_named(condition->key)->needs & (DIM_TIMELINE | DIM_OFF_STACK)) {
            return BY_GUEST;
        }
    }
    return selection_is_empty(selection) ? BY_FILE_FUNCTION : BY_FUNCTION;
}

int command_top(int argc, char **argv)
{
    Options options = {.limit = ROWS_NOT_GIVEN};
    const GOptionEntry entries[] = {
        {"rows", 'n', 0, G_OPTION_ARG_INT, &options.limit, "How many rows (25); 0 for all", "N"},
        {"sort", 's', 0, G_OPTION_ARG_FILENAME, &options.sort, "An event (Ir), or any column",
         "ORDER"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &options.events, "The events to show, as in Ir,Bc",
         "EVENTS"},
        {"inclusive", 'i', 0, G_OPTION_ARG_NONE, &options.with_inclusive,
         "Show self and inclusive cost side by side", NULL},
        {"unused", 0, 0, G_OPTION_ARG_NONE, &options.unused,
         "List the functions that never ran, largest first", NULL},
        FILTER_ENTRIES(&options.filter),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    gboolean selects = !selection_is_empty(&arguments.selection);
    const Key *by = arguments.key ? arguments.key : default_key(&arguments.selection);

    if (options.limit == ROWS_NOT_GIVEN) {
        options.limit = by->is_in_order && !by->parts[0] ? 0 : DEFAULT_ROWS;
    }
    if (options.limit < 0) {
        return report_usage(&arguments, "-n takes a number of rows, or 0 for all");
    }
    if (options.unused) {
        return options.sort || options.events || options.with_inclusive || selects
                   ? report_usage(&arguments, "--unused has no costs to sort by, show or split")
                   : top_unused(&arguments, by, &options.filter, options.limit);
    }
    choose_order(&options, by);
    if (arguments.by_profile &&
        (options.sort_column || (options.events && strchr(options.events, ',')))) {
        return report_usage(&arguments,
                            "--by profile shows one event, and sorts by its sum over the profiles: "
                            "give a single --event, and no column to --sort");
    }
    if (options.with_inclusive && !ranking_has_inclusive(by)) {
        return report_usage(
            &arguments, "inclusive cost goes with --by file-function, function, line or helper");
    }
    return top(&arguments, &options, by);
}
