/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the reader accepts, and what it says about the rest. */
#include "unit.h"

#include <string.h>

#define HEAD "version: 1\nevents: Ir\n"
#define OURS "version: 1\n# tcgprof: format 1\nevents: Ir\nfn=(1) f\n"

static void assert_refused(const char *text, const char *start)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = read_text(text, &error);

    g_assert_null(profile);
    g_autofree char *said = g_strndup(error->message, strlen(start));
    g_assert_cmpstr(said, ==, start);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"", "p:1: the file is empty"},
        {"Dear Sir,\n", "p:1: this is not a profile"},
        {OURS "1 5\n", "p:5: the profile is truncated"},
        {HEAD "fn=f\ncfn=g\ncalls=1 2\n", "p:5: the profile is truncated"},
        {HEAD "fn=f\n1 5\ntotals: 6\n", "p:5: the profile is damaged: its Ir adds up to 5"},
        {"version: 2\n", "p:1: the file has version 2"},
        {"version: 1\n# tcgprof: format 3\n", "p:2: the profile has format 3"},
        {HEAD "fn=f\n1 18446744073709551616\n", "p:4: the number 18446744073709551616 overflows"},
        {HEAD "fn=f\n1 9223372036854775808\n", "p:4: the count 9223372036854775808 overflows"},
        {HEAD "fn=f\n1 9223372036854775807\n2 1\n", "p:5: a sum of counts overflows"},
        {HEAD "fn=f\n1 -5\n", "p:4: '-5' is not a whole number"},
        {HEAD "fn=f\n1 5 6\n", "p:4: there are more counts than the 1 events"},
        {HEAD "fn=(7)\n", "p:3: function (7) is used before it is defined"},
        {HEAD "1 5\n", "p:3: costs come before any fn="},
        {HEAD "fn=f\ncalls=1 2\n", "p:4: calls= comes before any cfn="},
        {HEAD "fn=f\ncfn=g\ncalls=1 2\nfn=g\n", "p:6: the cost of the calls="},
        {"events: Ir Ir\n", "p:1: the event Ir is named twice"},
        {OURS "# tcgprof: context 2 0 1 - 1 0\n", "p:5: context 1 should come next"},
        {OURS "# tcgprof: context 1 1 1 - 1 0\n", "p:5: context 1 is used before it is defined"},
        {OURS "# tcgprof: phase lunch 0\n", "p:5: 'lunch' is not a value"},
        {OURS "# tcgprof: host-row 0 0x1\n", "p:5: this record comes before any host-code"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

static void test_limits(void)
{
    g_autoptr(GString) events = g_string_new("events:");
    g_autofree char *name = g_strnfill(5 << 20, 'x');
    g_autofree char *long_line = g_strconcat(HEAD "fn=", name, "\n", NULL);

    for (guint i = 0; i <= PROFILE_MAX_EVENTS; i++) {
        g_string_append_printf(events, " e%u", i);
    }
    assert_refused(events->str, "p:1: there are more than the limit of 32 events");
    assert_refused(long_line, "p:3: the line is longer than the limit of 4 MiB");
}

static void test_every_truncation_is_refused(void)
{
    g_autofree char *text = by_hand_text();

    for (gsize length = strlen(text) - strlen("0\n"); length > 0; length--) {
        text[length] = '\0';
        assert_refused(text, "p:");
    }
}

static void test_unknown_records_and_fields_are_skipped(void)
{
    g_autoptr(Profile) profile = read_text(
        OURS "1 5\n# tcgprof: weather fine\n# tcgprof: flushes 3 extra\ntotals: 5\n", NULL);

    g_assert_cmpuint(profile->flushes, ==, 3);
    g_assert_cmpuint(profile->totals[0], ==, 5);
}

static void test_cachegrind(void)
{
    g_autoptr(Profile) profile = read_text("cmd: a\nevents: Ir Dr\nfl=a.c\nfn=f\n1 5 .\n"
                                           "fl=a.h\nfn=f\n2 3 1\nsummary: 8 1\n",
                                           NULL);
    const Function *function = function_named(profile, "f");

    g_assert_cmpuint(function->files->len, ==, 2);
    g_assert_cmpuint(function->self[0], ==, 8);
    g_assert_cmpuint(function->self[1], ==, 1);
}

static void test_names_become_printable(void)
{
    g_autoptr(Profile) profile = read_text(HEAD "fn=a\033[2Jb\n1 5\ntotals: 5\n", NULL);

    g_assert_cmpuint(function_named(profile, "a\\x1b[2Jb")->self[0], ==, 5);
}

/* The fuzz target's own checks, on damaged copies of a whole profile. */
static void test_damage(void)
{
    static const char alphabet[] = "0123456789 \n()=-x";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree char *whole = by_hand_text();
    gint32 length = (gint32)strlen(whole);

    for (guint round = 0; round < 500; round++) {
        g_autofree char *text = g_strdup(whole);
        text[g_rand_int_range(random, 0, length)] =
            alphabet[g_rand_int_range(random, 0, sizeof(alphabet))];
        LLVMFuzzerTestOneInput((const guint8 *)text, length);
    }
}

void add_reader_tests(void)
{
    g_test_add_func("/reader/refuses-with-file-and-line", test_refusals);
    g_test_add_func("/reader/states-its-limits", test_limits);
    g_test_add_func("/reader/refuses-every-truncation", test_every_truncation_is_refused);
    g_test_add_func("/reader/skips-unknown-records", test_unknown_records_and_fields_are_skipped);
    g_test_add_func("/reader/joins-cachegrinds-pieces", test_cachegrind);
    g_test_add_func("/reader/makes-names-printable", test_names_become_printable);
    g_test_add_func("/reader/survives-damage", test_damage);
}
