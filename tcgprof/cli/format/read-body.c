/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The body of a Callgrind file: names, costs and calls. */
#include "format/reader.h"

#include <string.h>

static const char *take_name_text(Reader *reader, NameSpace space)
{
    if (space == SPACE_FILE && g_str_has_prefix(reader->cursor, NAME_GUEST_PREFIX)) {
        reader->cursor += strlen(NAME_GUEST_PREFIX);
    }
    return take_text(reader);
}

/* "NAME", "(ID) NAME" or "(ID)". After a failure it is the unknown name. */
static Name *take_name(Reader *reader, NameSpace space)
{
    reader_has_more(reader);

    const char *start = reader->cursor;
    gsize digits = *start == '(' ? strspn(start + 1, "0123456789") : 0;
    if (digits == 0 || start[digits + 1] != ')') {
        reader->uncompressed = (Name){.text = take_name_text(reader, space)};
        if (*reader->uncompressed.text == '\0') {
            reader->uncompressed.text = profile_intern(reader->profile, NAME_UNKNOWN);
        }
        return &reader->uncompressed;
    }

    reader->cursor++;
    guint64 id = take_number(reader);
    if (!reader->error) {
        reader->cursor++;
        if (reader_has_more(reader)) {
            Name *name = reader_define(reader, space, id);
            name->text = take_name_text(reader, space);
            return name;
        }
        Name *name = reader_name(reader, space, id);
        if (name) {
            return name;
        }
    }
    reader->uncompressed = (Name){.text = profile_intern(reader->profile, NAME_UNKNOWN)};
    return &reader->uncompressed;
}

static Function *take_named_function(Reader *reader, const char *object, const char *file)
{
    Name *name = take_name(reader, SPACE_FUNCTION);

    if (!reader->is_callgrind) {
        name->function = g_hash_table_lookup(reader->functions_by_name, name->text);
        if (!name->function) {
            name->function = profile_function(reader->profile, object, file, name->text);
            g_hash_table_insert(reader->functions_by_name, (gpointer)name->text, name->function);
        }
    } else if (!name->function || name->function->object != object ||
               name->function->file != file) {
        name->function = profile_function(reader->profile, object, file, name->text);
    }
    return name->function;
}

/* Positions are absolute, or relative to the last cost line's: +N, -N or *. */
static void take_positions(Reader *reader, guint64 *position)
{
    for (guint i = 0; i < reader->n_positions; i++) {
        reader_has_more(reader);
        switch (*reader->cursor) {
        case '*':
            reader->cursor++;
            position[i] = reader->position[i];
            break;
        case '+':
            reader->cursor++;
            position[i] = reader->position[i] + take_number(reader);
            break;
        case '-':
            reader->cursor++;
            position[i] = reader->position[i] - take_number(reader);
            break;
        default:
            position[i] = take_number(reader);
        }
    }
}

static guint64 position_at(const guint64 *position, int index)
{
    return index < 0 ? 0 : position[index];
}

static void read_object(Reader *reader)
{
    reader->object = take_name(reader, SPACE_OBJECT)->text;
}

static void read_inlined_file(Reader *reader)
{
    reader->file = take_name(reader, SPACE_FILE)->text;
    reader->portion = NULL;
}

static void read_file(Reader *reader)
{
    read_inlined_file(reader);
    reader->function_file = reader->file;
}

static void read_function(Reader *reader)
{
    reader->file = reader->function_file;
    reader->function = take_named_function(reader, reader->object, reader->file);
    reader->portion = NULL;
}

static void read_callee_object(Reader *reader)
{
    reader->callee_object = take_name(reader, SPACE_OBJECT)->text;
}

static void read_callee_file(Reader *reader)
{
    reader->callee_file = take_name(reader, SPACE_FILE)->text;
}

static void read_callee(Reader *reader)
{
    reader->callee =
        take_named_function(reader, reader->callee_object ? reader->callee_object : reader->object,
                            reader->callee_file ? reader->callee_file : reader->file);
    reader->callee_object = reader->callee_file = NULL;
}

static void read_calls(Reader *reader)
{
    guint64 target[MAX_POSITIONS] = {0};

    if (!reader->callee) {
        reader_fail(reader, "calls= comes before any cfn=");
        return;
    }
    Count written = take_count(reader);
    reader->calls = reader->is_continued ? 0 : written;
    reader->is_continued = FALSE;
    take_positions(reader, target);
    reader->callee->entry_address = position_at(target, reader->address_position);
    reader->callee->entry_line = position_at(target, reader->line_position);
    reader->in_call = TRUE;
}

