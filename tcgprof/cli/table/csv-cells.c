/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Single cells of a CSV file: reading counts, and writing text. */
#include "table/csv.h"

#include <csv.h>
#include <string.h>

#include "base/error.h"

#define FORMULA_STARTS "=+-@"

/* The digits of 1,234,567 or 1.234.567,00 and the like; NULL if `text` is no whole number. */
static char *whole_number_digits(const char *text)
{
    static GRegex *whole_number;
    g_autoptr(GMatchInfo) match = NULL;

    if (*text && text[strspn(text, "0123456789")] == '\0') {
        return g_strdup(text);
    }
    if (!whole_number) {
        whole_number = g_regex_new("^([1-9][0-9]{0,2}([,.'_ \\x{a0}\\x{202f}\\x{2019}])[0-9]{3}"
                                   "(?:\\2[0-9]{3})*|[0-9]+)(?:[.,]00?)?$",
                                   0, 0, NULL);
    }
    if (!g_regex_match(whole_number, text, 0, &match)) {
        return NULL;
    }
    char *digits = g_match_info_fetch(match, 1);
    char *end = digits;
    for (const char *byte = digits; *byte; byte++) {
        if (g_ascii_isdigit(*byte)) {
            *end++ = *byte;
        }
    }
    *end = '\0';
    return digits;
}

gboolean csv_parse_count(const char *text, Count *count, GError **error)
{
    g_autofree char *digits = whole_number_digits(text);

    if (!digits && g_regex_match_simple("^[0-9.,]+[eE][-+]?[0-9]+$", text, 0, 0)) {
        return fail(error,
                    "'%s' has been rounded, probably by a spreadsheet: restore all its digits",
                    text);
    }
    if (!digits) {
        return fail(error, "'%s' is not a whole number", text);
    }
    if (!g_ascii_string_to_unsigned(digits, 10, 0, COUNT_MAX, count, NULL)) {
        return fail(error, "'%s' is too large to be a count", text);
    }
    return TRUE;
}

/* A spreadsheet runs a cell that starts like a formula, even a quoted one. */
static gboolean needs_guard(const char *text, CsvUse use)
{
    char first = text[strspn(text, " ")];

    return (first && strchr(FORMULA_STARTS, first)) ||
           (use == CSV_FOR_READING_BACK && *text == '\'');
}

void csv_write_text(const char *text, CsvUse use, FILE *out)
{
    g_autofree char *cell = g_strconcat(needs_guard(text, use) ? "'" : "", text, NULL);

    /* libcsv quotes every cell that it writes, which would make a baseline hard to review. */
    if (strpbrk(cell, ",;\"\t\r\n") ||
        (use == CSV_FOR_REPORT ? strchr(cell, ' ') != NULL : *cell == '#')) {
        csv_fwrite(out, cell, strlen(cell));
    } else {
        fputs(cell, out);
    }
}

const char *csv_unguard(const char *cell)
{
    return *cell == '\'' && needs_guard(cell + 1, CSV_FOR_READING_BACK) ? cell + 1 : cell;
}
