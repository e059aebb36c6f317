/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parsing a command's command line. */
#include "commands/arguments.h"

#include <string.h>

#include "names/guest-symbols.h"
#include "query/keys.h"

void arguments_clear(Arguments *arguments)
{
    g_strfreev(arguments->command);
    g_strfreev(arguments->tool_options);
    g_clear_pointer(&arguments->guest_symbols, g_ptr_array_unref);
    g_clear_pointer(&arguments->selection.conditions, g_array_unref);
    g_clear_pointer(&arguments->values, g_ptr_array_unref);
}

int report_error(const GError *error)
{
    print_note("%s", error->message);
    return STATUS_USAGE;
}

int report_usage(const Arguments *arguments, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    g_autofree char *message = g_strdup_vprintf(format, list);
    va_end(list);
    print_note("%s\nSee `tcgprof %s --help`.", message, arguments->name);
    return STATUS_USAGE;
}

#define LONGEST_AWAITED_BYTES 200 /* as in the tool */

/* The values of shared options that Arguments holds in another form. */
typedef struct Shared {
    const char *format;
    QuestionText question;
    gboolean detail;
    const char *const *guest_symbols;
    gboolean guest_stacks;
    gboolean pins_all;
    const char *level;
    const char *causes;
    const char *count_rep;
    const char *qemu_dir;
    GPtrArray *script; /* the tool's options, in the order given */
    gboolean help;
} Shared;

static gboolean add_to_script(const char *name, const char *text, gpointer shared, GError **error)
{
    if (!g_str_equal(name, "--send") && (!*text || strlen(text) > LONGEST_AWAITED_BYTES)) {
        return fail(error, "%s takes from 1 to %d bytes of text", name, LONGEST_AWAITED_BYTES);
    }
    g_ptr_array_add(((Shared *)shared)->script, g_strconcat(name, "=", text, NULL));
    return TRUE;
}

#define SCRIPT_ENTRY(name, help)                                                            \
    {                                                                                       \
        name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, add_to_script, help, "TEXT" \
    }

/* The command's own options, then those it shares. */
static GArray *all_entries(Arguments *arguments, Takes takes, const GOptionEntry *own,
                           Shared *shared)
{
    const GOptionEntry format_entry = {"format",
                                       0,
                                       0,
                                       G_OPTION_ARG_FILENAME,
                                       &shared->format,
                                       "text (the default), csv, json or markdown",
                                       "FORMAT"};
    QuestionText *question = &shared->question;
    const GOptionEntry question_entries[] = {
        {"by", 'b', 0, G_OPTION_ARG_FILENAME_ARRAY, &question->by,
         "Group the rows by up to three keys", "KEY,..."},
        {"where", 'w', 0, G_OPTION_ARG_FILENAME_ARRAY, &question->where,
         "Count only where KEY matches; * and ? are wildcards", "KEY=PATTERN"},
        {"phase", 0, 0, G_OPTION_ARG_FILENAME, &question->phase,
         "Count only this phase, such as translate", "NAME"},
        {"within", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &question->within,
         "Count only while this function is on the stack", "FUNCTION"},
    };
    const GOptionEntry symbols_entry = {
        "guest-symbols",
        0,
        0,
        G_OPTION_ARG_FILENAME_ARRAY,
        &shared->guest_symbols,
        "Symbols for system mode: ELF[@0xADDRESS], System.map or kallsyms",
        "FILE"};
    const GOptionEntry time_entry = {"time",
                                     0,
                                     0,
                                     G_OPTION_ARG_NONE,
                                     &arguments->wants_time,
                                     "Run the command twice more under perf, to measure its time",
                                     NULL};
    GOptionEntry run_entries[] = {
        {"pin-all", 'd', 0, G_OPTION_ARG_NONE, &shared->pins_all, NULL, NULL},
        {"deterministic", 0, 0, G_OPTION_ARG_FILENAME, &shared->level,
         "Pin time, randomness, ids and threads; LEVEL is full, qemu or no", "LEVEL"},
        {"guest-stacks", 'g', 0, G_OPTION_ARG_NONE, &shared->guest_stacks,
         "Record the guest's own call stacks", NULL},
        {"detail", 0, 0, G_OPTION_ARG_NONE, &shared->detail,
         "Also record instructions, TCG ops and host code", NULL},
        {"causes", 0, 0, G_OPTION_ARG_FILENAME, &shared->causes,
         "Record system calls, TLB misses and the like (yes)", "yes|no"},
        {"count-rep", 0, 0, G_OPTION_ARG_FILENAME, &shared->count_rep,
         "Count a host rep once, or each pass as Callgrind does", "once|pass"},
        SCRIPT_ENTRY("from", "Start counting when the program prints TEXT"),
        SCRIPT_ENTRY("until", "End the run when the program prints TEXT"),
        SCRIPT_ENTRY("mark", "Mark the timeline when the program prints TEXT"),
        SCRIPT_ENTRY("expect", "Wait for TEXT to be printed before the next --send"),
        SCRIPT_ENTRY("send", "Type TEXT as a line on the program's standard input"),
        {"env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->environment,
         "Set a variable for the command, or pass one on", "NAME[=VALUE]"},
        {"inherit-env", 0, 0, G_OPTION_ARG_NONE, &arguments->inherits_environment,
         "Give the command all of your environment", NULL},
        {"tool-option", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->tool_options,
         "Give the tool an option, as in -t --cache-sim=yes", "OPTION"},
    };
    const GOptionEntry qemu_entry = {"qemu-dir",
                                     0,
                                     0,
                                     G_OPTION_ARG_FILENAME,
                                     &shared->qemu_dir,
                                     "Run other processors' programs with the QEMUs in this folder",
                                     "PATH"};
    const GOptionEntry last_entries[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &shared->help, "Show this help", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->operands, NULL, NULL},
    };
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));

    for (; own && own->long_name; own++) {
        g_array_append_vals(entries, own, 1);
        run_entries[0].short_name = own->short_name == 'd' ? 0 : run_entries[0].short_name;
    }
    g_array_append_vals(entries, question_entries,
                        takes & TAKES_QUESTION ? G_N_ELEMENTS(question_entries) : 0);
    g_array_append_vals(entries, &symbols_entry, takes & TAKES_SYMBOLS ? 1 : 0);
    g_array_append_vals(entries, &time_entry, takes & TAKES_SYMBOLS ? 1 : 0);
    g_array_append_vals(entries, &format_entry, takes & TAKES_FORMAT ? 1 : 0);
    g_array_append_vals(entries, run_entries,
                        takes & TAKES_RUN_OPTIONS ? G_N_ELEMENTS(run_entries) : 0);
    g_array_append_vals(entries, &qemu_entry,
                        (takes & TAKES_COMMAND) && !(takes & TAKES_OWN_QEMU_DIR));
    g_array_append_vals(entries, last_entries, G_N_ELEMENTS(last_entries));
    return entries;
}

