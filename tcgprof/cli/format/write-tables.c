/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/write-tables.h"

#include "base/tuple-table.h"

/* The ids that the file gives to what it names once. */
typedef struct Ids {
    GHashTable *labels; /* kind, text -> id */
    GHashTable *paths;  /* the parent's id and the phase, function, labels -> id */
} Ids;

/* A context's stack, cut after its innermost guest function: the ids of the two paths, or 0. */
typedef struct Cut {
    guint outer;
    guint inner;
} Cut;

void put_program(Writer *writer, const char *program)
{
    if (program && program != writer->scope.program) {
        RECORD(writer, "program %s\n", program);
        writer->scope = (Dimensions){.program = program};
        writer->table[0] = '\0';
    }
}

static void put_thread(Writer *writer, const char *program, const char *thread)
{
    put_program(writer, program);
    if (thread && thread != writer->scope.thread) {
        RECORD(writer, "thread %s\n", thread);
        writer->scope = (Dimensions){.program = writer->scope.program,
                                     .thread = thread,
                                     .guest = writer->scope.guest,
                                     .insn = writer->scope.insn};
        writer->table[0] = '\0';
    }
}

static void put_guest_code(Writer *writer, const Dimensions *at)
{
    put_program(writer, at->program);
    if (at->guest != writer->scope.guest || at->insn != writer->scope.insn) {
        RECORD(writer, "guest-code %u %u\n", function_id(writer, at->guest), at->insn);
        writer->scope.guest = at->guest;
        writer->scope.insn = at->insn;
    }
}

void put_ending(Writer *writer, Ending ending, guint code)
{
    PUT(writer, "%s", ending_names[ending]);
    if (ending == ENDING_EXIT || ending == ENDING_SIGNAL) {
        PUT(writer, " %u", code);
    }
}

static void put_process(Writer *writer, const Process *process)
{
    put_program(writer, process->program);
    RECORD(writer, "process %s %" PRIu64 " ", process->origin, process->n_threads);
    put_ending(writer, process->ending, process->ending_code);
    PUT(writer, "%s%s\n", process->why_lost ? " " : "", process->why_lost ? process->why_lost : "");
    if (process->arguments) {
        RECORD(writer, "arguments %s\n", process->arguments);
    }
    if (process->continues) {
        RECORD(writer, "continues\n");
    }
    if (process->clock) {
        RECORD(writer, "timeline %s %" PRIu64 " %" PRIu64 "\n", process->clock,
               process->interval_length, process->duration);
    }
    FOREACH_ITEM (const Moment, moment, writer->profile->moments) {
        if (moment->process == process) {
            RECORD(writer, "moment %" PRIu64 " %s %s\n", moment->position,
                   moment->is_mark ? "mark" : "line", moment->text);
        }
    }
}

/* Defines the label if it is new, so it must not be called in the middle of a line. */
static guint label_id(Writer *writer, const Ids *ids, const Label *label)
{
    const Tuple *key = TUPLE(label->kind, label->text, 0);
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(ids->labels, key));

    if (!id) {
        id = g_hash_table_size(ids->labels) + 1;
        tuple_table_insert(ids->labels, key, GUINT_TO_POINTER(id));
        RECORD(writer, "label %u %s %s\n", id, label->kind, label->text);
    }
    return id;
}

/* Changes the scope of the timeline's rows. */
static void put_when(Writer *writer, const Dimensions *at)
{
    Dimensions *scope = &writer->scope;
    gsize length = writer->out->len;

    if (at->start != scope->start) {
        RECORD(writer, "interval %" PRIu64 "\n", scope->start = at->start);
    }
    if (at->mark != scope->mark) {
        RECORD(writer, "%s %s\n", at->mark ? "mark" : "no-mark", at->mark ? at->mark : "-");
        scope->mark = at->mark;
    }
    if (at->vcpu != scope->vcpu) {
        RECORD(writer, "vcpu %s\n", at->vcpu ? at->vcpu : "-");
        scope->vcpu = at->vcpu;
    }
    if (at->guest_process != scope->guest_process) {
        RECORD(writer, "guest-process %s\n", at->guest_process ? at->guest_process : "-");
        scope->guest_process = at->guest_process;
    }
    if (writer->out->len > length) {
        writer->table[0] = '\0';
    }
}

