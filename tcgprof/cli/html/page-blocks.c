/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that was generated for a report's costliest guest functions, at its three levels. */
#include "html/page-parts.h"

#include <inttypes.h>

#include "listing/host-listing.h"

#define MAX_TBS_OF_FUNCTION 8
#define MAX_LINES 30000

static int compare_costliest(gconstpointer first, gconstpointer second)
{
    const Tb *a = *(Tb *const *)first;
    const Tb *b = *(Tb *const *)second;
    int order = count_order(b->ir, a->ir);

    return order ? order : count_order(a->index, b->index);
}

/* `counts` has the functions that are wanted, and gets the number of TBs that each has. */
static GPtrArray *costliest_tbs(const Subject *subject, GHashTable *counts)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    GPtrArray *tbs = g_ptr_array_new();

    FOREACH (Tb, tb, page_last_profile(subject)->tbs) {
        if (g_hash_table_contains(counts, page_function(subject, tb->function))) {
            g_ptr_array_add(all, tb);
        }
    }
    g_ptr_array_sort(all, compare_costliest);
    FOREACH (Tb, tb, all) {
        guint *count = g_hash_table_lookup(counts, page_function(subject, tb->function));
        if ((*count)++ < MAX_TBS_OF_FUNCTION) {
            g_ptr_array_add(tbs, tb);
        }
    }
    return tbs;
}

static json_t *line_to_json(const Subject *subject, const ListedLine *line)
{
    const Function *callee = line->ran ? line->ran->callee : NULL;
    const char *role = line->role                                  ? line->role
                       : line->ran && line->ran->part != PART_BODY ? part_titles[line->ran->part]
                                                                   : NULL;

    return json_pack(
        "{ss ss so* so* ss* so*}", "level", level_names[line->level], "text", line->shown,
        "address", line->level == LEVEL_OP ? NULL : json_sprintf("0x%" PRIx64, line->address),
        "count", line->level == LEVEL_HOST ? json_count(line->count) : NULL, "role", role, "callee",
        callee ? page_reference(subject, callee, page_function(subject, callee)->name) : NULL);
}

json_t *page_block_id(const Tb *tb)
{
    return json_sprintf("0x%" PRIx64 "-%u", tb->address, tb->index);
}

static json_t *block_to_json(const Subject *subject, const ListedCode *listed)
{
    const Tb *tb = listed->code->tb;
    json_t *lines = json_array();
    gboolean is_after_guest = FALSE;

    FOREACH_ITEM (const ListedLine, line, listed->lines) {
        if (line->row && line->row->is_end && !is_after_guest) {
            json_array_append_new(lines, json_pack("{ss ss}", "level", level_names[LEVEL_GUEST],
                                                   "text", "(after the last instruction)"));
            is_after_guest = TRUE;
        }
        json_array_append_new(lines, line_to_json(subject, line));
    }
    return json_pack("{so so so so so so}", "id", page_block_id(tb), "address",
                     json_sprintf("0x%" PRIx64, tb->address), "executions",
                     json_count(tb->executions), "cost", json_count(tb->ir), "translations",
                     json_count(tb->translations), "lines", lines);
}

/* A TB gets only its first translation, since one that is made over and over would fill the page.
 */
static void add_blocks(const Subject *subject, const HostListing *listing)
{
    const Tb *previous = NULL;
    guint room = MAX_LINES / subject->n_sharing;

    FOREACH (const ListedCode, listed, listing->codes) {
        const Tb *tb = listed->code->tb;
        if (tb != previous && listed->lines->len <= room) {
            room -= listed->lines->len;
            json_array_append_new(json_list(page_function(subject, tb->function)->json, "blocks"),
                                  block_to_json(subject, listed));
        }
        previous = tb;
    }
}

void page_add_blocks(Subject *subject, const GPtrArray *functions, const GPtrArray *annotations)
{
    const Profile *profile = page_last_profile(subject);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GError) error = NULL;

    FOREACH (PageFunction, function, functions) {
        g_hash_table_insert(counts, function, g_new0(guint, 1));
    }
    g_autoptr(GPtrArray) tbs = costliest_tbs(subject, counts);
    g_autoptr(HostListing) listing = NULL;
    if (profile->host_code->len == 0) {
        profile_fail_for_lack(profile, "host code", "--keep-host-code=yes", &error);
    } else if ((listing = host_listing_new(profile, tbs, annotations, &error))) {
        add_blocks(subject, listing);
    }
    FOREACH (const PageFunction, function, functions) {
        guint n_tbs = *(guint *)g_hash_table_lookup(counts, function);
        guint n_shown = json_array_size(json_object_get(function->json, "blocks"));
        if (error) {
            page_note(function, "No generated code: %s", error->message);
        } else if (n_shown < n_tbs) {
            page_note(function,
                      "The page has the generated code of %u of its %u TBs; tcgprof annotate "
                      "--host -n 0 has all that the profile does.",
                      n_shown, n_tbs);
        }
    }
}