/* GLib has no option whose value may be left out, so -d is an entry of its own, just before. */
static void print_option(const GOptionEntry *entry)
{
    gboolean is_optional = g_str_equal(entry->long_name, "deterministic");
    char short_name = entry[-is_optional].short_name;
    g_autofree char *letter = short_name ? g_strdup_printf("-%c,", short_name) : NULL;
    g_autofree char *value = entry->arg_description ? g_strdup_printf(is_optional ? "[=%s]" : "=%s",
                                                                      entry->arg_description)
                                                    : g_strdup("");
    g_autofree char *name =
        g_strdup_printf("%3s --%s%s", letter ? letter : "", entry->long_name, value);

    printf("  %-27s %s\n", name, entry->description);
}

static void print_help(const char *name, const Syntax *syntax, const GArray *entries)
{
    printf("Usage: tcgprof %s [OPTION...] %s\n\n%s\n\nOptions:\n", name, syntax->operands,
           syntax->summary);
    FOREACH_ITEM (const GOptionEntry, entry, entries) {
        if (entry->description) {
            print_option(entry);
        }
    }
    if (syntax->takes & TAKES_QUESTION) {
        question_print_keys();
    }
    printf("\nExamples:\n%s%s", syntax->examples,
           g_str_has_suffix(syntax->examples, "\n") ? "" : "\n");
}

static char *explain_unknown(const GError *error, const Syntax *syntax, const GArray *entries)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const char *given = strchr(error->message, '-');

    if (!g_error_matches(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION) || !given) {
        return g_strdup(error->message);
    }
    for (guint i = 0; i < entries->len; i++) {
        const char *name = g_array_index(entries, GOptionEntry, i).long_name;
        if (g_array_index(entries, GOptionEntry, i).description) {
            g_ptr_array_add(names, g_strconcat("--", name, NULL));
        }
    }
    g_autofree char *word = g_strndup(given, strcspn(given, "="));
    g_autofree char *hint = suggestion(word, CHOICES_N(names->pdata, names->len));
    if (!*hint && (syntax->takes & TAKES_COMMAND)) {
        return g_strdup_printf("unknown option %s; the tool's options go after -t, and the "
                               "command's after --",
                               word);
    }
    return g_strdup_printf("unknown option %s%s", word, hint);
}

/* Keeps what follows "--", and gives what precedes it, with -n5 as -n 5, which GLib needs. */
static char **split_command(Arguments *arguments, int argc, char **argv, gboolean *has_dashes)
{
    g_autoptr(GStrvBuilder) before = g_strv_builder_new();
    int i = 0;

    for (; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const char *word = argv[i];
        if (word[0] == '-' && g_ascii_isalpha(word[1]) && g_ascii_isdigit(word[2])) {
            g_strv_builder_add_many(before, (char[]){'-', word[1], '\0'}, word + 2, NULL);
        } else {
            g_strv_builder_add(before, g_str_equal(word, "--deterministic") ? "--deterministic=full"
                                                                            : word);
        }
    }
    *has_dashes = i < argc;
    arguments->command = g_strdupv(argv + i + *has_dashes);
    return g_strv_builder_end(before);
}

