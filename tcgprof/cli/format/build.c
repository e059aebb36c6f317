/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/build.h"

#include <string.h>

#include "base/arena.h"
#include "base/text.h"
#include "base/tuple-table.h"

typedef struct ProfileStore {
    GStringChunk *strings;
    GHashTable *functions; /* object, file, name -> Function */
    GHashTable *files;     /* function, file -> FunctionFile, but for a function's first */
    GHashTable *calls;     /* caller, callee -> Call */
    GHashTable *labels;    /* kind, text, next -> Label */
    Arena arena;           /* holds all the small structs and costs */
} ProfileStore;

gpointer profile_allocate(Profile *profile, gsize bytes)
{
    return arena_alloc(&profile->store->arena, bytes);
}

/* The key goes in the arena too, next to its item, where one cache miss finds both. */
static void remember(Profile *profile, GHashTable *table, const Tuple *key, gpointer item)
{
    tuple_table_insert_in(&profile->store->arena, table, key, item);
}

static void function_file_clear(gpointer data)
{
    FunctionFile *portion = data;

    g_array_unref(portion->sites);
    g_array_unref(portion->jumps);
}

static void function_clear(gpointer data)
{
    Function *function = data;

    g_ptr_array_unref(function->files);
    g_ptr_array_unref(function->callers);
    g_ptr_array_unref(function->callees);
}

static void host_code_clear(gpointer data)
{
    HostCode *code = data;

    g_byte_array_unref(code->bytes);
    g_array_unref(code->rows);
    g_array_unref(code->insns);
    g_array_unref(code->ops);
}

Profile *profile_new(const char *path)
{
    Profile *profile = g_new0(Profile, 1);
    ProfileStore *store = g_new0(ProfileStore, 1);

    store->strings = g_string_chunk_new((gsize)64 * 1024);
    store->functions = tuple_table_new_borrowing();
    store->files = tuple_table_new_borrowing();
    store->calls = tuple_table_new_borrowing();
    store->labels = tuple_table_new_borrowing();
    profile->store = store;

    profile->path = profile_intern(profile, path);
    profile->creator = profile->command = profile_intern(profile, "");
    profile->descriptions = g_ptr_array_new();
    profile->functions = g_ptr_array_new_with_free_func(function_clear);
    profile->incomplete = g_ptr_array_new();
    profile->warnings = g_ptr_array_new();
    profile->noise = g_array_new(FALSE, FALSE, sizeof(Noise));
    profile->setup = g_array_new(FALSE, FALSE, sizeof(Setting));
    profile->layout = g_ptr_array_new();
    profile->contexts = g_ptr_array_new();
    profile->processes = g_ptr_array_new();
    profile->moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        profile->records[kind] = g_array_new(FALSE, FALSE, sizeof(Record));
    }
    profile->conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    profile->cause_kinds = g_array_new(FALSE, FALSE, sizeof(CauseKind));
    profile->guest_files = g_array_new(FALSE, FALSE, sizeof(GuestFile));
    profile->guest_insns = g_array_new(FALSE, FALSE, sizeof(GuestInsn));
    profile->tbs = g_ptr_array_new();
    profile->host_code = g_ptr_array_new_with_free_func(host_code_clear);
    return profile;
}

void profile_free(Profile *profile)
{
    g_ptr_array_unref(profile->descriptions);
    g_ptr_array_unref(profile->functions);
    g_ptr_array_unref(profile->incomplete);
    g_ptr_array_unref(profile->warnings);
    g_array_unref(profile->noise);
    g_array_unref(profile->setup);
    g_ptr_array_unref(profile->layout);
    g_ptr_array_unref(profile->contexts);
    g_ptr_array_unref(profile->processes);
    g_array_unref(profile->moments);
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        g_array_unref(profile->records[kind]);
    }
    g_array_unref(profile->conditions);
    g_array_unref(profile->cause_kinds);
    g_array_unref(profile->guest_files);
    g_array_unref(profile->guest_insns);
    g_ptr_array_unref(profile->tbs);
    g_ptr_array_unref(profile->host_code);

    ProfileStore *store = profile->store;
    g_string_chunk_free(store->strings);
    g_hash_table_unref(store->functions);
    g_hash_table_unref(store->files);
    g_hash_table_unref(store->calls);
    g_hash_table_unref(store->labels);
    arena_clear(&store->arena);
    g_free(store);
    g_free(profile);
}

