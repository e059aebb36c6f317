/* tcgprof top: where does it go? */
#include "commands/arguments.h"

#include "base/error.h"
#include "report/ranking.h"
#include "table/terminal.h"

static const Syntax syntax = {
    .operands = "[PROFILE... | -- COMMAND...]",
    .summary = "Rank where the instructions went. KEY is what a row is:\n"
               "  file-function  a function's part in one source file (the default)\n"
               "  function       a function, with all that was inlined into it\n"
               "  inline         the innermost function, even if it was inlined\n"
               "  line, object   a source line; an executable or library\n"
               "  phase          init, translate, jit, helper, dispatch, syscall or other\n"
               "  helper         what generated code calls, with inclusive cost\n"
               "  guest          a guest function: its code, helpers and translation\n"
               "  guest-object   the same for a guest's executable or library\n"
               "  opcode, block  a guest mnemonic; a TB (these need -t --dump-instr=yes)",
    .examples = "  tcgprof top --by helper\n"
                "  tcgprof top --by function --sort inclusive --keep '*/target/*'\n"
                "  tcgprof top --by opcode -n 10 -- qemu-aarch64 ./prog\n",
    .takes = TAKES_FORMAT | TAKES_RECORDING,
};

typedef struct Options {
    int limit;
    char *by;
    char *sort;
    char *events;
    gboolean with_inclusive;
    Filter filter;
} Options;

static void options_clear(Options *options)
{
    g_free(options->by);
    g_free(options->sort);
    g_free(options->events);
    filter_clear(&options->filter);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static GroupOrder order_of(const Options *options)
{
    if (g_strcmp0(options->sort, "inclusive") == 0) {
        return ORDER_INCLUSIVE;
    }
    return g_strcmp0(options->sort, "calls") == 0 ? ORDER_CALLS : ORDER_COST;
}

/* The one to sort by comes first. There may be none. */
static char **event_names(const Options *options)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) listed = g_strsplit(options->events ? options->events : "", ",", -1);

    if (options->sort && order_of(options) == ORDER_COST) {
        g_strv_builder_add(names, options->sort);
    }
    g_strv_builder_addv(names, (const char **)listed);
    return g_strv_builder_end(names);
}

static gboolean choose_events(Ranking *ranking, const Profile *profile, GroupBy by, char **names,
                              GError **error)
{
    guint64 chosen = 0;

    for (; *names; names++) {
        int event = group_by_require_event(profile, by, *names, error);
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
        json_object_update_new(document, json_pack("{s:s, s:s, s:I, s:I, s:o}", "by",
                                                   group_by_names[ranking->grouping->by], "event",
                                                   profile->events[event], "total",
                                                   (json_int_t)profile->totals[event], "kept",
                                                   (json_int_t)kept, "rows", table_to_json(table)));
        document_write(document, stdout);
    } else {
        table_write(table, format, stdout);
    }
    if (table_n_rows(table) == 0 && filter_is_set(ranking->filter)) {
        print_note("no row is left; a pattern must match a whole name or path, as '*float*' does");
    } else if (table_n_rows(table) == 0 && ranking->grouping->by == BY_HELPER) {
        print_note("no helper was called in %s%s", profile->path,
                   profile->qemu ? "" : ", which does not seem to be a profile of QEMU");
    }
}

static int top(Arguments *arguments, const Options *options, GroupBy by)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) events = event_names(options);

    for (char **event = events; *event; event++) {
        arguments_need_event(arguments, *event);
    }
    g_autoptr(Profile) profile =
        arguments_load(arguments, 0, group_by_read_flags(by), group_by_tool_option(by));
    Ranking ranking = {
        .with_inclusive = options->with_inclusive,
        .filter = &options->filter,
        .limit = options->limit,
    };

    if (!profile) {
        return arguments->status;
    }
    if (!choose_events(&ranking, profile, by, events, &error)) {
        return report_error(error);
    }
    g_autoptr(Grouping) grouping = grouping_new(profile, by, GROUP_EXACT, &error);
    if (!grouping) {
        return report_error(error);
    }
    print_warnings(grouping->warnings);
    grouping_sort(grouping, order_of(options), ranking.events[0]);
    ranking.grouping = grouping;
    print_ranking(&ranking, arguments->format);
    return arguments->status;
}

int command_top(int argc, char **argv)
{
    g_auto(Options) options = {.limit = 25};
    const GOptionEntry entries[] = {
        {"by", 'b', 0, G_OPTION_ARG_FILENAME, &options.by, "What a row is", "KEY"},
        {"rows", 'n', 0, G_OPTION_ARG_INT, &options.limit, "How many rows (25); 0 for all", "N"},
        {"sort", 's', 0, G_OPTION_ARG_FILENAME, &options.sort, "An event (Ir), inclusive or calls",
         "ORDER"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &options.events, "The events to show, as in Ir,Bc",
         "EVENTS"},
        {"inclusive", 'i', 0, G_OPTION_ARG_NONE, &options.with_inclusive,
         "Show self and inclusive cost side by side", NULL},
        FILTER_ENTRIES(&options.filter),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};
    g_autoptr(GError) error = NULL;

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    int by = options.by ? parse_choice("--by", options.by, group_by_names, BY_COUNT, &error)
                        : BY_FILE_FUNCTION;
    if (by < 0) {
        return report_error(error);
    }
    if (options.limit < 0) {
        return report_usage(&arguments, "-n takes a number of rows, or 0 for all");
    }
    options.with_inclusive |= order_of(&options) == ORDER_INCLUSIVE;
    if (options.with_inclusive && !ranking_has_inclusive(by)) {
        return report_usage(
            &arguments, "inclusive cost goes with --by file-function, function, line or helper");
    }
    return top(&arguments, &options, by);
}
