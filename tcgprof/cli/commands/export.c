/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof export: the exact cost of every call stack, in another tool's format. */
#include "commands/arguments.h"

#include "base/destination.h"
#include "report/export.h"

static const Syntax syntax = {
    .operands = "[PROFILE... | -- COMMAND...]",
    .summary =
        "Write the exact cost of every call stack, for flamegraph.pl, inferno or speedscope.",
    .examples = "  tcgprof export --format folded | flamegraph.pl > flame.svg\n"
                "  tcgprof export --format speedscope -o prog.json -- qemu-x86_64 ./prog\n",
    .takes = TAKES_RECORDING,
};

static const struct {
    const char *name;
    void (*write)(const Export *export, FILE *out);
} formats[] = {{"folded", export_write_folded}, {"speedscope", export_write_speedscope}};

static gboolean export_profile(Profile *profile, const char *event, int format,
                               Destination *destination, GError **error)
{
    g_autoptr(GPtrArray) stacks = stacks_new(&profile, 1, event, STACKS_BY_NAME, error);

    if (!stacks) {
        return FALSE;
    }
    if (profile->contexts_merged_at) {
        print_warning(
            "the run reached --max-contexts, so later stacks are merged into their callers");
    }
    formats[format].write(&(Export){profile->command, event, stacks}, destination->out);
    return destination_commit(destination, error);
}

int command_export(int argc, char **argv)
{
    const char *format_name = NULL;
    const char *event = NULL;
    const char *output = NULL;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "folded (the default) or speedscope",
         "FORMAT"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &event, "What to count (Ir)", "EVENT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, not to standard output",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};
    g_auto(Destination) destination = {0};
    g_autoptr(GError) error = NULL;

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    int format = choice_parse("--format", format_name, CHOICES(formats), &error);
    if (format < 0 || !arguments_check_output(&arguments, output, &error) ||
        !destination_open(&destination, output, &error)) {
        return report_error(error);
    }
    event = event ? event : "Ir";
    arguments_need_event(&arguments, event);
    g_autoptr(Profile) profile = arguments_load(&arguments, 0, READ_FUNCTIONS, NULL);
    if (profile && !export_profile(profile, event, format, &destination, &error)) {
        return report_error(error);
    }
    return arguments.status;
}