static void read_jump_file(Reader *reader)
{
    reader->jump_file = take_name(reader, SPACE_FILE)->text;
}

/* A jump to another function is not kept, but its lines can define ids. */
static void read_jump_function(Reader *reader)
{
    const Name *name = take_name(reader, SPACE_FUNCTION);

    reader->jump_leaves = !reader->function || name->text != reader->function->name;
}

static void begin_jump(Reader *reader, Jump jump)
{
    guint64 target[MAX_POSITIONS] = {0};

    take_positions(reader, target);
    jump.target_file = reader->jump_file ? reader->jump_file : reader->file;
    jump.target_address = position_at(target, reader->address_position);
    jump.target_line = position_at(target, reader->line_position);
    reader->jump = jump;
    reader->in_jump = !reader->jump_leaves && (reader->flags & READ_SITES);
    reader->jump_file = NULL;
    reader->jump_leaves = FALSE;
}

static void read_jump(Reader *reader)
{
    Count count = take_count(reader);

    begin_jump(reader, (Jump){.taken = count, .executed = count});
}

/* Callgrind writes TAKEN/EXECUTED, and its manual says EXECUTED TAKEN. */
static void read_conditional_jump(Reader *reader)
{
    char *slash = strchr(reader->cursor, '/');

    if (slash) {
        *slash = ' ';
    }
    Count first = take_count(reader);
    Count second = take_count(reader);
    begin_jump(reader, (Jump){.is_conditional = TRUE,
                              .taken = slash ? first : second,
                              .executed = slash ? second : first});
}

gboolean read_assignment(Reader *reader, const char *key)
{
    static const struct {
        char key[8];
        void (*read)(Reader *reader);
    } assignments[] = {
        {"cfn", read_callee},        {"calls", read_calls},
        {"fn", read_function},       {"cfi", read_callee_file},
        {"cob", read_callee_object}, {"fi", read_inlined_file},
        {"fe", read_inlined_file},   {"fl", read_file},
        {"ob", read_object},         {"cfl", read_callee_file},
        {"jfi", read_jump_file},     {"jfn", read_jump_function},
        {"jump", read_jump},         {"jcnd", read_conditional_jump},
    };

    for (guint i = 0; i < G_N_ELEMENTS(assignments); i++) {
        if (strcmp(assignments[i].key, key) == 0) {
            assignments[i].read(reader);
            return TRUE;
        }
    }
    return FALSE;
}

static void add_checked(Reader *reader, Count *sum, const Count *costs, guint n_counts)
{
    for (guint i = 0; i < n_counts; i++) {
        if (G_UNLIKELY(sum[i] + costs[i] > COUNT_MAX)) {
            reader_fail(reader, "a sum of counts overflows the limit of 2^63 - 1");
            return;
        }
        sum[i] += costs[i];
    }
}

static void find_portion(Reader *reader)
{
    if (!reader->portion) {
        reader->portion = profile_function_file(reader->profile, reader->function, reader->file);
    }
}

static void end_jump(Reader *reader)
{
    reader->jump.address = position_at(reader->position, reader->address_position);
    reader->jump.line = position_at(reader->position, reader->line_position);
    find_portion(reader);
    g_array_append_val(reader->portion->jumps, reader->jump);
    reader->in_jump = FALSE;
}

void read_cost_line(Reader *reader)
{
    Profile *profile = reader->profile;
    Count costs[PROFILE_MAX_EVENTS];

    if (!reader->function) {
        reader_fail(reader, "costs come before any fn=");
        return;
    }
    take_positions(reader, reader->position);
    if (reader->in_jump) {
        end_jump(reader);
    }
    if (!reader_has_more(reader) && !reader->in_call) {
        return;
    }
    take_costs(reader, costs);
    find_portion(reader);

    if (reader->in_call) {
        Call *call = profile_call(profile, reader->function, reader->callee);
        add_checked(reader, &call->count, &reader->calls, 1);
        add_checked(reader, call->inclusive, costs, profile->n_events);
        costs_add(reader->portion->called, costs, profile->n_events);
    } else {
        add_checked(reader, profile->totals, costs, profile->n_events);
        costs_add(reader->portion->self, costs, profile->n_events);
    }
    if (reader->flags & READ_SITES) {
        Site site = {
            .address = position_at(reader->position, reader->address_position),
            .line = position_at(reader->position, reader->line_position),
            .callee = reader->in_call ? reader->callee : NULL,
            .calls = reader->in_call ? reader->calls : 0,
            .costs = profile_new_costs(profile, costs),
        };
        g_array_append_val(reader->portion->sites, site);
    }
    reader->in_call = FALSE;
}
