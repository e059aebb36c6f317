/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof annotate: which lines and instructions? */
#include "commands/arguments.h"

#include <string.h>

#include "listing/jumps.h"
#include "report/annotate.h"
#include "report/sampled.h"

static const Syntax syntax = {
    .operands = "FUNCTION [PROFILE... | -- COMMAND...]",
    .summary = "Show a function's source lines and instructions, each with its cost. For jit:NAME\n"
               "these are the guest's, and the cost is the host's. --host shows the TCG ops and\n"
               "host code of each guest instruction, and also takes one TB: jit:NAME@0xADDRESS.\n"
               "All but the host's source lines need a profile that was recorded with --detail.",
    .examples = "  tcgprof annotate helper_mulsd\n"
                "  tcgprof annotate --asm jit:main -- qemu-aarch64 ./prog\n"
                "  tcgprof annotate --host jit:main -- qemu-aarch64 ./prog\n",
    .takes = TAKES_FORMAT | TAKES_RECORDING,
};

typedef struct Options {
    gboolean source;
    gboolean instructions;
    gboolean host;
    int context;
    int n_tbs;
    char **folders;
    char *event;
} Options;

static void print_heading(const Annotator *annotator, const Profile *profile,
                          const GPtrArray *functions)
{
    const Function *function = functions->pdata[0];
    const Annotation *annotation = annotator->annotation;
    Count total = profile_total(profile, annotator->event);
    Count cost = count_sum(annotation->self, annotation->called);
    g_autofree char *self = count_to_text(annotation->self);
    g_autofree char *called = count_to_text(annotation->called);

    write_heading(annotator->format, stdout, "%s%s: %.2f%% of the run's %s; %s %s, %s in %s",
                  function->name, functions->len > 1 ? " and the others of its name" : "",
                  total ? 100.0 * (double)cost / (double)total : 0, annotator->event, self,
                  annotation->is_guest ? "in its own code" : "self", called,
                  annotation->is_guest ? "helpers" : "callees");
}

static int compare_costliest(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Tb *a = *(Tb *const *)a_pointer;
    const Tb *b = *(Tb *const *)b_pointer;
    int order = count_order(b->ir, a->ir);

    return order ? order : count_order(a->index, b->index);
}

/* Costliest first. `address` is the text after the @ of a name, or NULL. */
static GPtrArray *tbs_of(const Profile *profile, GPtrArray *functions, const char *address)
{
    GPtrArray *tbs = g_ptr_array_new();

    FOREACH (Tb, tb, profile->tbs) {
        if (g_ptr_array_find(functions, tb->function, NULL) &&
            (!address || tb->address == g_ascii_strtoull(address, NULL, 16))) {
            g_ptr_array_add(tbs, tb);
        }
    }
    g_ptr_array_sort(tbs, compare_costliest);
    return tbs;
}

static gboolean print_host_code(Annotator *annotator, const Profile *profile, GPtrArray *tbs,
                                guint limit, GError **error)
{
    guint n_tbs = tbs->len;

    if (limit > 0 && n_tbs > limit) {
        g_ptr_array_set_size(tbs, (int)limit);
    }
    if (!annotator_write_host_code(annotator, profile, tbs, error)) {
        return FALSE;
    }
    if (tbs->len < n_tbs) {
        print_note("these are the costliest %u of its %u TBs; -n 0 shows all", limit, n_tbs);
    }
    return TRUE;
}

static gboolean has_lines(const Annotation *annotation)
{
    for (guint i = 0; i < annotation->lines->len; i++) {
        if (((const AnnotatedLine *)annotation->lines->pdata[i])->line > 0) {
            return TRUE;
        }
    }
    return FALSE;
}

static void print_code(Annotator *annotator, const GArray *jumps, const Options *options)
{
    const Annotation *annotation = annotator->annotation;
    gboolean with_instructions = !options->source && annotation->instructions->len > 0;

    if (!options->instructions && (has_lines(annotation) || !with_instructions)) {
        annotator_write_source(annotator, (const char *const *)options->folders, options->context);
    }
    if (with_instructions) {
        annotator_write_instructions(annotator, jumps);
    } else if (!has_lines(annotation) && annotation->warnings->len == 0) {
        print_note("%s has no line information: build it with -g%s", annotation->binary,
                   options->source ? ""
                                   : ", or record with -t --dump-instr=yes for its instructions");
    }
}

