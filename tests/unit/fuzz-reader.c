/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A libFuzzer target: any bytes are either refused with a file and line, or give a profile that
 * can be grouped, added up, written and read again. `make fuzz-reader` runs it.
 */
#include "unit.h"

#include <string.h>

#include "compare/compare.h"
#include "compare/explain.h"
#include "format/sum.h"
#include "format/write.h"
#include "query/select.h"
#include "report/ranking.h"
#include "stacks/tree.h"

#define OTHER_BUILD                                                                               \
    "version: 1\n# tcgprof: format 1\nevents: Ir\nfn=(1) helper_mulsd\n0 800\n"                   \
    "cfn=(2) q+0x10\ncalls=40 0\n0 3000\nfn=(2)\n0 3000\n# tcgprof: setup program other\n"        \
    "# tcgprof: helper 1\n# tcgprof: phase helper 3800\n# tcgprof: context 1 0 1 helper 40 800\n" \
    "# tcgprof: context 2 1 2 helper 40 3000\ntotals: 3800\n"

static Profile *read_bytes(const void *bytes, size_t length, GError **error)
{
    FILE *stream = fmemopen((void *)bytes, length, "r");
    Profile *profile = profile_read_stream(stream, "fuzz", READ_SITES, error);

    fclose(stream);
    return profile;
}

static void group(Profile *profile)
{
    FOREACH_KEY(by)
    {
        if (by->needs & (DIM_INSN | DIM_GUEST_ADDRESS)) {
            continue; /* it opens the files that the profile names */
        }
        g_autoptr(Comparison) comparison =
            comparison_new((Profile *[]){profile, profile}, 2, by, profile->events[0], NULL);
        if (comparison) {
            Ranking ranking = {.grouping = comparison->groupings->pdata[0],
                               .n_events = 1,
                               .filter = &(Filter){0},
                               .limit = 3,
                               .order = by->columns};
            table_free(ranking_to_table(&ranking, &(Count){0}));
            for (guint i = 0; i < comparison->changes->len; i++) {
                g_assert_cmpuint(((Change *)comparison->changes->pdata[i])->spread, ==, 0);
            }
        }
    }
}

/* Against another build, so that functions are matched. */
static void explain(Profile *profile)
{
    g_autoptr(Profile) other = read_bytes(OTHER_BUILD, strlen(OTHER_BUILD), NULL);
    g_autoptr(Explanation) explanation =
        explanation_new(&(ExplainSpec){(Profile *[]){other, profile}, 2, "Ir", 0, 0, NULL});

    g_assert_true(!explanation || g_str_has_suffix(explanation->text, "."));
}

static void walk(const Profile *profile)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();

    if (profile->functions->len > 0) {
        g_ptr_array_add(functions, profile->functions->pdata[profile->functions->len / 2]);
        g_array_unref(call_tree(profile, functions, TO_CALLERS, 0, 0));
        g_array_unref(call_tree(profile, functions, TO_CALLEES, 0, 0));
    }
}

static void write_and_read(const Profile *profile)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = profile_to_text(profile);
    g_autoptr(Profile) again = read_bytes(text->str, text->len, &error);

    /* Calls that spanned a dump are written as 1, which can take a huge sum past the limit. */
    if (error && strstr(error->message, "overflows")) {
        return;
    }
    g_assert_no_error(error);
    g_assert_cmpmem(again->totals, sizeof(again->totals), profile->totals, sizeof(profile->totals));
}

static void narrow(Profile *profile)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new();
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(Condition));

    g_ptr_array_add(profiles, profile);
    g_array_append_vals(conditions, &(Condition){"phase", "helper"}, 1);
    if (selection_apply(&(Selection){conditions, (const char *[]){NULL}}, profiles, NULL)) {
        group(profile);
        walk(profile);
        write_and_read(profile);
    }
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t length)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = read_bytes(bytes, length, &error);

    if (!profile) {
        g_assert_true(g_str_has_prefix(error->message, "fuzz:") &&
                      g_ascii_isdigit(error->message[5]));
        return 0;
    }
    group(profile);
    explain(profile);
    walk(profile);
    write_and_read(profile);

    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, profile);
    g_ptr_array_add(parts, profile);
    g_autoptr(Profile) sum = profile_sum(parts, NULL);
    g_assert_true(!sum || sum->totals[0] == 2 * profile->totals[0]);
    narrow(profile);
    return 0;
}