const char *profile_intern(Profile *profile, const char *bytes)
{
    if (!bytes) {
        return NULL;
    }
    g_autofree char *text = text_is_plain(bytes) ? NULL : text_printable(bytes);
    return g_string_chunk_insert_const(profile->store->strings, text ? text : bytes);
}

void profile_warn(Profile *profile, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    gpointer interned = (gpointer)profile_intern(profile, text);

    if (!g_ptr_array_find(profile->warnings, interned, NULL)) {
        g_ptr_array_add(profile->warnings, interned);
    }
}

Count *profile_new_costs(Profile *profile, const Count *costs)
{
    gsize bytes = profile->n_events * sizeof(Count);
    Count *copy = profile_allocate(profile, bytes);

    if (costs) {
        memcpy(copy, costs, bytes);
    }
    return copy;
}

Function *profile_function(Profile *profile, const char *object, const char *file, const char *name)
{
    const Tuple *key = TUPLE(object, file, name);
    Function *function = g_hash_table_lookup(profile->store->functions, key);

    if (!function) {
        function = profile_allocate(profile, sizeof(*function));
        *function = (Function){
            .index = profile->functions->len,
            .object = object,
            .file = file,
            .name = name,
            .is_jit = strcmp(object, NAME_JIT_OBJECT) == 0,
            .self = profile_new_costs(profile, NULL),
            .inclusive = profile_new_costs(profile, NULL),
            .files = g_ptr_array_new_with_free_func(function_file_clear),
            .callers = g_ptr_array_new(),
            .callees = g_ptr_array_new(),
        };
        g_ptr_array_add(profile->functions, function);
        remember(profile, profile->store->functions, key, function);
    }
    return function;
}

Function *profile_root(Profile *profile)
{
    const char *unknown = profile_intern(profile, NAME_UNKNOWN);

    return profile_function(profile, unknown, unknown, profile_intern(profile, NAME_ROOT));
}

FunctionFile *profile_function_file(Profile *profile, Function *function, const char *file)
{
    const Tuple *key = TUPLE(function, file, 0);
    FunctionFile *first = function->files->len ? function->files->pdata[0] : NULL;
    FunctionFile *portion =
        !first || first->file == file ? first : g_hash_table_lookup(profile->store->files, key);

    if (!portion) {
        portion = profile_allocate(profile, sizeof(*portion));
        portion->function = function;
        portion->file = file;
        portion->self = profile_new_costs(profile, NULL);
        portion->called = profile_new_costs(profile, NULL);
        portion->sites = g_array_new(FALSE, FALSE, sizeof(Site));
        portion->jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
        g_ptr_array_add(function->files, portion);
        if (first) {
            remember(profile, profile->store->files, key, portion);
        }
    }
    return portion;
}

Call *profile_call(Profile *profile, Function *caller, Function *callee)
{
    const Tuple *key = TUPLE(caller, callee, 0);
    Call *call = g_hash_table_lookup(profile->store->calls, key);

    if (!call) {
        call = profile_allocate(profile, sizeof(*call));
        call->caller = caller;
        call->callee = callee;
        call->inclusive = profile_new_costs(profile, NULL);
        g_ptr_array_add(caller->callees, call);
        g_ptr_array_add(callee->callers, call);
        remember(profile, profile->store->calls, key, call);
    }
    return call;
}

const Label *profile_label(Profile *profile, const char *kind, const char *text, const Label *next)
{
    const Tuple *key = TUPLE(kind, text, next);
    Label *label = g_hash_table_lookup(profile->store->labels, key);

    if (!label) {
        label = profile_allocate(profile, sizeof(*label));
        *label = (Label){kind, text, next};
        remember(profile, profile->store->labels, key, label);
    }
    return label;
}

Context *profile_add_context(Profile *profile, const Context *model)
{
    Context *context = profile_allocate(profile, sizeof(*context));

    g_assert(!model->parent || profile->contexts->pdata[model->parent->index] == model->parent);
    *context = *model;
    context->index = profile->contexts->len;
    context->calls = 0;
    context->self = profile_new_costs(profile, NULL);
    context->inclusive = profile_new_costs(profile, NULL);
    g_ptr_array_add(profile->contexts, context);
    return context;
}

Record *profile_add_record(Profile *profile, RecordKind kind, const Dimensions *at)
{
    Record record = {.at = *at, .costs = profile_new_costs(profile, NULL)};
    GArray *records = g_array_append_val(profile->records[kind], record);

    return &g_array_index(records, Record, records->len - 1);
}

