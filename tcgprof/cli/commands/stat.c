/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof stat: totals, rates, phases and the verdict on repeatability. */
#include "commands/arguments.h"

#include "format/events.h"
#include "report/overview.h"
#include "report/programs.h"
#include "report/sampled.h"
#include "report/top-down.h"

static const Syntax syntax = {
    .operands = "[PROFILE... | -- COMMAND...]",
    .summary = "Show the totals, QEMU's phases and causes, what a guest instruction costs to run\n"
               "and to translate, and whether the counts will repeat.",
    .examples = "  tcgprof stat -- qemu-x86_64 ./prog\n"
                "  tcgprof stat -t --branch-sim=yes -t --cache-sim=yes -- qemu-arm ./prog\n"
                "  tcgprof stat --format=json old.prof | jq .phases.helper.Ir\n",
    .takes = TAKES_FORMAT | TAKES_RECORDING,
};

static const char *const phase_meanings[PHASE_COUNT] = {
    "start-up",
    "generating code",
    "generated code",
    "what generated code calls",
    "finding the next TB",
    "system calls and signals",
    "threads, devices, exit",
};

static Count base_of(const Profile *profile, const char *event)
{
    const char *base = event_kind(event).base;

    return base ? profile_total(profile, base) : 0;
}

/* The guest's code at work: without start-up, translation and system calls. */
static Count execution_cost(const Profile *profile)
{
    return count_sum(count_sum(profile->phases[PHASE_JIT][0], profile->phases[PHASE_HELPER][0]),
                     profile->phases[PHASE_DISPATCH][0]);
}

static void print_events(const Profile *profile, Format format)
{
    g_autoptr(Table) table = table_new();

    table_add_column(table, NULL, "event", COLUMN_TEXT);
    table_add_column(table, NULL, "count", COLUMN_NUMBER);
    table_add_column(table, NULL, "", COLUMN_TEXT);
    table_add_column(table, NULL, "rate", COLUMN_NUMBER);
    table_add_column(table, NULL, "", COLUMN_TEXT);
    for (guint i = 0; i < profile->n_events; i++) {
        EventKind kind = event_kind(profile->events[i]);
        Count base = base_of(profile, kind.name);
        table_add_text(table, kind.name);
        table_add_cost(table, sampling_in(profile, i), profile->totals[i]);
        table_add_text(table, kind.meaning);
        if (base > 0) {
            table_add_percent(table, profile->totals[i], base);
            table_add_textf(table, "of %s", kind.base);
        }
        table_end_row(table);
    }
    table_write(table, format, stdout);
}

static void print_phases(const Profile *profile, Format format)
{
    g_autoptr(Table) table = table_new();
    Count gi = profile_total(profile, "Gi");

    int time = time_beside(profile, 0);

    table_add_column(table, NULL, "phase", COLUMN_TEXT);
    table_add_column(table, NULL, profile->events[0], COLUMN_NUMBER);
    table_add_column(table, NULL, "%", COLUMN_NUMBER);
    table_add_column(table, NULL, gi ? "per Gi" : NULL, COLUMN_NUMBER);
    if (time >= 0) {
        time_add_columns(table);
    }
    table_add_column(table, NULL, "", COLUMN_TEXT);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        table_add_text(table, phase_names[phase]);
        table_add_count(table, profile->phases[phase][0]);
        table_add_percent(table, profile->phases[phase][0], profile->totals[0]);
        table_add_ratio(table, profile->phases[phase][0], gi);
        if (time >= 0) {
            time_add_cells(
                table, profile,
                (TimeRow){profile->phases[phase][0], profile->phases[phase][time], FALSE},
                (TimeRow){profile->totals[0], profile->totals[time], FALSE});
        }
        table_add_text(table, phase_meanings[phase]);
    }
    write_gap(format, stdout);
    table_write(table, format, stdout);
    write_gap(format, stdout);
    overview_write_causes(profile, format, stdout);
    if (gi > 0) {
        write_prose(format, stdout,
                    "Host instructions per guest instruction: %.2f (%.2f in jit, helper and "
                    "dispatch)",
                    (double)profile->totals[0] / (double)gi,
                    (double)execution_cost(profile) / (double)gi);
    }
    overview_write_translator(profile, format, stdout);
}

static void print_verdict(const Profile *profile, Format format)
{
    if (!profile->deterministic) {
        write_prose(format, stdout, "Repeatable: not known, since tcgprof did not record this");
        return;
    }
    write_prose(format, stdout, "Repeatable: %s (--deterministic=%s)",
                profile->reproducible ? "yes" : "no", profile->deterministic);
    for (guint i = 0; i < profile->noise->len; i++) {
        write_prose(format, stdout, "- %s", g_array_index(profile->noise, Noise, i).text);
    }
}

