/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof diff: what changed? */
#include "commands/arguments.h"

#include "base/parallel.h"
#include "report/brief.h"
#include "report/changes.h"
#include "report/matches.h"
#include "run/collect.h"
#include "table/csv.h"

#define DEFAULT_ROWS 15
#define MAX_HELPER_ROWS 10
#define MAX_PAYER_ROWS 5
#define MAX_CAUSE_ROWS 3
#define CAUSE_PARTS \
    20 /* a kind of cause is shown unasked if it has one part in so many of the change */

static const Syntax syntax = {
    .operands = "OLD NEW... | OLD... -- COMMAND...",
    .summary = "Show what changed from the first profile to the last: the total, the phases, the\n"
               "helpers, the causes, and then the functions, or the rows of --by. The conclusion\n"
               "at the end says whether the guest did other work, names the cause and the guest\n"
               "function behind it, and then the host functions that hold the change.\n"
               "Functions without symbols are matched across builds by their calls.",
    .examples = "  tcgprof diff old.prof new.prof\n"
                "  tcgprof diff --brief old.prof new.prof\n"
                "  tcgprof diff --by opcode old.prof -- build/qemu-aarch64 ./prog\n"
                "  tcgprof diff --by guest O1.prof O2.prof O3.prof\n"
                "  tcgprof diff --per 100 100-steps.prof 200-steps.prof\n",
    .takes = TAKES_QUESTION | TAKES_FORMAT | TAKES_RECORDING,
};

typedef struct Options {
    const Key *by;
    int limit;
    char *event;
    Filter filter;
    gboolean lists_matches;
    gboolean is_brief;
    Count units;
} Options;

static guint count_profiles(const Arguments *arguments)
{
    return arguments->n_operands + (arguments->command[0] != NULL);
}

static GPtrArray *load_profiles(Arguments *arguments, const Options *options)
{
    /* Between two profiles, the closing sentence can name source lines. */
    ReadFlags flags = (arguments_need_key(arguments, options->by) & ~READ_NO_STACKS) |
                      (count_profiles(arguments) == 2 ? READ_SITES : 0);

    return arguments_load_each(arguments, flags, NULL);
}

/* Two sizes of one guest are meant to differ in these ways. */
static gboolean comes_from_size(const char *difference)
{
    return g_str_has_prefix(difference, "the arguments differ") ||
           g_str_has_prefix(difference, "the lengths of the paths differ");
}

static gboolean check_sizes(Profile *const *profiles, const char *event, GError **error)
{
    if (!profiles_share_build(profiles[0], profiles[1])) {
        print_warning("the two runs used different builds, so the cost of a unit includes the "
                      "difference between them");
    }
    FOREACH_ITEM (const GuestFile, file, profiles[0]->guest_files) {
        if (!profile_has_guest_code(profiles[1], file)) {
            print_warning("only the smaller run has %s; --per is for two sizes of one guest",
                          file->path);
        }
    }
    return profile_total(profiles[1], event) > profile_total(profiles[0], event) ||
           fail(error, "%s has no more %s than %s: --per takes the smaller run first",
                profiles[1]->path, event, profiles[0]->path);
}

static void warn_about_setups(const GPtrArray *profiles, gboolean are_sizes)
{
    const Profile *first = profiles->pdata[0];
    const Profile *noisy = NULL;

    FOREACH (const Profile, profile, profiles) {
        g_autoptr(GPtrArray) differences = setup_differences(first, profile);
        for (guint j = 0; j < differences->len; j++) {
            if (are_sizes && comes_from_size(differences->pdata[j])) {
                continue;
            }
            print_warning("%s%s%s", profiles->len > 2 ? profile->path : "",
                          profiles->len > 2 ? ": " : "", (const char *)differences->pdata[j]);
        }
        if (!noisy && profile->deterministic && !profile->reproducible &&
            !g_str_equal(profile->path, RECORDING_NAME)) {
            noisy = profile;
        }
    }
    if (noisy) {
        print_warning("%s may not repeat, so a small change can be noise; %s", noisy->path,
                      g_str_equal(noisy->deterministic, "full") ? "`tcgprof stat` says why"
                                                                : "record with -d");
    }
}

/* `limit` of 0 is for all rows. */
static guint at_most(guint limit, guint most)
{
    return limit ? MIN(limit, most) : 0;
}

/* Such rows split one phase, so helpers and a sentence about the whole run would lead astray. */
static gboolean splits_one_phase(const Key *by)
{
    return by->needs & (DIM_OP | DIM_FIELD | DIM_STACK);
}

static void add_rows(Changes *changes, const Comparison *rows, const Key *by, const Filter *filter,
                     guint limit)
{
    const Change *first = changes_add(changes, rows, filter, limit);

    if (first && (by == BY_HELPER || key_is_cause(by))) {
        g_autoptr(Comparison) payers = comparison_new_shares(rows, first->key, changes->event);
        changes_add_payers(changes, payers, first->name, MAX_PAYER_ROWS);
    }
}

/* NULL if some profile cannot be grouped so. */
static Comparison *compare_by(const Changes *changes, const Key *by)
{
    return comparison_new(changes->profiles, changes->n_profiles, by, changes->event, NULL);
}

static Count spread_of_all(const Comparison *comparison)
{
    Count sum = 0;

    FOREACH (const Change, change, comparison->changes) {
        sum = count_sum(sum, change->spread);
    }
    return sum;
}

