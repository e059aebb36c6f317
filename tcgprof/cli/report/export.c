/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/export.h"

#include <jansson.h>
#include <string.h>

#define SPEEDSCOPE_SCHEMA "https://www.speedscope.app/file-format-schema.json"

/* Fills `path` with a stack and its callers, innermost first. */
static void trace(GPtrArray *path, Stack *stack)
{
    g_ptr_array_set_size(path, 0);
    for (; stack; stack = stack->parent) {
        g_ptr_array_add(path, stack);
    }
}

void export_write_folded(const Export *export, FILE *out)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    g_autoptr(GString) line = g_string_new(NULL);

    FOREACH (Stack, stack, export->stacks) {
        if (!stack->self[0]) {
            continue;
        }
        trace(path, stack);
        g_string_truncate(line, 0);
        for (guint depth = path->len; depth-- > 0;) {
            gsize start = line->len;
            g_string_append(line, ((const Stack *)path->pdata[depth])->name);
            /* The format cannot escape its separator. */
            for (char *at = line->str + start; (at = strchr(at, ';'));) {
                *at = ':';
            }
            g_string_append_c(line, depth ? ';' : ' ');
        }
        fprintf(out, "%s%" G_GUINT64_FORMAT "\n", line->str, stack->self[0]);
    }
}

typedef struct Frames {
    json_t *list;
    json_t *indexes; /* by name; every sample shares these numbers */
} Frames;

static json_t *frame_index(const Frames *frames, const Stack *stack)
{
    json_t *index = json_object_get(frames->indexes, stack->name);

    if (!index) {
        const char *file = stack->function->file;
        index = json_integer((json_int_t)json_array_size(frames->list));
        json_object_set_new(frames->indexes, stack->name, index);
        json_array_append_new(frames->list, json_pack("{ss ss*}", "name", stack->name, "file",
                                                      strcmp(file, NAME_UNKNOWN) ? file : NULL));
    }
    return index;
}

void export_write_speedscope(const Export *export, FILE *out)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    Frames frames = {json_array(), json_object()};
    json_t *samples = json_array();
    json_t *weights = json_array();
    Count total = 0;

    FOREACH (Stack, stack, export->stacks) {
        if (!stack->self[0]) {
            continue;
        }
        json_t *sample = json_array();
        trace(path, stack);
        for (guint depth = path->len; depth-- > 0;) {
            json_array_append(sample, frame_index(&frames, path->pdata[depth]));
        }
        json_array_append_new(samples, sample);
        json_array_append_new(weights, json_integer((json_int_t)stack->self[0]));
        total = count_sum(total, stack->self[0]);
    }
    json_t *profile = json_pack("{ss ss ss si sI so so}", "type", "sampled", "name", export->event,
                                "unit", "none", "startValue", 0, "endValue", (json_int_t)total,
                                "samples", samples, "weights", weights);
    json_t *document = json_pack("{ss ss ss s{so} s[o]}", "$schema", SPEEDSCOPE_SCHEMA, "exporter",
                                 "tcgprof@" PACKAGE_VERSION, "name", export->command, "shared",
                                 "frames", frames.list, "profiles", profile);
    json_dumpf(document, out, JSON_COMPACT);
    fputc('\n', out);
    json_decref(document);
    json_decref(frames.indexes);
}
