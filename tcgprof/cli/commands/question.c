/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parsing what a report is asked: --by, --where, --phase and --within. */

#include "commands/arguments.h"

#include "base/error.h"
#include "base/text.h"
#include "query/join.h"

static gboolean add_key(Arguments *arguments, GPtrArray *keys, const char *name, GError **error)
{
    if (g_str_equal(name, KEY_PROFILE)) {
        return arguments->by_profile = TRUE;
    }
    int index = choice_parse("--by", name, ALL_KEYS, error);
    if (index < 0) {
        return FALSE;
    }
    if (g_ptr_array_find(keys, &all_keys[index], NULL)) {
        return fail(error, "--by names %s twice", name);
    }
    g_ptr_array_add(keys, (gpointer)&all_keys[index]);
    return keys->len <= MOST_KEYS ||
           fail(error,
                "--by takes at most %d keys, beside " KEY_PROFILE "; --where narrows by more",
                MOST_KEYS);
}

static gboolean keep_operands(Arguments *arguments, const char *pattern, GError **error)
{
    guint n_kept = 0;

    for (char **path = arguments->operands; *path; path++) {
        /* The first operand of `calls` is a function. */
        if (g_pattern_match_simple(pattern, *path) ||
            g_pattern_match_simple(pattern, text_basename(*path)) ||
            !g_file_test(*path, G_FILE_TEST_EXISTS)) {
            arguments->operands[n_kept++] = *path;
        }
    }
    arguments->operands[arguments->n_operands = n_kept] = NULL;
    return n_kept > 0 ||
           fail(error, "--where " KEY_PROFILE "=%s matches none of the profiles given", pattern);
}

static gboolean add_condition(Arguments *arguments, GPtrArray *keys, const char *text,
                              GError **error)
{
    const char *equals = strchr(text, '=');
    g_autofree char *name = g_strndup(text, strcspn(text, "="));

    if (!equals || !equals[1]) {
        return fail(error, "--where takes KEY=PATTERN, such as guest='mem*', and not '%s'", text);
    }
    if (g_str_equal(name, KEY_PROFILE)) {
        return keep_operands(arguments, equals + 1, error);
    }
    int index = choice_parse("--where", name, ALL_KEYS, error);
    if (index < 0 || (&all_keys[index] == BY_PHASE && !strpbrk(equals, "*?") &&
                      choice_parse("--where phase", equals + 1, PHASES, error) < 0)) {
        return FALSE;
    }
    g_array_append_vals(arguments->selection.conditions,
                        &(Condition){all_keys[index].name, equals + 1}, 1);
    if (!g_ptr_array_find(keys, &all_keys[index], NULL)) {
        g_ptr_array_add(keys, (gpointer)&all_keys[index]);
    }
    return TRUE;
}

/* If the stacks answer the conditions, so do the tables that are narrowed with them. */
static gboolean check_question(const Key *key, GPtrArray *keys, guint n_by, GError **error)
{
    const char *cause = NULL;
    guint conditions = keys_need((const Key **)keys->pdata + n_by, &cause);
    const CostTable *table = key ? cost_table_for(NULL, key->needs, 0) : NULL;

    return (table && table->flags & TABLE_IS_NARROWED &&
            !(conditions & ~cost_table_dimensions(stacks_table, NULL))) ||
           keys_check((const Key **)keys->pdata, error);
}

gboolean question_parse(Arguments *arguments, const QuestionText *text, GError **error)
{
    static const char *const none[1];
    g_autoptr(GPtrArray) keys = g_ptr_array_new(); /* those of --by, and then of the conditions */
    g_autofree char *joined = text->by ? g_strjoinv(",", text->by) : NULL;
    g_auto(GStrv) names = g_strsplit(joined && !*joined ? " " : joined ? joined : "", ",", -1);
    const Key *parts[MOST_KEYS + 1] = {0};

    arguments->selection.within = text->within ? (const char *const *)text->within : none;
    for (char **name = names; *name; name++) {
        if (!add_key(arguments, keys, g_strstrip(*name), error)) {
            return FALSE;
        }
    }
    guint n_by = keys->len;
    for (guint i = 0; i < n_by; i++) {
        parts[i] = keys->pdata[i];
    }
    arguments->key = n_by > 1 || arguments->by_profile ? key_join(parts) : parts[0];
    if (text->phase) {
        if (choice_parse("--phase", text->phase, PHASES, error) < 0) {
            return FALSE;
        }
        g_array_append_vals(arguments->selection.conditions,
                            &(Condition){BY_PHASE->name, text->phase}, 1);
        g_ptr_array_add(keys, (gpointer)BY_PHASE);
    }
    for (char **condition = text->where; condition && *condition; condition++) {
        if (!add_condition(arguments, keys, *condition, error)) {
            return FALSE;
        }
    }
    g_ptr_array_add(keys, NULL);
    return check_question(arguments->key, keys, n_by, error);
}

static void need_options(Arguments *arguments, const Key *key)
{
    arguments_need_option(arguments, key->tool_option);
    for (const Key *const *part = key->parts; *part; part++) {
        arguments_need_option(arguments, (*part)->tool_option);
    }
}

ReadFlags arguments_need_key(Arguments *arguments, const Key *key)
{
    const Selection *selection = &arguments->selection;
    const CostTable *table = key ? cost_table_for(NULL, key->needs, 0) : NULL;
    ReadFlags flags = table ? table->read_flags : READ_FUNCTIONS;

    if (key) {
        need_options(arguments, key);
    }
    FOREACH_ITEM (const Condition, condition, selection->conditions) {
        need_options(arguments, key_named(condition->key));
        flags |= cost_table_for(NULL, key_named(condition->key)->needs, 0)->read_flags;
    }
    for (const char *const *name = selection->within; *name; name++) {
        if (g_str_has_prefix(*name, NAME_JIT_PREFIX)) {
            arguments_need_option(arguments, "--guest-stacks=yes");
            flags |= READ_FOR_GUEST;
        }
    }
    return selection_is_empty(selection) ? flags : flags & ~READ_NO_STACKS;
}

void question_print_keys(void)
{
    printf("\nKEY is what a row is:\n");
    FOREACH_KEY (key) {
        printf("  %-14s %s%s\n", key->name, key->help, key->tool_option ? "; needs --detail" : "");
    }
    printf("  %-14s %s\n", KEY_PROFILE, "in top, each file given, side by side");
}