static void print_for_people(const Profile *profile, guint n_files, Format format)
{
    g_autofree char *build = profile_describe_build(profile);

    write_heading(format, stdout, "%s", *profile->command ? profile->command : profile->path);
    if (n_files > 1) {
        write_prose(format, stdout, "The sum of %s", profile->path);
    }
    if (build) {
        write_prose(format, stdout, "%s", build);
    }
    if (profile->ending == ENDING_DUMP) {
        write_prose(format, stdout, "A dump: the program was still running");
    }
    overview_write_processes(profile, format, stdout);
    programs_write(profile, format, stdout);
    write_gap(format, stdout);
    print_events(profile, format);
    if (profile->has_phases) {
        print_phases(profile, format);
    } else {
        write_gap(format, stdout);
    }
    print_verdict(profile, format);
}

static void print_csv(const Profile *profile)
{
    g_autoptr(Table) table = table_new();

    table_add_keys(table, "section name value percent");
    for (guint i = 0; i < profile->n_events; i++) {
        overview_begin_row(table, "event", profile->events[i]);
        table_add_count(table, profile->totals[i]);
        table_add_percent(table, profile->totals[i], base_of(profile, profile->events[i]));
    }
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        overview_begin_row(table, "phase", phase_names[phase]);
        table_add_count(table, profile->phases[phase][0]);
        table_add_percent(table, profile->phases[phase][0], profile->totals[0]);
    }
    overview_begin_row(table, "run", "host_per_guest");
    table_add_ratio(table, profile->totals[0], profile_total(profile, "Gi"));
    overview_begin_row(table, "run", "deterministic");
    table_add_text(table, profile->deterministic);
    overview_begin_row(table, "run", "reproducible");
    table_add_text(table, profile->reproducible ? "yes" : "no");
    programs_add_rows(profile, table);
    overview_add_rows(profile, table);
    table_write(table, FORMAT_CSV, stdout);
}

static json_t *costs_to_json(const Profile *profile, const Count *costs)
{
    json_t *object = json_object();

    for (guint i = 0; i < profile->n_events; i++) {
        json_object_set_new(object, profile->events[i], json_integer((json_int_t)costs[i]));
    }
    return object;
}

static json_t *run_to_json(const Profile *profile)
{
    json_t *noise = json_array();
    json_t *setup = json_object();

    FOREACH_ITEM (const Noise, item, profile->noise) {
        json_array_append_new(noise, json_pack("{s:s, s:I, s:s}", "kind", item->kind, "count",
                                               (json_int_t)item->count, "text", item->text));
    }
    FOREACH_ITEM (const Setting, setting, profile->setup) {
        json_object_set_new(setup, setting->key, json_string(setting->text));
    }
    return json_pack("{s:b, s:s?, s:o, s:s, s:{s:s, s:i}, s:o, s:o, s:o}", "reproducible",
                     profile->reproducible, "deterministic", profile->deterministic, "noise", noise,
                     "command", profile->command, "ended", "how", ending_names[profile->ending],
                     "code", (int)profile->ending_code, "incomplete",
                     texts_to_json(profile->incomplete), "warnings",
                     texts_to_json(profile->warnings), "setup", setup);
}

static void print_json(const Profile *profile)
{
    json_t *document = document_new();
    json_t *phases = json_object();
    json_t *rates = json_object();
    Count gi = profile_total(profile, "Gi");

    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        json_object_set_new(phases, phase_names[phase],
                            costs_to_json(profile, profile->phases[phase]));
    }
    for (guint i = 0; i < profile->n_events; i++) {
        Count base = base_of(profile, profile->events[i]);
        if (base > 0) {
            json_object_set_new(rates, profile->events[i],
                                json_real(100.0 * (double)profile->totals[i] / (double)base));
        }
    }
    json_object_set_new(document, "events", costs_to_json(profile, profile->totals));
    json_object_set_new(document, "rates", rates);
    json_object_set_new(document, "phases", phases);
    json_object_set_new(document, "host_per_guest",
                        gi ? json_real((double)profile->totals[0] / (double)gi) : json_null());
    json_object_update_new(document, run_to_json(profile));
    overview_add_fields(profile, document);
    programs_add_fields(profile, document);
    document_write(document, stdout);
}

int command_stat(int argc, char **argv)
{
    g_auto(Arguments) arguments = {0};
    g_autoptr(GError) error = NULL;
    gboolean is_top_down = FALSE;
    const GOptionEntry entries[] = {
        {"top-down", 0, 0, G_OPTION_ARG_NONE, &is_top_down,
         "Show the simulated misses of each phase instead", NULL},
        G_OPTION_ENTRY_NULL,
    };

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    if (is_top_down) {
        arguments_need_option(&arguments, "--cache-sim=yes");
        arguments_need_option(&arguments, "--branch-sim=history");
    }
    g_autoptr(Profile) profile = arguments_load(&arguments, 0, READ_NO_STACKS, NULL);
    if (!profile) {
        return arguments.status;
    }
    if (is_top_down) {
        return top_down_write(profile, arguments.format, stdout, &error) ? arguments.status
                                                                         : report_error(error);
    }
    if (arguments.format == FORMAT_JSON) {
        print_json(profile);
    } else if (arguments.format == FORMAT_CSV) {
        print_csv(profile);
    } else {
        print_for_people(profile, arguments.n_operands, arguments.format);
    }
    return arguments.status;
}
