/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/top-down.h"

#include "table/terminal.h"

static const struct {
    const char *key;
    const char *title;
} categories[CATEGORY_COUNT] = {
    {"retiring", "retiring"},
    {"bad_speculation", "bad speculation"},
    {"front_end", "front end"},
    {"back_end", "back end"},
};

void model_label_write(const CycleModel *model, Format format, FILE *out)
{
    g_autofree char *description = model ? cycle_model_describe(model) : NULL;

    if (model && format == FORMAT_CSV) {
        print_note("%s", description);
    } else if (model) {
        write_prose(format, out, "%s", description);
        write_gap(format, out);
    }
}

void model_label_add(const CycleModel *model, json_t *document)
{
    if (!model) {
        return;
    }
    g_autofree char *description = cycle_model_describe(model);
    json_t *weights = json_object();

    for (guint event = 0; event < EVENT_COUNT; event++) {
        if (model->millicycles[event]) {
            json_object_set_new(weights, event_kinds[event].name,
                                json_real((double)model->millicycles[event] / 1000));
        }
    }
    json_object_set_new(document, "model",
                        json_pack("{s:s, s:o}", "description", description, "weights", weights));
}

/* People get each category's share of its row, and programs its cycles. */
static Table *new_table(void)
{
    Table *table = table_new();

    table_add_column(table, "phase", "phase", COLUMN_TEXT);
    table_add_column(table, CYCLES_EVENT, CYCLES_EVENT, COLUMN_NUMBER);
    table_add_column(table, "percent", "%", COLUMN_NUMBER);
    table_add_column(table, "ipc", "IPC", COLUMN_NUMBER);
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        table_add_column(table, categories[category].key, NULL, COLUMN_NUMBER);
        table_add_column(table, NULL, categories[category].title, COLUMN_NUMBER);
    }
    return table;
}

static void add_row(Table *table, const Profile *profile, const CycleModel *model, const char *name,
                    const Count *costs)
{
    Count cycles = cycles_estimate_in(model, profile, costs);
    int ir = profile_event(profile, "Ir");

    table_add_text(table, name);
    table_add_count(table, cycles);
    table_add_percent(table, cycles, cycles_estimate_in(model, profile, profile->totals));
    table_add_ratio(table, costs[MAX(ir, 0)], ir < 0 ? 0 : cycles);
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        CycleModel part = cycle_model_part(model, category);
        Count share = cycles_estimate_in(&part, profile, costs);
        if (cycle_model_events(&part)) {
            table_add_count(table, share);
            table_add_percent(table, share, cycles);
        } else { /* not modelled, which is not to say zero */
            table_add_empties(table, 2);
        }
    }
}

void top_down_write(const Profile *profile, const CycleModel *model, Format format, FILE *out)
{
    g_autoptr(Table) table = new_table();

    add_row(table, profile, model, "total", profile->totals);
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        add_row(table, profile, model, phase_names[phase], profile->phases[phase]);
    }
    model_label_write(model, format, out);
    if (format == FORMAT_JSON) {
        json_t *document = document_new();
        model_label_add(model, document);
        json_object_set_new(document, "rows", table_to_json(table));
        document_write(document, out);
    } else {
        table_write(table, format, out);
    }
}
