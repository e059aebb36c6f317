/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names, groups, trees and comparisons, on numbers that can be worked out by hand. */
#include "unit.h"

#include "listing/annotation.h"
#include "compare/compare.h"
#include "names/names.h"
#include "stacks/tree.h"
#include "base/text.h"
#include "code/listing.h"

static void assert_maps(char *(*function)(const char *), const char *const (*cases)[2], guint count)
{
    for (guint i = 0; i < count; i++) {
        g_autofree char *result = function(cases[i][0]);
        g_assert_cmpstr(result, ==, cases[i][1]);
    }
}

static void test_portable_names(void)
{
    static const char *const cases[][2] = {
        {"f.isra.0", "f"},          {"f.constprop.1.isra.0", "f"},
        {"f.part.12.cold", "f"},    {"f'2", "f"},
        {"f.partial", "f.partial"}, {"g(int) [clone .isra.0]", "g(int)"},
        {".cold", ".cold"},         {"libc.so.6+0x10", "libc.so.6+0x10"},
    };

    assert_maps(portable_name, cases, G_N_ELEMENTS(cases));
}

static void test_mnemonics(void)
{
    static const char *const cases[][2] = {
        {"add x0, x0, #1", "add"},
        {"lock xadd %eax,(%rdi)", "lock xadd"},
        {"notrack jmp *%rax", "jmp"},
        {"data16 cs nopw 0x0(%rax,%rax,1)", "nopw"},
        {"ret", "ret"},
    };

    assert_maps(instruction_mnemonic, cases, G_N_ELEMENTS(cases));
}

static void test_tidy_paths(void)
{
    static const char *const cases[][2] = {
        {"/qemu/build/../tcg/tcg.c", "/qemu/tcg/tcg.c"},
        {"./malloc/./malloc/malloc.c", "malloc/malloc.c"},
        {"../a.c", "../a.c"},
        {"???", "???"},
    };

    assert_maps(text_tidy_path, cases, G_N_ELEMENTS(cases));
}

static char *suggest_command(const char *word)
{
    static const char *const commands[] = {"stat", "annotate", "top"};

    return suggestion(word, CHOICES(commands));
}

static void test_suggestions(void)
{
    static const char *const cases[][2] = {
        {"anotate", "; did you mean 'annotate'?"},
        {"tpo", "; did you mean 'top'?"},
        {"anno", "; did you mean 'annotate'?"},
        {"banana", ""},
    };

    assert_maps(suggest_command, cases, G_N_ELEMENTS(cases));
}

static Profile *by_hand(void)
{
    g_autofree char *text = by_hand_text();

    return read_text(text, NULL);
}

static void test_names_before_an_at(void)
{
    g_autoptr(Profile) profile =
        read_text("version: 1\nevents: Ir\nfn=exp@@GLIBC_2.29\n1 1\n"
                  "fn=expm1\n1 1\nfn=jit:f@0x10\n1 2\nfn=jit:f@0x20\n1 3\ntotals: 7\n",
                  NULL);
    g_autoptr(GPtrArray) tbs = profile_find_functions(profile, "f", NULL);

    g_assert_cmpstr(function_named(profile, "exp")->name, ==, "exp@@GLIBC_2.29");
    g_assert_cmpuint(call_tree_root_cost(profile, tbs, 0), ==, 5);
}

static void test_groups_add_up(void)
{
    static const struct {
        const char *key;
        Count sum;
    } sums[] = {
        {"file-function", 10000}, {"function", 10000}, {"object", 10000}, {"line", 10000},
        {"inline", 10000},        {"phase", 10000},    {"helper", 5600},  {"guest", 9000},
        {"guest-object", 9000},   {"opcode", 7000},    {"block", 1400},
    };
    g_autoptr(Profile) profile = by_hand();

    for (guint by = 0; by < G_N_ELEMENTS(sums); by++) {
        g_autoptr(Grouping) grouping =
            grouping_new(profile, key_named(sums[by].key), GROUP_EXACT, NULL);
        Count sum = 0;
        for (guint i = 0; i < grouping->groups->len; i++) {
            sum += ((const Group *)grouping->groups->pdata[i])->cost[0];
        }
        g_assert_cmpuint(sum, ==, sums[by].sum);
    }
}

