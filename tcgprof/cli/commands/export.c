/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof export: a profile in another tool's format. */
#include "commands/arguments.h"

#include "base/destination.h"
#include "code/guest-source.h"
#include "format/write.h"
#include "report/export.h"
#include "report/perfetto.h"
#include "stacks/prefix.h"

static const Syntax syntax = {
    .operands = "[PROFILE... | -- COMMAND...]",
    .summary =
        "Write the exact cost of every call stack, for flamegraph.pl, inferno or speedscope;\n"
        "or the whole profile with the guest's source lines, for KCachegrind; or the timeline,\n"
        "for Perfetto.\n"
        "With --by, each stack begins with its value of those keys.",
    .examples =
        "  tcgprof export --format folded | flamegraph.pl > flame.svg\n"
        "  tcgprof export --format speedscope -o prog.json -- qemu-x86_64 ./prog\n"
        "  tcgprof export --format callgrind -g -o callgrind.out.guest -- qemu-x86_64 ./prog\n",
    .takes = TAKES_QUESTION | TAKES_RECORDING,
};

/* The last two are the whole profile and its timeline, and not its stacks. */
enum {
    FORMAT_PERFETTO = 3
};
static const struct {
    const char *name;
    void (*write)(const Export *export, FILE *out);
} formats[] = {{"folded", export_write_folded},
               {"speedscope", export_write_speedscope},
               {"callgrind", NULL},
               [FORMAT_PERFETTO] = {"perfetto", NULL}};

static gboolean write_stacks(Profile *profile, const char *event, int format, FILE *out,
                             GError **error)
{
    g_autoptr(Stacks) stacks = stacks_new(&profile, 1, NULL, event, STACKS_BY_NAME, error);

    if (stacks) {
        formats[format].write(&(Export){profile->command, event, stacks->all}, out);
    }
    return stacks != NULL;
}

static void write_callgrind(Profile *profile, FILE *out)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    guest_source_attach(profile, warnings);
    print_warnings(warnings);
    g_autoptr(GString) text = profile_to_text(profile);
    fwrite(text->str, 1, text->len, out);
}

static int export_timeline(Arguments *arguments, Destination *destination)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile =
        arguments_load(arguments, 0, arguments_need_key(arguments, key_named("interval")), NULL);

    return !profile || (perfetto_write(profile, destination->out, &error) &&
                        destination_commit(destination, &error))
               ? arguments->status
               : report_error(error);
}

int command_export(int argc, char **argv)
{
    const char *format_name = NULL;
    const char *event = NULL;
    const char *output = NULL;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "folded (the default), speedscope, callgrind or perfetto", "FORMAT"},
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
    arguments_need_event(&arguments, event);
    gboolean is_whole = !formats[format].write;
    if (arguments.by_profile || (arguments.key && is_whole)) {
        return report_usage(&arguments,
                            "--by splits the stacks of one profile: use --where to choose a part");
    }
    if (format == FORMAT_PERFETTO) {
        return export_timeline(&arguments, &destination);
    }

    ReadFlags flags =
        (arguments_need_key(&arguments, arguments.key) & ~READ_NO_STACKS) | READ_FOR_GUEST;
    g_autoptr(Profile) profile =
        is_whole ? arguments_load(&arguments, 0, flags | READ_SITES, "--dump-instr=yes")
                 : arguments_load(&arguments, 0, flags, NULL);
    if (!profile) {
        return arguments.status;
    }
    event = event ? event : profile->events[0];
    if (!selection_require_stacks(profile, &error) ||
        (arguments.key && !stacks_prefix(profile, arguments.key, &error))) {
        return report_error(error);
    }
    if (is_whole && profile_require_event(profile, event, &error) >= 0) {
        write_callgrind(profile, destination.out);
    } else if (!is_whole) {
        write_stacks(profile, event, format, destination.out, &error);
    }
    return !error && destination_commit(&destination, &error) ? arguments.status
                                                              : report_error(error);
}
