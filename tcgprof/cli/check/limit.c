/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/limit.h"

#include <string.h>

#include "base/error.h"
#include "table/csv.h"
#include "table/terminal.h"

/* The amount ends at the first letter, unless that is the E of 5E+03. */
static gsize amount_length(const char *text)
{
    const char *end = text;

    while (*end && (!g_ascii_isalpha(*end) ||
                    (g_ascii_tolower(*end) == 'e' && end[1] && strchr("+-0123456789", end[1])))) {
        end++;
    }
    return end - text;
}

static gboolean parse_amount(Limit *limit, char *amount, GError **error)
{
    limit->is_relative = g_str_has_suffix(amount, "%");
    if (!limit->is_relative) {
        if (!csv_parse_count(amount, &limit->amount, error)) {
            g_prefix_error(error, "a limit is a percentage such as 0.1%%, or a count: ");
            return FALSE;
        }
        return TRUE;
    }
    if (!g_regex_match_simple("^(?=[.,]?[0-9])[0-9]{0,6}([.,][0-9]{0,6})?\\h*%$", amount, 0, 0)) {
        return fail(error,
                    "the limit '%s' is not a percentage such as 0.1%%, with up to 6 decimals",
                    amount);
    }
    limit->amount = g_ascii_strtoull(amount, NULL, 10) * LIMIT_UNITS_PER_PERCENT;
    const char *point = strpbrk(amount, ".,");
    for (Count unit = LIMIT_UNITS_PER_PERCENT / 10; point && g_ascii_isdigit(*++point);
         unit /= 10) {
        limit->amount += unit * g_ascii_digit_value(*point);
    }
    return TRUE;
}

static gboolean parse_event(Limit *limit, const char *word, GError **error)
{
    int event = choice_find_in_any_case(word, CHOICES(event_kinds));

    limit->is_of_time = g_ascii_strcasecmp(word, EVENT_TIME) == 0;
    limit->simulates = g_ascii_strcasecmp(word, "CEst") == 0;
    if (limit->simulates) {
        print_warning(
            "there is no estimate of cycles any more, so a limit of CEst is taken as one of Ir: "
            "change it to Ir, to a miss such as D1mr, or to Time");
    }
    if (limit->is_of_time || limit->simulates) {
        limit->event = EVENT_IR;
        return TRUE;
    }
    if (event < 0) {
        g_autofree char *hint = suggestion(word, CHOICES(event_kinds));
        return fail(error, "a limit is AMOUNT [EVENT] [without PHASE...], and '%s' is no event%s",
                    word, hint);
    }
    limit->event = event;
    return TRUE;
}

static gboolean parse_phases(Limit *limit, char **words, GError **error)
{
    if (!*words) {
        return fail(error, "the limit ends at 'without': name the phases to leave out");
    }
    limit->excluded_phases = 0;
    for (char **word = words; *word; word++) {
        int phase = choice_find_in_any_case(*word, PHASES);
        if (phase >= 0) {
            limit->excluded_phases |= 1u << phase;
        } else if (g_ascii_strcasecmp(*word, "nothing") != 0) {
            g_autofree char *hint = suggestion(*word, PHASES);
            return fail(error, "the limit leaves out '%s', which is no phase%s", *word, hint);
        }
    }
    return TRUE;
}

gboolean limit_parse(Limit *limit, const char *text, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL)) {
        return fail(error, "the limit is not UTF-8 text");
    }
    gsize length = amount_length(text);
    g_autofree char *amount = g_strstrip(g_strndup(text, length));
    if (*amount && !parse_amount(limit, amount, error)) {
        return FALSE;
    }
    if (!text[length]) {
        return TRUE;
    }

    g_autofree char *rest = g_strchomp(g_strdup(text + length));
    g_auto(GStrv) words = g_regex_split_simple("[\\h,]+", rest, 0, 0);
    for (char **word = words; *word; word++) {
        if (g_ascii_strcasecmp(*word, "without") == 0) {
            return parse_phases(limit, word + 1, error);
        }
        if (word != words) {
            return fail(error, "the limit has '%s' after its event: expected 'without'", *word);
        }
        if (!parse_event(limit, *word, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

const char *limit_event_name(const Limit *limit)
{
    return event_kinds[limit->event].name;
}

gboolean limit_excludes(const Limit *limit, const char *phase_name)
{
    int phase = choice_find(phase_name, PHASES);

    return phase >= 0 && limit->excluded_phases & 1u << phase;
}

void limit_add_options(const Limit *limit, GStrvBuilder *options)
{
    if (limit->simulates) {
        g_strv_builder_add_many(options, "--branch-sim=history", "--cache-sim=yes", NULL);
    } else if (event_kinds[limit->event].tool_option) {
        g_strv_builder_add(options, event_kinds[limit->event].tool_option);
    }
}

gboolean limit_exceeded(const Limit *limit, Count old, Count change)
{
    if (limit->is_of_time) {
        return FALSE;
    }
    if (!limit->is_relative) {
        return change > (unsigned __int128)limit->amount * MAX(limit->units, 1);
    }
    return (unsigned __int128)change * 100 * LIMIT_UNITS_PER_PERCENT >
           (unsigned __int128)old * limit->amount;
}

char *limit_to_text(const Limit *limit)
{
    GString *text = g_string_new(NULL);

    if (limit->is_relative) {
        g_string_printf(text, "%" G_GUINT64_FORMAT ".%06u", limit->amount / LIMIT_UNITS_PER_PERCENT,
                        (guint)(limit->amount % LIMIT_UNITS_PER_PERCENT));
        while (text->str[text->len - 1] == '0') {
            g_string_truncate(text, text->len - 1);
        }
        g_string_truncate(text, text->len - (text->str[text->len - 1] == '.'));
        g_string_append_c(text, '%');
    } else {
        g_string_printf(text, "%" G_GUINT64_FORMAT, limit->amount);
    }
    if (limit->is_of_time) {
        g_string_append(text, " Time");
    } else if (limit->event != EVENT_IR) {
        g_string_append_printf(text, " %s", limit_event_name(limit));
    }
    if (limit->excluded_phases) {
        g_string_append(text, " without");
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        if (limit->excluded_phases & 1u << phase) {
            g_string_append_printf(text, " %s", phase_names[phase]);
        }
    }
    return g_string_free(text, FALSE);
}
