/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The stacks. The file names each path of calls once, on a "#+" line, and a row joins two of
 * them: that of the last `under` record, and its own. Here they become one tree of contexts again.
 */
#include "format/reader.h"

static CallPath *take_optional_path(Reader *reader)
{
    guint64 id = take_number(reader);

    return id ? reader_item(reader, reader->paths, id, "stack") : NULL;
}

/* Each is an id, with a + before it if the path's calls are the count of that cause. */
static void take_labels(Reader *reader, CallPath *path)
{
    while (!reader->error && reader_has_more(reader)) {
        gboolean counts = *reader->cursor == '+';
        reader->cursor += counts;

        const Label *label = reader_item(reader, reader->labels, take_number(reader), "label");
        if (label && labels_find(path->labels, label->kind)) {
            reader_fail(reader, "the stack has two labels of the kind %s", label->kind);
        } else if (label) {
            path->labels = profile_label(reader->profile, label->kind, label->text, path->labels);
            path->counted =
                counts ? profile_label(reader->profile, label->kind, label->text, path->counted)
                       : path->counted;
        }
    }
}

void read_stack(Reader *reader)
{
    if (reader->flags & READ_NO_STACKS) {
        return;
    }
    CallPath *path = profile_allocate(reader->profile, sizeof(*path));

    take_next_id(reader, reader->paths, "stack");
    path->parent = take_optional_path(reader);
    path->function = take_function(reader);
    path->phase = take_choice(reader, CHOICES(phase_names));
    take_labels(reader, path);
    g_ptr_array_add(reader->paths, path);
}

static gboolean has_context(const Reader *reader, const CallPath *path, gboolean is_inner)
{
    return path->contexts[is_inner] && path->scopes[is_inner] == reader->scopes[is_inner];
}

static Context *add_context(Reader *reader, Context *parent, CallPath *path, gboolean is_inner)
{
    path->scopes[is_inner] = reader->scopes[is_inner];
    return path->contexts[is_inner] =
               profile_add_context(reader->profile, &(Context){.parent = parent,
                                                               .function = path->function,
                                                               .phase = path->phase,
                                                               .labels = path->labels,
                                                               .counted = path->counted,
                                                               .program = reader->scope.program,
                                                               .thread = reader->scope.thread});
}

/* The context at the end of a path's path from `under`. Either can be NULL, for no path. */
static Context *context_at(Reader *reader, Context *under, CallPath *path)
{
    gboolean is_inner = under != NULL;
    g_autoptr(GSList) missing = NULL; /* the outermost first */

    for (; path && !has_context(reader, path, is_inner); path = path->parent) {
        missing = g_slist_prepend(missing, path);
    }
    Context *context = path ? path->contexts[is_inner] : under;
    for (const GSList *link = missing; link; link = link->next) {
        context = add_context(reader, context, link->data, is_inner);
    }
    return context;
}

static void read_stack_row(Reader *reader)
{
    Count costs[PROFILE_MAX_EVENTS];

    if (reader->flags & READ_NO_STACKS) {
        return;
    }
    Context *context = context_at(reader, reader->under, take_optional_path(reader));
    if (!context) {
        reader_fail(reader, "the row names no stack");
        return;
    }
    context->calls = count_sum(context->calls, take_count(reader));
    take_costs(reader, costs);
    costs_add(context->self, costs, reader->profile->n_events);
    reader_check_costs(reader, reader->stack_totals, costs);
}

static void read_under(Reader *reader)
{
    reader->read_row = read_stack_row;
    if (!(reader->flags & READ_NO_STACKS)) {
        reader->scopes[1]++;
        reader->under = context_at(reader, NULL, take_optional_path(reader));
    }
}

const RecordReader stack_records[] = {{"under", read_under}, {0}};