static gboolean check_profile(const Profile *profile, const Function *function,
                              const Options *options, GError **error)
{
    if (options->host && !function->is_jit) {
        return fail(error, "--host is for a guest's function, jit:NAME, and %s is the host's own",
                    function->name);
    }
    if (options->host && profile->host_code->len == 0) {
        return profile_fail_for_lack(profile, "host code", "--keep-host-code=yes", error);
    }
    return !options->instructions || profile->has_addresses ||
           profile_fail_for_lack(profile, "costs per instruction", "--dump-instr=yes", error);
}

static gboolean annotate(const Profile *profile, const char *operand, const Options *options,
                         Format format, GError **error)
{
    const char *at = options->host ? strstr(operand, "@0x") : NULL;
    g_autofree char *name = at ? g_strndup(operand, at - operand) : g_strdup(operand);
    int event = options->event ? profile_require_event(profile, options->event, error) : 0;
    g_autoptr(GPtrArray) functions = event < 0 ? NULL : choose_functions(profile, name, error);

    if (!functions || !check_profile(profile, functions->pdata[0], options, error)) {
        return FALSE;
    }
    g_autoptr(GPtrArray) tbs = tbs_of(profile, functions, at ? at + 1 : NULL);
    if (at && tbs->len == 0) {
        return fail(error, "no TB of %s starts at %s; `top --by block` lists them", name, at + 1);
    }
    g_autoptr(Annotation) annotation =
        annotation_new(profile, functions, event, !options->source, error);
    if (!annotation) {
        return FALSE;
    }

    Annotator annotator = {annotation, profile->events[event], format, stdout, NULL};
    print_warnings(annotation->warnings);
    print_heading(&annotator, profile, functions);
    if (!options->host) {
        g_autoptr(GArray) jumps = jumps_of(profile, functions);
        print_code(&annotator, jumps, options);
    } else if (!print_host_code(&annotator, profile, tbs, options->n_tbs, error)) {
        return FALSE;
    }
    annotator_end(&annotator);
    sampling_write_note(profile, MAX(options->host ? -1 : time_beside(profile, event), event),
                        format, stdout);
    return TRUE;
}

/* The tool then collects no jumps. */
static gboolean separates_threads(const Arguments *arguments)
{
    for (char **option = arguments->tool_options; *option; option++) {
        if (g_str_has_suffix(*option, "separate-threads=yes")) {
            return TRUE;
        }
    }
    return FALSE;
}

int command_annotate(int argc, char **argv)
{
    Options options = {.context = 2, .n_tbs = 5};
    const GOptionEntry entries[] = {
        {"source", 0, 0, G_OPTION_ARG_NONE, &options.source, "Only the source", NULL},
        {"asm", 0, 0, G_OPTION_ARG_NONE, &options.instructions,
         "Only the instructions, and where they branched", NULL},
        {"host", 0, 0, G_OPTION_ARG_NONE, &options.host,
         "Ops and host instructions under each guest instruction", NULL},
        {"blocks", 'n', 0, G_OPTION_ARG_INT, &options.n_tbs,
         "How many TBs --host shows (5); 0 for all", "N"},
        {"context", 'C', 0, G_OPTION_ARG_INT, &options.context,
         "Source lines around those that ran (2)", "N"},
        {"source-dir", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &options.folders,
         "Also look for source files here", "FOLDER"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &options.event, "The event to show (Ir)", "EVENT"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};
    g_autoptr(GError) error = NULL;

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv) ||
        !arguments_have_function(&arguments)) {
        return arguments.status;
    }
    if (options.source + options.instructions + options.host > 1) {
        return report_usage(&arguments, "give only one of --source, --asm and --host");
    }
    if (options.context < 0 || options.n_tbs < 0) {
        return report_usage(&arguments, "--context and --blocks take a number of 0 or more");
    }

    arguments_need_event(&arguments, options.event);
    if (options.instructions && !separates_threads(&arguments)) {
        arguments_need_option(&arguments, "--collect-jumps=yes");
    }
    arguments_need_option(&arguments, options.host ? "--dump-ops=yes" : NULL);
    g_autoptr(Profile) profile = arguments_load(
        &arguments, 1, READ_SITES, options.host ? "--keep-host-code=yes" : "--dump-instr=yes");
    if (profile && !annotate(profile, arguments.operands[0], &options, arguments.format, &error)) {
        return report_error(error);
    }
    return arguments.status;
}
