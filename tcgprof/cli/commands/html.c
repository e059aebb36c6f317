/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof html: one profile, a difference or a series, as a page that needs nothing else. */
#include "commands/arguments.h"

#include "base/destination.h"
#include "html/page.h"

#define DEFAULT_PAGE "tcgprof.html"

static const Syntax syntax = {
    .operands = "[PROFILE...] [-- COMMAND...]",
    .summary =
        "Write one HTML file that works offline: totals, phases, a flame graph, causes,\n"
        "tables, and each function's callers, source and code. Given two profiles it shows\n"
        "the difference, and given up to twelve, the series. --by adds a table of several keys.",
    .examples = "  tcgprof html -o prog.html -- qemu-x86_64 ./prog\n"
                "  tcgprof html --event Bcm -o branches.html -- qemu-x86_64 ./prog\n"
                "  tcgprof html -o change.html old.prof new.prof\n"
                "  tcgprof html -o releases.html 7.2.prof 10.0.prof 11.1.prof\n",
    .takes = TAKES_QUESTION | TAKES_RECORDING,
};

int command_html(int argc, char **argv)
{
    const char *output = NULL;
    PageSpec spec = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to save it (" DEFAULT_PAGE ")",
         "FILE"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &spec.event, "What to count (Ir)", "EVENT"},
        {"source-dir", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &spec.source_folders,
         "Look here for source files that have moved", "FOLDER"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};
    g_auto(Destination) destination = {0};
    g_autoptr(GError) error = NULL;

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    if (arguments.n_operands + (arguments.command[0] != NULL) > STACKS_MAX_PROFILES) {
        return report_usage(&arguments, "a page holds at most %d profiles", STACKS_MAX_PROFILES);
    }
    if (!arguments_check_output(&arguments, output, &error) ||
        !destination_open(&destination, output ? output : DEFAULT_PAGE, &error)) {
        return report_error(error);
    }
    arguments_need_option(&arguments, "--dump-ops=yes");
    arguments_need_key(&arguments, spec.asked = arguments.key);
    arguments_need_event(&arguments, spec.event);
    g_autoptr(GPtrArray) profiles =
        arguments_load_each(&arguments, READ_SITES, "--keep-host-code=yes");
    if (!profiles) {
        return arguments.status;
    }
    if (!selection_require_stacks(profiles->pdata[0], &error) ||
        !page_write_profiles((Profile *const *)profiles->pdata, profiles->len, &spec,
                             destination.out, &error) ||
        !destination_commit(&destination, &error)) {
        return report_error(error);
    }
    if (destination.path) {
        print_note("saved %s", destination.path);
    }
    return arguments.status;
}