Process *profile_add_process(Profile *profile, const Process *process)
{
    Process *copy = profile_allocate(profile, sizeof(*copy));

    *copy = *process;
    copy->number = profile->processes->len + 1;
    g_ptr_array_add(profile->processes, copy);
    return copy;
}

Tb *profile_add_tb(Profile *profile, const Tb *tb)
{
    Tb *copy = profile_allocate(profile, sizeof(*copy));

    *copy = *tb;
    copy->index = profile->tbs->len;
    g_ptr_array_add(profile->tbs, copy);
    return copy;
}

HostCode *profile_add_host_code(Profile *profile, Tb *tb, guint64 host_address)
{
    HostCode *code = profile_allocate(profile, sizeof(*code));

    code->tb = tb;
    code->host_address = host_address;
    code->bytes = g_byte_array_new();
    code->rows = g_array_new(FALSE, FALSE, sizeof(HostRow));
    code->insns = g_array_new(FALSE, FALSE, sizeof(HostInsn));
    code->ops = g_array_new(FALSE, FALSE, sizeof(HostOp));
    g_ptr_array_add(profile->host_code, code);
    return code;
}

/*
 * The calls into a function give its inclusive cost, even through recursion. Only a function that
 * nothing calls is measured by what it holds.
 */
static void finish_function(const Profile *profile, Function *function)
{
    guint n_events = profile->n_events;
    gboolean is_called = FALSE;

    function->calls = 0;
    memset(function->self, 0, n_events * sizeof(Count));
    memset(function->inclusive, 0, n_events * sizeof(Count));
    FOREACH (const FunctionFile, portion, function->files) {
        costs_add(function->self, portion->self, n_events);
    }
    FOREACH (const Call, call, function->callers) {
        function->calls = count_sum(function->calls, call->count);
        if (call->caller != function) {
            is_called = TRUE;
            costs_add(function->inclusive, call->inclusive, n_events);
        }
    }
    if (!is_called) {
        costs_add(function->inclusive, function->self, n_events);
        FOREACH (const Call, call, function->callees) {
            if (call->callee != function) {
                costs_add(function->inclusive, call->inclusive, n_events);
            }
        }
    }
    /* Callgrind counts mutual recursion more than once. */
    for (guint i = 0; i < n_events; i++) {
        function->inclusive[i] =
            CLAMP(function->inclusive[i], function->self[i], profile->totals[i]);
    }
}

/* A few helpers are libc's, such as memset, and a stripped QEMU has no main. So they vote. */
static const char *find_program_object(const Profile *profile)
{
    g_autoptr(GHashTable) votes = g_hash_table_new(NULL, NULL);
    const char *winner = NULL;
    guint most = 0;

    FOREACH (const Function, function, profile->functions) {
        if (!function->is_helper && !g_str_equal(function->name, "main")) {
            continue;
        }
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, function->object)) + 1;
        g_hash_table_insert(votes, (gpointer)function->object, GUINT_TO_POINTER(count));
        if (count > most) {
            most = count;
            winner = function->object;
        }
    }
    return winner;
}

static const char *find_source_root(Profile *profile)
{
    static const char landmark[] = "tcg/tcg.c";

    FOREACH (const Function, function, profile->functions) {
        if (g_str_has_suffix(function->file, landmark)) {
            g_autofree char *root = text_tidy_path(function->file);

            root[strlen(root) - strlen(landmark)] = '\0';
            return profile_intern(profile, root);
        }
    }
    return NULL;
}

void profile_add_up_contexts(const Profile *profile)
{
    FOREACH (Context, context, profile->contexts) {
        memcpy(context->inclusive, context->self, profile->n_events * sizeof(Count));
    }
    for (guint i = profile->contexts->len; i-- > 0;) {
        const Context *context = profile->contexts->pdata[i];
        if (context->parent) {
            costs_add(context->parent->inclusive, context->inclusive, profile->n_events);
        }
    }
}

void profile_finish(Profile *profile)
{
    FOREACH (Function, function, profile->functions) {
        finish_function(profile, function);
        if (profile->format == 0) {
            function->is_helper = g_str_has_prefix(function->name, "helper_");
        }
    }
    profile->program_object = find_program_object(profile);
    profile->source_root = find_source_root(profile);
    profile_add_up_contexts(profile);
    memset(profile->phases, 0, sizeof(profile->phases));
    FOREACH_ITEM (const Record, record, profile->records[RECORD_PHASE]) {
        if (record->at.phase != PHASE_NONE) {
            costs_add(profile->phases[record->at.phase], record->costs, profile->n_events);
        }
    }
}