/* A record of one of the kinds that each process has for itself. */
typedef struct OwnRecord {
    RecordKind kind;
    const Record *record;
} OwnRecord;

static gboolean is_own_kind(RecordKind kind)
{
    return kind == RECORD_PHASE || kind == RECORD_TIMED || kind == RECORD_TIMED_CAUSE ||
           kind == RECORD_GUEST_PAGE;
}

static void put_own_record(Writer *writer, const Ids *ids, RecordKind kind, const Record *record)
{
    const Dimensions *at = &record->at;
    guint label = at->labels ? label_id(writer, ids, at->labels) : 0;

    put_thread(writer, at->program, at->thread);
    if (kind == RECORD_PHASE) {
        RECORD(writer, "phase %s", phase_names[at->phase]);
        put_costs(writer, record->costs, "\n");
        return;
    }
    put_when(writer, at);
    if (kind == RECORD_TIMED) {
        put_row_of(writer, "timed");
        PUT(writer, " %s %s %u", phase_names[at->phase],
            at->in_guest && !at->privilege ? "guest" : privilege_names[at->privilege],
            function_id(writer, at->guest));
        put_costs(writer, record->costs, "\n");
    } else if (kind == RECORD_TIMED_CAUSE) {
        put_row_of(writer, "timed-causes");
        PUT(writer, " %u %" PRIu64 " %" PRIu64 "\n", label, record->calls, record->costs[0]);
    } else {
        put_row_of(writer, "guest-pages");
        PUT(writer, " %u\n", function_id(writer, at->guest));
    }
}

static guint process_number(const OwnRecord *own)
{
    return own->record->at.process ? own->record->at.process->number : 0;
}

static int compare_processes(gconstpointer a, gconstpointer b)
{
    return count_order(process_number(a), process_number(b));
}

/* Each process, followed by its own records. */
static void put_processes(Writer *writer, const Ids *ids)
{
    const GPtrArray *processes = writer->profile->processes;
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(OwnRecord));
    guint n_written = 0;

    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        FOREACH_ITEM (const Record, record, writer->profile->records[kind]) {
            g_array_append_vals(records, &(OwnRecord){kind, record}, is_own_kind(kind));
        }
    }
    g_array_sort(records, compare_processes);
    FOREACH_ITEM (const OwnRecord, own, records) {
        while (n_written < process_number(own)) {
            put_process(writer, processes->pdata[n_written++]);
        }
        put_own_record(writer, ids, own->kind, own->record);
    }
    while (n_written < processes->len) {
        put_process(writer, processes->pdata[n_written++]);
    }
}

/* Ends a record. */
static void put_field(Writer *writer, const Dimensions *at)
{
    if (at->field) {
        PUT(writer, " %s %d %s", at->stores ? "store" : "load", at->offset, at->field);
    }
    PUT(writer, "\n");
}

static void put_record(Writer *writer, const Ids *ids, RecordKind kind, const Record *record)
{
    const Dimensions *at = &record->at;
    const char *op = at->op ? at->op : "-";

    if (kind >= RECORD_CODE) {
        put_guest_code(writer, at);
    } else {
        put_thread(writer, at->program, at->thread);
    }
    switch (kind) {
    case RECORD_INLINE:
        RECORD(writer, "inline %u", function_id(writer, at->function));
        put_costs(writer, record->costs, " ");
        PUT(writer, "%s\n", at->inlined);
        return;
    case RECORD_STATE:
        RECORD(writer, "field-uses %" PRIu64, record->costs[0]);
        put_field(writer, at);
        return;
    case RECORD_TRANSLATED:
        put_row_of(writer, "translated");
        PUT(writer, " %u", function_id(writer, at->guest));
        break;
    case RECORD_CAUSE:
        put_row_of(writer, "cause %u", label_id(writer, ids, at->labels));
        PUT(writer, " %u", function_id(writer, at->guest));
        break;
    case RECORD_CODE:
        RECORD(writer, "code %s %s", op, role_names[at->role]);
        break;
    default:
        RECORD(writer, "code-call %s %u", op, function_id(writer, at->helper));
    }
    PUT(writer, " %" PRIu64 " %" PRIu64, record->calls, record->costs[0]);
    put_field(writer, at);
}