static void own_values(Arguments *arguments, const GArray *entries)
{
    static char *empty[1];

    arguments->values = g_ptr_array_new_with_free_func(g_free);
    FOREACH_ITEM (const GOptionEntry, entry, entries) {
        gboolean is_list = entry->arg == G_OPTION_ARG_FILENAME_ARRAY;
        gpointer value =
            is_list || entry->arg == G_OPTION_ARG_FILENAME ? *(gpointer *)entry->arg_data : NULL;
        for (char **word = value; is_list && word && *word; word++) {
            g_ptr_array_add(arguments->values, *word);
        }
        g_ptr_array_add(arguments->values, value);
    }
    arguments->operands = arguments->operands ? arguments->operands : empty;
    arguments->environment = arguments->environment ? arguments->environment : empty;
    arguments->tool_options = g_strdupv(arguments->tool_options ? arguments->tool_options : empty);
    arguments->n_operands = g_strv_length(arguments->operands);
}

void arguments_add_default(Arguments *arguments, const char *option)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();

    g_strv_builder_add(options, option);
    g_strv_builder_addv(options, (const char **)arguments->tool_options);
    g_strfreev(arguments->tool_options);
    arguments->tool_options = g_strv_builder_end(options);
}

void arguments_need_option(Arguments *arguments, const char *option)
{
    if (option && arguments->command[0]) {
        arguments_add_default(arguments, option);
    }
}

static gboolean pass_to_tool(Arguments *arguments, const char *option, const char *value,
                             Choices choices, GError **error)
{
    if (value && choice_parse(option, value, choices, error) < 0) {
        return FALSE;
    }
    if (value) {
        g_autofree char *text = g_strconcat(option, "=", value, NULL);
        arguments_add_default(arguments, text);
    }
    return TRUE;
}

static gboolean check_shared(Arguments *arguments, const Syntax *syntax, const Shared *shared,
                             gboolean has_dashes, GError **error)
{
    static const char *const answers[] = {"yes", "no"};
    static const char *const levels[] = {"full", "qemu", "no"};
    static const char *const ways[] = {"pass", "once"};

    if (has_dashes && !(syntax->takes & TAKES_COMMAND)) {
        return fail(error, "%s takes no `-- COMMAND`", arguments->name);
    }
    if (has_dashes && !arguments->command[0]) {
        return fail(error, "a command must follow --");
    }
    int format = choice_parse("--format", shared->format, CHOICES(format_names), error);
    if (format < 0 || !question_parse(arguments, &shared->question, error)) {
        return FALSE;
    }
    arguments->format = format;
    if (shared->guest_symbols &&
        !(arguments->guest_symbols = guest_symbols_open(shared->guest_symbols, error))) {
        return FALSE;
    }
    if (shared->qemu_dir && access(shared->qemu_dir, F_OK) != 0) {
        return fail(error, "--qemu-dir: cannot find %s: %s", shared->qemu_dir, g_strerror(errno));
    }
    if (shared->qemu_dir) {
        g_autofree char *option = launch_qemu_option(shared->qemu_dir);

        arguments_add_default(arguments, option);
    }
    for (guint i = shared->script->len; i-- > 0;) {
        arguments_add_default(arguments, shared->script->pdata[i]);
    }
    if (shared->guest_stacks) {
        arguments_add_default(arguments, "--guest-stacks=yes");
    }
    if (arguments->wants_time) {
        arguments_add_default(arguments, "--dump-instr=yes");
    }
    if (shared->detail) {
        arguments_add_default(arguments, "--detail=yes");
    }
    return pass_to_tool(arguments, "--deterministic",
                        shared->pins_all && !shared->level ? "full" : shared->level,
                        CHOICES(levels), error) &&
           pass_to_tool(arguments, "--causes", shared->causes, CHOICES(answers), error) &&
           pass_to_tool(arguments, "--count-rep", shared->count_rep, CHOICES(ways), error);
}

gboolean arguments_parse(Arguments *arguments, const Syntax *syntax, const GOptionEntry *entries,
                         int argc, char **argv)
{
    g_autoptr(GPtrArray) script = g_ptr_array_new_with_free_func(g_free);
    Shared shared = {.script = script};
    gboolean has_dashes;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) all = all_entries(arguments, syntax->takes, entries, &shared);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) words = split_command(arguments, argc, argv, &has_dashes);

    arguments->name = argv[0];
    arguments->selection.conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    g_option_context_set_help_enabled(context, FALSE); /* GLib's would exit */
    g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, &shared, NULL));
    g_option_context_add_main_entries(context, (GOptionEntry *)all->data, NULL);
    gboolean is_parsed = g_option_context_parse_strv(context, &words, &error);
    own_values(arguments, all);
    if (is_parsed && shared.help) {
        print_help(arguments->name, syntax, all);
        return FALSE;
    }
    if (!is_parsed || !check_shared(arguments, syntax, &shared, has_dashes, &error)) {
        g_autofree char *message = explain_unknown(error, syntax, all);
        arguments->status = report_usage(arguments, "%s", message);
        return FALSE;
    }
    return TRUE;
}
