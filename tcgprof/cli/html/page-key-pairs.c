/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which pairs of keys a report has crossings for, so that a page's size and time stay bounded. */
#include "html/page-parts.h"

#include "query/join.h"
#include "query/select.h"

#define MAX_MAIN_ROWS 3000
#define MAX_OTHER_ROWS 250
#define MAX_INTERVAL_ROWS 10000 /* a range adds them up, and so needs all */

/* Effort is in rows of cost that are read. A value of a key takes about as long as so many. */
#define EFFORT_OF_VALUE 20
#define MAX_OTHER_EFFORT 6000000

/* A pair with one of these is a main one, which every page has. */
static const char *const main_keys[] = {"guest", "program", "thread", "interval", NULL};

/* But not these with "guest": on a boot each takes a second, and other tables say much the same. */
static const char *const minor_keys[] = {"object",       "phase",     "pass",
                                         "guest-object", "privilege", NULL};

/* Two more that are main. */
static const char *const main_pairs[] = {"file-function,function", "function,phase", NULL};

static void count_row(const Row *row G_GNUC_UNUSED, gpointer count)
{
    ++*(guint64 *)count;
}

/* `known` has the answer for each table that has been asked about. */
static guint64 count_rows(const Subject *subject, GHashTable *known, const CostTable *table,
                          const char *cause)
{
    guint64 count = 0;

    if (!g_hash_table_contains(known, table)) {
        for (guint run = 0; run < subject->n_profiles; run++) {
            cost_table_scan(table, &(Scan){subject->profiles[run], 0, cause, count_row, &count});
        }
        g_hash_table_insert(known, (gpointer)table, GSIZE_TO_POINTER(count));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(known, table));
}

/* The rows of a key's table, on the page or not; or 0 if it has none. */
static guint64 count_values(const json_t *report, const Key *key)
{
    const json_t *tables = json_object_get(report, "tables");

    for (size_t i = 0; i < json_array_size(tables); i++) {
        const json_t *table = json_array_get(tables, i);

        if (g_str_equal(json_string_value(json_object_get(table, "key")), key->name)) {
            return json_array_size(json_object_get(table, "rows")) +
                   json_integer_value(json_object_get(table, "omitted"));
        }
    }
    return 0;
}

/* A run's only program or thread has all of its cost, and so splits nothing. */
static gboolean splits_cost(const Subject *subject, const Key *key)
{
    gboolean covers_all = key->needs & (DIM_PROGRAM | DIM_PROCESS | DIM_THREAD | DIM_TIMELINE);

    return count_values(subject->json, key) > (covers_all ? 1 : 0);
}

static gboolean has_one_of(const Key *by, const char *const *names)
{
    return g_strv_contains(names, by->parts[0]->name) || g_strv_contains(names, by->parts[1]->name);
}

static gboolean is_main(const Subject *subject, const Key *by)
{
    const Key *asked = subject->spec.asked;

    if (asked && key_has_part(asked, by->parts[0]) && key_has_part(asked, by->parts[1])) {
        return TRUE;
    }
    return g_strv_contains(main_pairs, by->name) ||
           (has_one_of(by, main_keys) &&
            !(key_has_part(by, BY_GUEST) && has_one_of(by, minor_keys)));
}

static int compare_efforts(gconstpointer a, gconstpointer b)
{
    return count_order(((const KeyPair *)a)->effort, ((const KeyPair *)b)->effort);
}

static void add_pair(GArray *pairs, const Subject *subject, GHashTable *sizes,
                     const Key *const *keys)
{
    const Profile *profile = subject->profiles[0];
    const char *cause = NULL;
    guint needs = keys_need(keys, &cause);
    const CostTable *table = cost_table_for(profile, needs, selection_needs(profile, &cause));

    if (table && splits_cost(subject, keys[0]) && splits_cost(subject, keys[1])) {
        guint64 n_values =
            count_values(subject->json, keys[0]) + count_values(subject->json, keys[1]);
        KeyPair pair = {.by = key_join(keys),
                        .effort = count_rows(subject, sizes, table, cause) +
                                  EFFORT_OF_VALUE * n_values * subject->n_profiles};

        g_array_append_val(pairs, pair);
    }
}

GArray *page_key_pairs(const Subject *subject)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(KeyPair));
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    guint64 effort = 0;

    FOREACH_KEY (first) {
        for (const Key *second = first + 1; second < all_keys + n_keys; second++) {
            add_pair(pairs, subject, sizes, (const Key *[]){first, second, NULL});
        }
    }
    g_array_sort(pairs, compare_efforts);
    FOREACH_ITEM (KeyPair, pair, pairs) {
        if (is_main(subject, pair->by)) {
            gboolean has_ranges = key_has_part(pair->by, key_named("interval"));

            pair->room = page_room(subject, has_ranges ? MAX_INTERVAL_ROWS : MAX_MAIN_ROWS);
        } else if ((effort += pair->effort) <= MAX_OTHER_EFFORT / subject->n_sharing) {
            pair->room = page_room(subject, MAX_OTHER_ROWS);
        }
    }
    return pairs;
}
