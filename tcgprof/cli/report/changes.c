/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/changes.h"

#include <string.h>

#include "format/events.h"
#include "report/ranking.h"
#include "table/terminal.h"

static const Change *add_section(Changes *changes, const Key *section, const GPtrArray *rows,
                                 const Filter *filter, guint limit)
{
    g_autoptr(Table) table = change_table_for_people(changes, section);
    const Change *first = NULL;
    guint n_rows = 0;
    guint64 rest = 0; /* unsigned, so that a damaged profile can only wrap it */

    FOREACH (const Change, change, rows) {
        changes->has_moved |= change->spread > 0;
        if (change->spread == 0 || (filter && !filter_passes(filter, change->group))) {
            continue;
        }
        first = first ? first : change;
        if (change->is_incomparable && !changes->data) {
            change_table_add_row(table, changes, section, change);
            continue;
        }
        if (++n_rows > limit && limit > 0) {
            rest += (guint64)change->delta;
        } else if (changes->data) {
            change_table_add_data(changes, section, change);
        } else {
            change_table_add_row(table, changes, section, change);
        }
    }
    if (first && !changes->data) {
        if (limit > 0 && n_rows > limit) {
            change_table_add_rest(table, changes, n_rows - limit, (gint64)rest);
        }
        write_gap(changes->format, changes->out);
        table_write(table, changes->format, changes->out);
        if (((const Change *)rows->pdata[rows->len - 1])->is_incomparable) {
            write_prose(changes->format, changes->out,
                        "? is a function that could not be matched in a stripped build. Its cost "
                        "there is in " NAME_UNNAMED_IN_PROGRAM ", so that row cannot be compared.");
        }
    }
    return first;
}

const Change *changes_add(Changes *changes, const Comparison *comparison, const Filter *filter,
                          guint limit)
{
    const Grouping *grouping = comparison->groupings->pdata[0];
    Key section = *grouping->key;

    /* Names such as "f > callee 1.2" differ at their ends, and so are cut like paths. */
    FOREACH (const Change, change, comparison->changes) {
        section.is_path |= change->match && strstr(change->name, " > ");
    }
    return add_section(changes, &section, comparison->changes, filter, limit);
}

void changes_add_payers(Changes *changes, const Comparison *payers, const char *helper, guint limit)
{
    g_autofree char *title = g_strconcat("paid for ", helper, NULL);

    add_section(changes, &(Key){"payer", .title = title}, payers->changes, NULL, limit);
}

static void add_total(Changes *changes)
{
    g_autofree Count *costs = g_new0(Count, changes->n_profiles);
    g_autofree Count *times = g_new0(Count, changes->n_profiles);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    Change total = {.name = changes->event, .where = "", .cost = costs, .time = times};

    for (guint i = 0; i < changes->n_profiles; i++) {
        costs[i] = profile_total(changes->profiles[i], changes->event);
        times[i] = profile_total(changes->profiles[i], EVENT_TIME);
    }
    change_measure(&total, changes->n_profiles);
    changes->spread = total.spread;
    /* The total has a row even if only its time moved. */
    total.spread = MAX(total.spread, changes->time.period > 0);
    g_ptr_array_add(rows, &total);
    add_section(changes, &(Key){"total", .title = "total"}, rows, NULL, 0);
}

/* A patch to QEMU leaves Gi as it is, so a change in it is the guest's. */
static void add_guest_work(const Changes *changes)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    Count first = profile_total(changes->profiles[0], "Gi");
    gboolean has_moved = FALSE;

    for (guint i = 0; i < changes->n_profiles; i++) {
        Count count = profile_total(changes->profiles[i], "Gi");
        g_autofree char *text = count_to_text(count);

        if (count == 0) {
            return;
        }
        has_moved |= count != first;
        g_string_append_printf(counts, "%s%s", i ? " -> " : "", text);
    }
    g_autofree char *each = count_to_text(first);
    write_prose(changes->format, changes->out, "Guest instructions (Gi): %s%s",
                has_moved ? counts->str : each, has_moved ? "" : " in each");
}

