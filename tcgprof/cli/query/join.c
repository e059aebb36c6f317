/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/join.h"

#include "base/error.h"
#include "base/tuple-table.h"
#include "query/group.h"

#define NAME_TOTAL "total"
#define NAME_TRANSLATION "(translation)"

/* A guest function's cost includes its translation, of which most other keys say nothing. */
static const Group translation = {.key = NAME_TRANSLATION, .name = NAME_TRANSLATION, .where = ""};

static const Group *find_part(Grouping *part, const Row *row)
{
    const Group *group = part->key->rules->find(part, row);

    return !group && row->counted & COUNTS_TRANSLATIONS ? &translation : group;
}

static Group *find_joined(Grouping *grouping, const Row *row)
{
    const Group *parts[MOST_KEYS] = {0};

    for (guint i = 0; i < MOST_KEYS && grouping->parts[i]; i++) {
        parts[i] = find_part(grouping->parts[i], row);
    }
    if (grouping->parts[0] && !parts[0] && !parts[1] && !parts[2]) {
        return NULL;
    }
    const Tuple *tuple = TUPLE(parts[0], parts[1], parts[2]);
    Group *group = g_hash_table_lookup(grouping->remembered, tuple);
    if (group) {
        return group;
    }
    g_autoptr(GString) key = g_string_sized_new(128);
    g_autoptr(GString) name = g_string_new(grouping->parts[0] ? NULL : NAME_TOTAL);
    const char *values[MOST_KEYS] = {0};
    for (guint i = 0; i < MOST_KEYS && grouping->parts[i]; i++) {
        values[i] = parts[i] ? group_value(grouping->parts[i], parts[i]) : NAME_NONE;
        g_string_append_c(g_string_append(key, parts[i] ? parts[i]->key : ""), '\t');
        g_string_append(g_string_append(name, i ? ", " : ""), values[i]);
    }
    group = grouping_add(grouping, key->str, name->str, "");
    for (guint i = 0; i < MOST_KEYS; i++) {
        group->values[i] = values[i];
        group->parts[i] = parts[i] == &translation ? NULL : parts[i];
    }
    group->start = parts[0] ? parts[0]->start : 0;
    tuple_table_insert_in(&grouping->arena, grouping->remembered, tuple, group);
    return group;
}

const KeyRules joined_rules = {.find = find_joined};

static const char *intern(char *text)
{
    const char *interned = g_intern_string(text);

    g_free(text);
    return interned;
}

const Key *key_join(const Key *const *parts)
{
    static GSList *made;
    Key *key = g_new0(Key, 1);
    KeyColumn *column = key->columns;
    g_autoptr(GString) name = g_string_new(NULL);
    guint counted = 0;
    const char *cause = NULL;

    made = g_slist_prepend(made, key);
    for (guint i = 0; parts[i]; i++) {
        g_assert(i < MOST_KEYS);
        key->parts[i] = parts[i];
        counted |= parts[i]->counts & (COUNTS_GUEST_CALLS - 1);
        g_string_append_printf(name, "%s%s", i ? "," : "", parts[i]->name);
    }
    key->name = g_intern_string(parts[0] ? name->str : NAME_TOTAL);
    g_string_replace(name, ",", ", ", 0);
    key->title = key->help = g_intern_string(parts[0] ? name->str : NAME_TOTAL);
    key->rules = &joined_rules;
    key->is_in_order = parts[0] && parts[0]->is_in_order;
    key->needs = keys_need(parts, &cause);
    key->counts = counted & -counted;
    if (key->counts) {
        key->calls_title = "calls";
        *column++ = (KeyColumn){FIELD_CALLS, "calls", "calls", IF_ROOM};
        *column++ = (KeyColumn){FIELD_PER_CALL, "per_call", "per call", IF_ROOM};
    }
    *column++ = (KeyColumn){FIELD_GI, "Gi", "Gi", IF_ROOM};
    for (guint i = 0; parts[i]; i++) {
        *column++ =
            (KeyColumn){FIELD_PART + i, intern(g_strdelimit(g_strdup(parts[i]->name), "-", '_')),
                        parts[i]->name, parts[i]->is_path ? AS_PATH : ALWAYS};
    }
    return key;
}