/* What comes before the rows that were asked for: phases, helpers and the causes that matter. */
static void add_overview(Changes *changes, const Options *options)
{
    g_autoptr(Comparison) phases = options->by == BY_PHASE || changes->profiles[0]->only_phase
                                       ? NULL
                                       : compare_by(changes, BY_PHASE);
    g_autoptr(Comparison) helpers = options->by == BY_HELPER || splits_one_phase(options->by)
                                        ? NULL
                                        : compare_by(changes, BY_HELPER);

    if (phases) {
        changes_add(changes, phases, NULL, 0);
    }
    if (helpers && key_is_cause(options->by)) {
        changes_add(changes, helpers, NULL, at_most(options->limit, MAX_CAUSE_ROWS));
    } else if (helpers) {
        add_rows(changes, helpers, BY_HELPER, NULL, at_most(options->limit, MAX_HELPER_ROWS));
    }
    FOREACH_KEY (by) {
        g_autoptr(Comparison) causes =
            options->by == BY_FUNCTION && key_is_cause(by) ? compare_by(changes, by) : NULL;
        if (causes && spread_of_all(causes) >= changes->spread / CAUSE_PARTS) {
            changes_add(changes, causes, NULL, at_most(options->limit, MAX_CAUSE_ROWS));
        }
    }
}

/* The tables, and the closing sentence, which for a boot takes as long. */
typedef struct Halves {
    Changes *changes;
    const Options *options;
    const Comparison *rows;
    Explanation *explanation;
} Halves;

static void make_half(guint half, gpointer data)
{
    Halves *halves = data;
    const Options *options = halves->options;

    if (half == 0) {
        add_overview(halves->changes, options);
        add_rows(halves->changes, halves->rows, options->by, &options->filter, options->limit);
    } else {
        halves->explanation = changes_explain(halves->changes, halves->rows->matching);
    }
}

static int diff(const GPtrArray *all, const Options *options, Format format)
{
    g_autoptr(GError) error = NULL;
    Profile *const *profiles = (Profile *const *)all->pdata;
    const char *event = options->event ? options->event : profiles[0]->events[0];
    g_autoptr(Comparison) rows = comparison_new(profiles, all->len, options->by, event, &error);

    if (!rows || (options->units && !check_sizes(profiles, event, &error))) {
        return report_error(error);
    }
    warn_about_setups(all, options->units > 0);
    for (guint i = 0; i < all->len; i++) {
        print_warnings(((const Grouping *)rows->groupings->pdata[i])->warnings);
    }

    Changes *changes = &(Changes){
        .profiles = profiles,
        .n_profiles = all->len,
        .event = event,
        .key = options->by,
        .format = format,
        .out = stdout,
        .units = options->units,
    };
    if (options->is_brief) {
        if (sampling_of(profiles, all->len, event).period) {
            print_note("--brief is for exact counts, and %s is sampled: use `tcgprof check --time`",
                       event);
            return STATUS_USAGE;
        }

        g_autoptr(Explanation) explanation = changes_explain(changes, rows->matching);

        brief_write(changes, rows, &options->filter, explanation);
        return STATUS_OK;
    }
    changes_begin(changes);
    Halves halves = {changes, options, rows, NULL};
    parallel_for(options->units || splits_one_phase(options->by) ? 1 : 2, make_half, &halves);
    g_autoptr(Explanation) explanation = halves.explanation;
    changes_end(changes, explanation);
    return STATUS_OK;
}

int command_diff(int argc, char **argv)
{
    Options options = {.limit = DEFAULT_ROWS};
    const char *units = NULL;
    const GOptionEntry entries[] = {
        {"rows", 'n', 0, G_OPTION_ARG_INT, &options.limit, "How many rows (15); 0 for all", "N"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &options.event, "The event to compare (Ir)",
         "EVENT"},
        {"per", 0, 0, G_OPTION_ARG_FILENAME, &units,
         "The cost of one unit of work, where NEW did N more than OLD", "N"},
        FILTER_ENTRIES(&options.filter),
        {"brief", 0, 0, G_OPTION_ARG_NONE, &options.is_brief,
         "At most twelve lines, for a commit message", NULL},
        {"matches", 0, 0, G_OPTION_ARG_NONE, &options.lists_matches,
         "Only list the matches of functions without symbols", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    options.by = arguments.key ? arguments.key : BY_FUNCTION;
    if (arguments.by_profile) {
        return report_usage(
            &arguments, "diff has a column for each profile already: leave out the key profile");
    }
    if (options.is_brief && (arguments.format != FORMAT_TEXT || units || options.lists_matches)) {
        return report_usage(
            &arguments, "--brief is a few lines of text: leave out --format, --per and --matches");
    }
    if (options.limit < 0) {
        return report_usage(&arguments, "-n takes a number of rows, or 0 for all");
    }
    if (options.lists_matches &&
        ((options.limit != DEFAULT_ROWS && options.limit != 0) || filter_is_set(&options.filter))) {
        return report_usage(&arguments,
                            "--matches lists them all: leave out -n, --keep and --drop");
    }
    if (units && (!csv_parse_count(units, &options.units, NULL) || !options.units ||
                  count_profiles(&arguments) != 2)) {
        return report_usage(&arguments, "--per takes two runs, and the whole number of units, from "
                                        "1 up, by which their work differs");
    }
    if (count_profiles(&arguments) < 2) {
        return report_usage(&arguments, "give two profiles or more, or one and `-- COMMAND`");
    }
    arguments_need_event(&arguments, options.event);
    g_autoptr(GPtrArray) profiles = load_profiles(&arguments, &options);
    if (profiles && options.lists_matches) {
        matches_write((Profile *const *)profiles->pdata, profiles->len, arguments.format, stdout);
        return arguments.status;
    }
    int status = profiles ? diff(profiles, &options, arguments.format) : STATUS_OK;
    return status ? status : arguments.status;
}