/* A conclusion about Ir says this by itself. */
static void warn_of_guest_work(const Changes *changes, const Explanation *explanation)
{
    Count old = profile_total(changes->profiles[0], "Gi");
    Count new = profile_total(changes->profiles[changes->n_profiles - 1], "Gi");
    g_autofree char *before = count_to_text(old);
    g_autofree char *after = count_to_text(new);

    if (old && new &&old != new && !changes->units && !g_str_equal(changes->event, "Gi") &&
        !(explanation && g_str_equal(changes->event, "Ir"))) {
        print_warning("the guest did other work (Gi %s -> %s), so not all of the change is QEMU's",
                      before, after);
    }
}

void changes_begin(Changes *changes)
{
    gboolean has_time = g_str_equal(changes->event, "Ir") && !changes->units;

    for (guint i = 0; i < changes->n_profiles; i++) {
        has_time &= profile_event(changes->profiles[i], EVENT_TIME) >= 0;
    }
    changes->sampling = sampling_of(changes->profiles, changes->n_profiles, changes->event);
    changes->time = sampling_of(changes->profiles, has_time ? changes->n_profiles : 0, EVENT_TIME);
    if (!format_is_for_people(changes->format)) {
        changes->data = change_table_for_programs(changes);
    }
    for (guint i = 0; i < changes->n_profiles; i++) {
        const Profile *profile = changes->profiles[i];
        g_autofree char *label = changes_label(i, changes->n_profiles);
        g_autofree char *build = profile_describe_build(profile);
        write_prose(changes->format, changes->out, "%s: %s (%s)", label, profile->path,
                    build && !changes->units ? build : profile->command);
    }
    selection_label_write(changes->profiles[0], changes->format, changes->out);
    add_guest_work(changes);
    add_total(changes);
}

static void write_json(const Changes *changes, const char *explanation)
{
    json_t *document = document_new();
    json_t *profiles = json_array();

    for (guint i = 0; i < changes->n_profiles; i++) {
        const Profile *profile = changes->profiles[i];
        json_array_append_new(profiles,
                              json_pack("{s:s, s:s?, s:I, s:I}", "path", profile->path, "build",
                                        profile_setting(profile, "program"), "total",
                                        (json_int_t)profile_total(profile, changes->event), "Gi",
                                        (json_int_t)profile_total(profile, "Gi")));
    }
    json_object_set_new(document, "event", json_string(changes->event));
    selection_label_add(changes->profiles[0], document);
    if (changes->units) {
        json_object_set_new(document, "units", json_integer((json_int_t)changes->units));
    }
    json_object_set_new(document, "profiles", profiles);
    json_object_set_new(document, "rows", table_to_json(changes->data));
    json_object_set_new(document, "explanation", json_pack("s?", explanation));
    document_write(document, changes->out);
}

Explanation *changes_explain(const Changes *changes, const Matching *matching)
{
    ExplainSpec spec = {changes->profiles, changes->n_profiles, changes->event, 0, 0, matching};

    return changes->format == FORMAT_CSV || changes->sampling.period ||
                   changes->n_profiles > STACKS_MAX_PROFILES
               ? NULL
               : explanation_new(&spec);
}

void changes_end(Changes *changes, const Explanation *explanation)
{
    warn_of_guest_work(changes, explanation);
    if (changes->format == FORMAT_JSON) {
        write_json(changes, explanation ? explanation->text : NULL);
    } else if (changes->format == FORMAT_CSV) {
        table_write(changes->data, FORMAT_CSV, changes->out);
    } else if (!changes->has_moved) {
        g_autofree char *total = count_to_text(profile_total(changes->profiles[0], changes->event));
        write_gap(changes->format, changes->out);
        write_prose(changes->format, changes->out, "No difference: each has %s %s.", total,
                    changes->event);
    } else if (explanation) {
        write_gap(changes->format, changes->out);
        write_prose(changes->format, changes->out, "%s", explanation->text);
    }
    if (changes->sampling.period || changes->time.period) {
        write_gap(changes->format, changes->out);
        write_prose(changes->format, changes->out,
                    "± is the 95%% margin of sampling alone, and one run differs from the next by "
                    "more. `tcgprof check --against OLD --time` tells whether a build is faster.");
    }
    g_clear_pointer(&changes->data, table_free);
}
