/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof html: one profile, or the difference between two, as a page that needs nothing else. */
#include "commands/arguments.h"

#include "analysis/group.h"
#include "base/destination.h"
#include "html/page.h"

#define DEFAULT_PAGE "tcgprof.html"

static const Syntax syntax = {
    .operands = "[OLD] [PROFILE | -- COMMAND...]",
    .summary = "Write one HTML file that works offline: totals, phases, a flame graph, tables and\n"
               "source. Given two profiles, it shows the difference.",
    .examples = "  tcgprof html -o prog.html -- qemu-x86_64 ./prog\n"
                "  tcgprof html -o change.html old.prof new.prof\n",
    .takes = TAKES_RECORDING,
};

static Profile *read_old(const char *path)
{
    g_autoptr(GError) error = NULL;
    Profile *profile = profile_read(path, READ_FUNCTIONS, &error);

    if (profile) {
        warn_about_profile(profile);
    } else {
        report_error(error);
    }
    return profile;
}

int command_html(int argc, char **argv)
{
    const char *output = NULL;
    const char *const *source_folders = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to save it (" DEFAULT_PAGE ")",
         "FILE"},
        {"source-dir", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &source_folders,
         "Look here for source files that have moved", "FOLDER"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};
    g_auto(Destination) destination = {0};
    g_autoptr(GError) error = NULL;

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    guint n_profiles = arguments.n_operands + (arguments.command[0] != NULL);
    if (n_profiles > 2) {
        return report_usage(&arguments, "give one profile, or an old and a new one");
    }
    if (!arguments_check_output(&arguments, output, &error) ||
        !destination_open(&destination, output ? output : DEFAULT_PAGE, &error)) {
        return report_error(error);
    }
    gboolean has_old = n_profiles == 2;
    g_autoptr(Profile) old = has_old ? read_old(arguments.operands[0]) : NULL;
    if (has_old && !old) {
        return STATUS_USAGE;
    }
    g_autoptr(Profile) profile = arguments_load(
        &arguments, has_old, old ? READ_FUNCTIONS : READ_SITES, group_keys[BY_OPCODE].tool_option);
    if (!profile) {
        return arguments.status;
    }
    if (!page_write_profile(old, profile, source_folders, destination.out, &error) ||
        !destination_commit(&destination, &error)) {
        return report_error(error);
    }
    if (destination.path) {
        print_note("saved %s", destination.path);
    }
    return arguments.status;
}
