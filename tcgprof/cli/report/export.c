/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/export.h"

#include <jansson.h>
#include <string.h>

#define SPEEDSCOPE_SCHEMA "https://www.speedscope.app/file-format-schema.json"

/* The text of one stack after another. Neighbours share most of their frames, which stay written.
 */
typedef struct Path {
    const char *separator;
    void (*add_frame)(GString *text, const Stack *frame, gpointer data);
    gpointer data;
    GString *text;
    const Stack *stack;
    gsize *ends;        /* by a stack's index: where its frame ends, while it is in the text */
    GPtrArray *missing; /* scratch */
} Path;

static void path_init(Path *path, const Export *export)
{
    path->text = g_string_new(NULL);
    path->ends = g_new(gsize, export->stacks->len);
    path->missing = g_ptr_array_new();
}

static void path_clear(Path *path)
{
    g_string_free(path->text, TRUE);
    g_free(path->ends);
    g_ptr_array_unref(path->missing);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Path, path_clear)

static void path_write(Path *path, Stack *stack, FILE *out)
{
    const Stack *written = path->stack;

    path->stack = stack;
    while (stack != written) {
        if (written && (!stack || written->index > stack->index)) {
            written = written->parent;
        } else {
            g_ptr_array_add(path->missing, stack);
            stack = stack->parent;
        }
    }
    g_string_truncate(path->text, written ? path->ends[written->index] : 0);
    while (path->missing->len > 0) {
        const Stack *frame = g_ptr_array_steal_index(path->missing, path->missing->len - 1);
        g_string_append(path->text, frame->parent ? path->separator : "");
        path->add_frame(path->text, frame, path->data);
        path->ends[frame->index] = path->text->len;
    }
    fwrite(path->text->str, 1, path->text->len, out);
}

/*
 * The format cannot escape its separator. And flamegraph.pl takes a last word that is a number for
 * the count of a second profile, so that word is joined to the one before.
 */
static void add_folded_frame(GString *text, const Stack *frame, G_GNUC_UNUSED gpointer data)
{
    gsize start = text->len;

    g_string_append(text, frame->name);
    g_strdelimit(text->str + start, ";", ':');

    char *space = strrchr(text->str + start, ' ');
    if (space && g_ascii_isdigit(space[1]) && !space[1 + strspn(space + 1, G_CSET_DIGITS ".")]) {
        *space = '_';
    }
}

void export_write_folded(const Export *export, FILE *out)
{
    g_auto(Path) path = {.separator = ";", .add_frame = add_folded_frame};

    path_init(&path, export);
    FOREACH (Stack, stack, export->stacks) {
        if (stack->self[0]) {
            path_write(&path, stack, out);
            fprintf(out, " %" G_GUINT64_FORMAT "\n", stack->self[0]);
        }
    }
}

typedef struct Frames {
    json_t *list;
    GHashTable *numbers; /* name -> its index in the list, as text */
} Frames;

static void add_speedscope_frame(GString *text, const Stack *frame, gpointer data)
{
    const Frames *frames = data;
    char *number = g_hash_table_lookup(frames->numbers, frame->name);

    if (!number) {
        const char *file = frame->function->file;
        number = g_strdup_printf("%zu", json_array_size(frames->list));
        g_hash_table_insert(frames->numbers, (gpointer)frame->name, number);
        json_array_append_new(frames->list, json_pack("{ss ss*}", "name", frame->name, "file",
                                                      strcmp(file, NAME_UNKNOWN) ? file : NULL));
    }
    g_string_append(text, number);
}

/* Takes `object`, and writes it without its braces. */
static void write_members(json_t *object, FILE *out)
{
    json_dumpf(object, out, JSON_COMPACT | JSON_EMBED);
    json_decref(object);
}

/* A boot's samples hold tens of millions of numbers, so they are written as they are made. */
void export_write_speedscope(const Export *export, FILE *out)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Frames frames = {json_array(), numbers};
    g_auto(Path) path = {.separator = ",", .add_frame = add_speedscope_frame, .data = &frames};
    json_t *weights = json_array();
    Count total = 0;

    path_init(&path, export);
    fputc('{', out);
    write_members(json_pack("{ss ss ss}", "$schema", SPEEDSCOPE_SCHEMA, "exporter",
                            "tcgprof@" PACKAGE_VERSION, "name", export->command),
                  out);
    fputs(",\"profiles\":[{\"samples\":[", out);
    FOREACH (Stack, stack, export->stacks) {
        if (stack->self[0]) {
            fputs(path.stack ? ",[" : "[", out);
            path_write(&path, stack, out);
            fputc(']', out);
            json_array_append_new(weights, json_integer((json_int_t)stack->self[0]));
            total = count_sum(total, stack->self[0]);
        }
    }
    fputs("],", out);
    write_members(json_pack("{ss ss ss si sI so}", "type", "sampled", "name", export->event, "unit",
                            "none", "startValue", 0, "endValue", (json_int_t)total, "weights",
                            weights),
                  out);
    fputs("}],", out);
    write_members(json_pack("{s{so}}", "shared", "frames", frames.list), out);
    fputs("}\n", out);
}
