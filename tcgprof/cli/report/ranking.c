#include "report/ranking.h"

typedef enum Field {
    FIELD_END,
    FIELD_SELF,
    FIELD_INCLUSIVE,
    FIELD_INCLUSIVE_PERCENT,
    FIELD_CALLED,
    FIELD_CALLS,
    FIELD_PER_CALL,
    FIELD_TRANSLATION,
    FIELD_TBS,
    FIELD_GI,
    FIELD_PER_GI,
    FIELD_TB, /* a count in the group's Tb */
    FIELD_EXITS,
    FIELD_NAME,
    FIELD_WHERE,
    FIELD_HOME,
    FIELD_OBJECT,
    FIELD_USER,
} Field;

typedef enum Need {
    ALWAYS,
    IF_ROOM,
    IF_ASKED, /* for self and inclusive cost */
} Need;

typedef struct Slot {
    Field field;
    const char *key;
    const char *title;
    ColumnKind kind;
    Need need;
    gsize offset; /* FIELD_TB only */
} Slot;

#define NUMBER(field, key, title, need)           \
    {                                             \
        field, key, title, COLUMN_NUMBER, need, 0 \
    }
#define BLOCK(member, key, title, need)                                 \
    {                                                                   \
        FIELD_TB, key, title, COLUMN_NUMBER, need, offsetof(Tb, member) \
    }
#define TEXT(field, key, title, need)           \
    {                                           \
        field, key, title, COLUMN_TEXT, need, 0 \
    }
#define PATH(field, key)                        \
    {                                           \
        field, key, key, COLUMN_PATH, ALWAYS, 0 \
    }
#define MAX_SLOTS 12 /* one more than the longest list */

#define FILE_SLOTS                                                                       \
    TEXT(FIELD_WHERE, "file", NULL, ALWAYS), TEXT(FIELD_OBJECT, "object", NULL, ALWAYS), \
    {                                                                                    \
        FIELD_HOME, NULL, "file", COLUMN_PATH, ALWAYS, 0                                 \
    }
#define INCLUSIVE_SLOTS                                                        \
    NUMBER(FIELD_INCLUSIVE_PERCENT, "inclusive_percent", "incl. %", IF_ASKED), \
        NUMBER(FIELD_INCLUSIVE, "inclusive", "inclusive", IF_ASKED)
#define FUNCTION_SLOTS                                               \
    INCLUSIVE_SLOTS, NUMBER(FIELD_CALLS, "calls", "calls", IF_ROOM), \
        TEXT(FIELD_NAME, "function", "function", ALWAYS), FILE_SLOTS
#define GUEST_SLOTS                                                       \
    NUMBER(FIELD_SELF, "own", "own code", IF_ROOM),                       \
        NUMBER(FIELD_CALLED, "helpers", "helpers", IF_ROOM),              \
        NUMBER(FIELD_TRANSLATION, "translation", "translation", IF_ROOM), \
        NUMBER(FIELD_TBS, "tbs", NULL, ALWAYS),                           \
        NUMBER(FIELD_GI, "guest_instructions", "Gi", IF_ROOM),            \
        NUMBER(FIELD_PER_GI, "ratio", "per Gi", ALWAYS)

