/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit.h"

#include <string.h>

#include "names/names.h"

Profile *read_text(const char *text, GError **error)
{
    FILE *stream = fmemopen((void *)text, strlen(text), "r");
    Profile *profile = profile_read_stream(stream, "p", READ_SITES, error);

    fclose(stream);
    return profile;
}

char *by_hand_text(void)
{
    const char *source = g_getenv("srcdir");
    g_autofree char *path =
        g_build_filename(source ? source : ".", "tests/cli/profiles/by-hand.prof", NULL);
    g_autoptr(GError) error = NULL;
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

Function *function_named(const Profile *profile, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) found = profile_find_functions(profile, name, &error);

    g_assert_no_error(error);
    g_assert_cmpuint(found->len, ==, 1);
    return found->pdata[0];
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_reader_tests();
    add_round_trip_tests();
    add_model_tests();
    add_table_tests();
    add_time_change_tests();
    return g_test_run();
}