/* The path with the path of `parent`, and then the context's function. It is defined if new. */
static guint path_id(Writer *writer, const Ids *ids, guint parent, const Context *context)
{
    const Tuple *key =
        TUPLE((guint64)parent << 32 | (guint64)context->function->index << 3 | context->phase,
              context->labels, context->counted);
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(ids->paths, key));

    if (!id) {
        g_autoptr(GString) labels = g_string_new(NULL);
        for (const Label *label = context->labels; label; label = label->next) {
            g_string_append_printf(labels, " %s%u",
                                   labels_find(context->counted, label->kind) ? "+" : "",
                                   label_id(writer, ids, label));
        }
        id = g_hash_table_size(ids->paths) + 1;
        tuple_table_insert(ids->paths, key, GUINT_TO_POINTER(id));
        PUT(writer, "#+ %u %u %u %s%s\n", id, parent, function_id(writer, context->function),
            phase_names[context->phase], labels->str);
    }
    return id;
}

/* The path with the whole path of a context, which is NULL for (root). */
static guint whole_path(Writer *writer, const Ids *ids, const Cut *cuts, const Context *context)
{
    g_autoptr(GPtrArray) below = g_ptr_array_new();

    /* A guest function's path is whole, and so is one that has no guest function above it. */
    for (; context && cuts[context->index].outer && cuts[context->index].inner;
         context = context->parent) {
        g_ptr_array_add(below, (gpointer)context);
    }
    guint id = context ? cuts[context->index].outer + cuts[context->index].inner : 0;
    for (guint i = below->len; i-- > 0;) {
        id = path_id(writer, ids, id, below->pdata[i]);
    }
    return id;
}

static void put_row(Writer *writer, guint path, const Context *context)
{
    guint n_costs = writer->profile->n_events;

    while (n_costs > 0 && context->self[n_costs - 1] == 0) {
        n_costs--;
    }
    PUT(writer, " %u %" PRIu64, path, context->calls);
    for (guint i = 0; i < n_costs; i++) {
        PUT(writer, " %" PRIu64, context->self[i]);
    }
    PUT(writer, "\n");
}

static void put_stacks(Writer *writer, const Ids *ids)
{
    const GPtrArray *contexts = writer->profile->contexts;
    g_autofree Cut *cuts = g_new0(Cut, contexts->len);

    FOREACH (const Context, context, contexts) {
        Cut above = context->parent ? cuts[context->parent->index] : (Cut){0};
        cuts[context->index] =
            context->function->is_jit
                ? (Cut){path_id(writer, ids, whole_path(writer, ids, cuts, context->parent),
                                context),
                        0}
                : (Cut){above.outer, path_id(writer, ids, above.inner, context)};
    }
    FOREACH (const Context, context, contexts) {
        Cut cut = cuts[context->index];
        put_thread(writer, context->program, context->thread);
        put_row_of(writer, "under %u", cut.outer);
        put_row(writer, cut.inner, context);
    }
}

void put_tables(Writer *writer)
{
    g_autoptr(GHashTable) labels = tuple_table_new(NULL);
    g_autoptr(GHashTable) paths = tuple_table_new(NULL);
    Ids ids = {labels, paths};

    put_processes(writer, &ids);
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        for (guint i = 0; !is_own_kind(kind) && i < writer->profile->records[kind]->len; i++) {
            put_record(writer, &ids, kind,
                       &g_array_index(writer->profile->records[kind], Record, i));
        }
    }
    put_stacks(writer, &ids);
}