/* What follows the rank, the percentage and the cost. */
static const Slot slots[BY_COUNT][MAX_SLOTS] = {
    [BY_FILE_FUNCTION] = {FUNCTION_SLOTS},
    [BY_FUNCTION] = {FUNCTION_SLOTS},
    [BY_OBJECT] = {NUMBER(FIELD_CALLS, "calls", "calls", IF_ROOM), PATH(FIELD_NAME, "object")},
    [BY_LINE] = {INCLUSIVE_SLOTS, PATH(FIELD_WHERE, "line"),
                 TEXT(FIELD_NAME, "function", "function", ALWAYS)},
    [BY_INLINE] = {NUMBER(FIELD_CALLS, "calls", "calls", IF_ROOM),
                   TEXT(FIELD_NAME, "function", "function", ALWAYS),
                   TEXT(FIELD_WHERE, "inlined", "", ALWAYS)},
    [BY_PHASE] = {TEXT(FIELD_NAME, "phase", "phase", ALWAYS)},
    [BY_HELPER] = {NUMBER(FIELD_SELF, "self", "self", IF_ASKED),
                   NUMBER(FIELD_CALLS, "calls", "calls", IF_ROOM),
                   NUMBER(FIELD_PER_CALL, "per_call", "per call", IF_ROOM),
                   TEXT(FIELD_NAME, "helper", "helper", ALWAYS), FILE_SLOTS},
    [BY_GUEST] = {GUEST_SLOTS, TEXT(FIELD_NAME, "function", "function", ALWAYS),
                  PATH(FIELD_WHERE, "file")},
    [BY_GUEST_OBJECT] = {GUEST_SLOTS, PATH(FIELD_NAME, "file")},
    [BY_OPCODE] = {NUMBER(FIELD_CALLS, "executions", "executions", ALWAYS),
                   NUMBER(FIELD_SELF, "own", "own code", IF_ROOM),
                   NUMBER(FIELD_CALLED, "helpers", "helpers", IF_ROOM),
                   NUMBER(FIELD_PER_CALL, "per_execution", "each", ALWAYS),
                   TEXT(FIELD_NAME, "opcode", "opcode", ALWAYS),
                   TEXT(FIELD_WHERE, "helper", "main helper", IF_ROOM),
                   TEXT(FIELD_USER, "function", "most in", IF_ROOM)},
    [BY_TB] = {NUMBER(FIELD_CALLS, "executions", "executions", ALWAYS),
               NUMBER(FIELD_EXITS, NULL, "chain/look/loop", IF_ROOM),
               BLOCK(insns, "guest_instructions", "insns", IF_ROOM),
               BLOCK(guest_bytes, "guest_bytes", NULL, ALWAYS),
               BLOCK(host_bytes, "host_bytes", "bytes", IF_ROOM),
               BLOCK(translations, "translations", "made", IF_ROOM),
               BLOCK(chained, "chained", NULL, ALWAYS), BLOCK(lookup, "lookup", NULL, ALWAYS),
               BLOCK(main_loop, "main_loop", NULL, ALWAYS),
               TEXT(FIELD_NAME, "block", "block", ALWAYS), PATH(FIELD_WHERE, "file")},
};

gboolean ranking_has_inclusive(GroupBy by)
{
    return slots[by][0].need == IF_ASKED;
}

/* Translation is recorded in Ir only. */
static gboolean is_shown(const Ranking *ranking, const Slot *slot)
{
    if (slot->field == FIELD_TRANSLATION) {
        return g_str_equal(ranking->grouping->profile->events[ranking->events[0]], "Ir");
    }
    return slot->need != IF_ASKED || ranking->with_inclusive;
}

static void add_columns(Table *table, const Ranking *ranking)
{
    const Profile *profile = ranking->grouping->profile;

    table_add_column(table, "rank", "#", COLUMN_NUMBER);
    table_add_column(table, "percent", "%", COLUMN_NUMBER);
    for (guint i = 0; i < ranking->n_events; i++) {
        const char *event = profile->events[ranking->events[i]];
        table_add_column(table, event, event, COLUMN_NUMBER);
        if (i > 0) {
            table_mark_optional(table);
        }
    }
    for (const Slot *slot = slots[ranking->grouping->by]; slot->field != FIELD_END; slot++) {
        if (is_shown(ranking, slot)) {
            table_add_column(table, slot->key, slot->title, slot->kind);
            if (slot->need == IF_ROOM) {
                table_mark_optional(table);
            }
        }
    }
}

static void add_exits(Table *table, const Tb *tb)
{
    double percent = 100.0 / (double)MAX(tb->executions, 1);

    table_add_textf(table, "%.0f/%.0f/%.0f%%", percent * (double)tb->chained,
                    percent * (double)tb->lookup, percent * (double)tb->main_loop);
}

