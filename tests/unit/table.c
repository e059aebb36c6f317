/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables: each format keeps text as text, and fits what it must. */
#include "unit.h"

#include "table/table.h"

static void assert_written(const Table *table, Format format, const char *columns,
                           const char *expected)
{
    g_autofree char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    g_setenv("COLUMNS", columns, TRUE);
    table_write(table, format, out);
    fclose(out);
    g_assert_cmpstr(text, ==, expected);
}

static Table *table_of_names(const char *const *names)
{
    Table *table = table_new();

    table_add_column(table, "change", "change", COLUMN_NUMBER);
    table_add_column(table, "name", "name", COLUMN_TEXT);
    for (; *names; names++) {
        table_add_delta(table, -1234);
        table_add_text(table, *names);
    }
    return table;
}

static void test_csv(void)
{
    g_autoptr(Table) table = table_of_names(
        (const char *[]){"=1+1", " @a", "-b", "+c", "\t=d", "a,\"b\"", "a\nb", NULL});

    assert_written(table, FORMAT_CSV, "0",
                   "change,name\n-1234,'=1+1\n-1234,\"' @a\"\n-1234,'-b\n-1234,'+c\n"
                   "-1234,\\x09=d\n-1234,\"a,\"\"b\"\"\"\n-1234,a\\x0ab\n");
}

static void test_markdown(void)
{
    g_autoptr(Table) table = table_of_names((const char *[]){"a|b <i> _c_d", NULL});

    assert_written(table, FORMAT_MARKDOWN, "0",
                   "| change | name |\n|---:|---|\n| -1,234 | a\\|b &lt;i&gt; \\_c_d |\n");
}

static void test_wide_characters(void)
{
    g_autoptr(Table) table = table_of_names((const char *[]){"関数関数関数関数", NULL});

    assert_written(table, FORMAT_TEXT, "18", "change  name\n-1,234  関数関数..\n");
}

static void test_what_gives_way(void)
{
    g_autoptr(Table) table = table_new();

    table_add_column(table, NULL, "cost", COLUMN_NUMBER);
    table_add_column(table, NULL, "calls", COLUMN_NUMBER);
    table_mark_optional(table);
    table_add_column(table, NULL, "name", COLUMN_TEXT);
    table_add_column(table, NULL, "file", COLUMN_PATH);
    table_add_count(table, 1234567890123);
    table_add_count(table, 1234567890123);
    table_add_text(table, "helper_lookup_tb_ptr");
    table_add_text(table, "/home/someone/qemu/accel/tcg/cpu-exec.c");

    assert_written(table, FORMAT_TEXT, "80",
                   "             cost              calls  name                  file\n"
                   "1,234,567,890,123  1,234,567,890,123  helper_lookup_tb_ptr  "
                   "accel/tcg/cpu-exec.c\n");
    assert_written(table, FORMAT_TEXT, "40",
                   "             cost  name\n1,234,567,890,123  helper_lookup_tb_ptr\n"
                   "(a wider terminal also shows: calls)\n");
}

static void test_small_changes(void)
{
    g_autoptr(Table) table = table_new();

    table_add_column(table, "p", "p", COLUMN_NUMBER);
    table_add_percent_change(table, 1000000000, 1000000003);
    table_add_percent_change(table, 200, 100);
    table_add_small_percent(table, 0.0000123456);
    assert_written(table, FORMAT_TEXT, "0", "          p\n+0.0000003%\n    -50.00%\n 0.0000123%\n");
}

void add_table_tests(void)
{
    g_test_add_func("/table/csv-has-no-formulas", test_csv);
    g_test_add_func("/table/markdown-has-no-markup", test_markdown);
    g_test_add_func("/table/wide-characters-fit", test_wide_characters);
    g_test_add_func("/table/paths-then-optional-columns-give-way", test_what_gives_way);
    g_test_add_func("/table/small-changes-are-not-zero", test_small_changes);
}