static char *tree_text(const Profile *profile, const char *name, Direction direction, guint depth)
{
    g_autoptr(GPtrArray) functions = profile_find_functions(profile, name, NULL);
    g_autoptr(GArray) branches = call_tree(profile, functions, direction, 0, depth);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < branches->len; i++) {
        const Branch *branch = &g_array_index(branches, Branch, i);
        g_string_append_printf(text, "%u %.12s %u; ", branch->depth, branch->function->name,
                               (guint)branch->cost);
    }
    return g_string_free(text, FALSE);
}

/* Only helper_addsd's calls of round() go on to the library, which pairs cannot tell. */
static void test_trees_follow_stacks(void)
{
    g_autoptr(Profile) profile = by_hand();
    g_autofree char *callees = tree_text(profile, "jit:multiply", TO_CALLEES, 0);
    g_autofree char *callers = tree_text(profile, "round", TO_CALLERS, 2);

    g_assert_cmpstr(callees, ==, "1 helper_mulsd 4000; 2 round.isra.0 3200; ");
    g_assert_cmpstr(callers, ==,
                    "1 helper_mulsd 3200; 2 jit:multiply 3200; "
                    "1 helper_addsd 1300; 2 jit:add 1300; ");
}

static void test_trees_of_pairs_end(void)
{
    g_autoptr(Profile) profile = read_text("version: 1\nevents: Ir\n"
                                           "fn=a\n1 1\ncfn=b\ncalls=1 1\n1 5\n"
                                           "fn=b\n1 5\ncfn=a\ncalls=1 1\n1 2\ntotals: 6\n",
                                           NULL);
    g_autofree char *callees = tree_text(profile, "a", TO_CALLEES, 0);

    g_assert_cmpstr(callees, ==, "1 b 5; 2 a 2; ");
}

static void test_annotation(void)
{
    g_autoptr(Profile) profile = by_hand();
    g_autoptr(GPtrArray) functions = profile_find_functions(profile, "main", NULL);
    g_autoptr(Annotation) annotation = annotation_new(profile, functions, 0, TRUE, NULL);
    const AnnotatedLine *last = annotation->lines->pdata[2];

    g_assert_cmpuint(annotation->self, ==, 1000);
    g_assert_cmpuint(annotation->called, ==, 9000);
    g_assert_cmpuint(last->line, ==, 12);
    g_assert_cmpuint(last->called, ==, 7000);
    g_assert_cmpstr(g_array_index(last->calls, AnnotatedCall, 0).callee->name, ==, "jit:multiply");
}

static void test_more_calls_or_costlier_calls(void)
{
    g_assert_cmpint(change_from_calls(1000, 10, 1500, 15), ==, 500);
    g_assert_cmpint(change_from_calls(1000, 10, 1500, 10), ==, 0);
    g_assert_cmpint(change_from_calls(1000, 10, 1500, 5), ==, -500);
    g_assert_cmpint(change_from_calls(0, 0, 70, 7), ==, 70);
    g_assert_cmpint(change_from_calls(COUNT_MAX, 4, 0, 0), ==, -G_MAXINT64);
}

void add_model_tests(void)
{
    g_test_add_func("/names/lose-compilers-suffixes", test_portable_names);
    g_test_add_func("/names/mnemonics-keep-prefixes-that-matter", test_mnemonics);
    g_test_add_func("/names/paths-are-tidied", test_tidy_paths);
    g_test_add_func("/names/slips-get-suggestions", test_suggestions);
    g_test_add_func("/names/find-versions-and-blocks", test_names_before_an_at);
    g_test_add_func("/groups/add-up", test_groups_add_up);
    g_test_add_func("/trees/follow-true-stacks", test_trees_follow_stacks);
    g_test_add_func("/trees/end-despite-recursion", test_trees_of_pairs_end);
    g_test_add_func("/annotation/has-lines-and-calls", test_annotation);
    g_test_add_func("/compare/tells-more-calls-from-costlier", test_more_calls_or_costlier_calls);
}