static void add_field(Table *table, const Ranking *ranking, const Slot *slot, const Group *group)
{
    const Profile *profile = ranking->grouping->profile;
    guint event = ranking->events[0];
    int gi_event = profile_event(profile, "Gi");
    Count gi = gi_event < 0 ? 0 : group->self[gi_event];

    switch (slot->field) {
    case FIELD_SELF:
        return table_add_count(table, group->self[event]);
    case FIELD_INCLUSIVE:
        return table_add_count(table, group->inclusive[event]);
    case FIELD_INCLUSIVE_PERCENT:
        return table_add_percent(table, group->inclusive[event], profile->totals[event]);
    case FIELD_CALLED:
        return table_add_count(table, group->inclusive[event] - group->self[event]);
    case FIELD_CALLS:
        return group->calls ? table_add_count(table, group->calls) : table_add_empty(table);
    case FIELD_PER_CALL:
        return table_add_ratio(table, group->cost[event], group->calls);
    case FIELD_TRANSLATION:
        return table_add_count(table, group->translation_ir);
    case FIELD_TBS:
        return table_add_count(table, group->translated_tbs);
    case FIELD_GI:
        return table_add_count(table, gi);
    case FIELD_PER_GI:
        return table_add_ratio(table, group->cost[event], gi);
    case FIELD_TB:
        return table_add_count(table, G_STRUCT_MEMBER(Count, group->tb, slot->offset));
    case FIELD_NAME:
        return table_add_text(table, group->name);
    case FIELD_WHERE:
        return table_add_text(table, group->where);
    case FIELD_EXITS:
        return add_exits(table, group->tb);
    case FIELD_HOME:
        return table_add_text(table, group_home(group));
    case FIELD_OBJECT:
        return table_add_text(table, group->function->object);
    case FIELD_USER:
        return table_add_text(table, group->function->name);
    case FIELD_END:
        g_assert_not_reached();
    }
}

static void add_costs(Table *table, const Ranking *ranking, const Count *costs)
{
    const Count *totals = ranking->grouping->profile->totals;

    table_add_percent(table, costs[ranking->events[0]], totals[ranking->events[0]]);
    for (guint i = 0; i < ranking->n_events; i++) {
        table_add_count(table, costs[ranking->events[i]]);
    }
}

static void add_row(Table *table, const Ranking *ranking, guint rank, const Group *group)
{
    table_add_count(table, rank);
    add_costs(table, ranking, group->cost);
    for (const Slot *slot = slots[ranking->grouping->by]; slot->field != FIELD_END; slot++) {
        if (is_shown(ranking, slot)) {
            add_field(table, ranking, slot, group);
        }
    }
}

static void add_total(Table *table, const Ranking *ranking, const Count *costs, const char *label)
{
    table_add_empty(table);
    add_costs(table, ranking, costs);
    for (const Slot *slot = slots[ranking->grouping->by]; slot->field != FIELD_END; slot++) {
        if (is_shown(ranking, slot)) {
            table_add_text(table, slot->field == FIELD_NAME ? label : NULL);
        }
    }
}

static gboolean deserves_row(const Ranking *ranking, const Group *group)
{
    guint event = ranking->events[0];
    gboolean has_cost = group->cost[event] > 0 || group->cost[0] > 0 ||
                        (ranking->with_inclusive && group->inclusive[event] > 0) ||
                        (ranking->grouping->by == BY_OPCODE && group->calls > 0) ||
                        ranking->grouping->by == BY_PHASE;

    return has_cost && !g_str_equal(group->name, NAME_ROOT) &&
           filter_passes(ranking->filter, group);
}

Table *ranking_to_table(const Ranking *ranking, Count *kept)
{
    const Grouping *grouping = ranking->grouping;
    const Profile *profile = grouping->profile;
    Table *table = table_new();
    Count all[PROFILE_MAX_EVENTS] = {0};
    Count rest[PROFILE_MAX_EVENTS] = {0};
    guint n_rows = 0;

    add_columns(table, ranking);
    for (guint i = 0; i < grouping->groups->len; i++) {
        const Group *group = grouping->groups->pdata[i];
        if (!deserves_row(ranking, group)) {
            continue;
        }
        costs_add(all, group->cost, profile->n_events);
        if (++n_rows <= ranking->limit || ranking->limit == 0) {
            add_row(table, ranking, n_rows, group);
        } else {
            costs_add(rest, group->cost, profile->n_events);
        }
    }

    table_begin_footer(table);
    if (n_rows > table_n_rows(table)) {
        g_autofree char *count = count_to_text(n_rows - table_n_rows(table));
        g_autofree char *label = g_strdup_printf("(%s more)", count);
        add_total(table, ranking, rest, label);
    }
    add_total(table, ranking, all, filter_is_set(ranking->filter) ? "total kept" : "total");
    *kept = all[ranking->events[0]];
    return table;
}
