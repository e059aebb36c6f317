/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/rows.h"

#include "base/tuple-table.h"
#include "format/events.h"
#include "format/sampled.h"

/* Shows a row whose cost is all its own. */
static void visit_own(const Scan *scan, Row row)
{
    row.self = row.inclusive = row.cost;
    scan->visit(&row, scan->data);
}

/* Shows a row whose cost is in the helpers that guest code called. */
static void visit_called(const Scan *scan, Row row)
{
    row.inclusive = row.cost;
    row.counted = COUNTS_HELPER_CALLS;
    scan->visit(&row, scan->data);
}

static void subtract(const Profile *profile, Count *costs, const Count *part)
{
    for (guint i = 0; i < profile->n_events; i++) {
        costs[i] -= MIN(costs[i], part[i]);
    }
}

static Row row_of(const Scan *scan, const Record *record)
{
    Row row = {.at = record->at, .cost = record->costs, .calls = record->calls};

    if (row.at.insn) {
        const GuestInsn *insn =
            &g_array_index(scan->profile->guest_insns, GuestInsn, row.at.insn - 1);
        row.file = insn->file;
        row.address = insn->address;
    }
    return row;
}

/* The costs of one thread of one program, in a table that owns them. */
static Record *thread_sum(GHashTable *sums, const Dimensions *at)
{
    Record *sum = g_hash_table_lookup(sums, TUPLE(at->program, at->thread, 0));

    if (!sum) {
        sum = g_malloc0(sizeof(*sum) + PROFILE_MAX_EVENTS * sizeof(Count));
        sum->at = (Dimensions){
            .program = at->program, .thread = at->thread, .phase = at->phase, .role = ROLE_NONE};
        sum->costs = (Count *)(sum + 1);
        tuple_table_insert(sums, TUPLE(at->program, at->thread, 0), sum);
    }
    return sum;
}

static void visit_sums(const Scan *scan, GHashTable *sums)
{
    GHashTableIter all;
    const Record *sum;

    for (g_hash_table_iter_init(&all, sums);
         g_hash_table_iter_next(&all, NULL, (gpointer *)&sum);) {
        scan->visit(&(Row){.at = sum->at, .cost = sum->costs}, scan->data);
    }
}

/* A process that was lost has no cost, but has a row. */
static void scan_processes(const Scan *scan)
{
    FOREACH_ITEM (const Record, record, scan->profile->records[RECORD_PHASE]) {
        visit_own(scan, row_of(scan, record));
    }
    FOREACH (const Process, process, scan->profile->processes) {
        visit_own(scan, (Row){.at = {process, process->program, .phase = PHASE_NONE}});
    }
}

static void scan_functions(const Scan *scan)
{
    FOREACH (Function, function, scan->profile->functions) {
        if (!function->is_left_out) {
            scan->visit(&(Row){.at = {.function = function},
                               .cost = function->self,
                               .self = function->self,
                               .inclusive = function->inclusive,
                               .calls = function->calls,
                               .counted = COUNTS_FUNCTION_CALLS},
                        scan->data);
        }
    }
}

/* The row of a function's own file stands for the function: it has its calls and inclusive cost. */
static void scan_files(const Scan *scan)
{
    FOREACH (Function, function, scan->profile->functions) {
        if (function->files->len > 0 && !function->is_left_out) {
            scan->visit(&(Row){{.function = function},
                               .inclusive = function->inclusive,
                               .calls = function->calls,
                               .counted = COUNTS_FUNCTION_CALLS,
                               .file = function->file},
                        scan->data);
        }
        FOREACH (const FunctionFile, portion, function->files) {
            Count inclusive[PROFILE_MAX_EVENTS] = {0};
            if (portion->file != function->file) {
                costs_add(inclusive, portion->self, scan->profile->n_events);
                costs_add(inclusive, portion->called, scan->profile->n_events);
            }
            scan->visit(&(Row){{.function = function},
                               portion->self,
                               portion->self,
                               inclusive,
                               .file = portion->file},
                        scan->data);
        }
    }
}

static void scan_lines(const Scan *scan)
{
    FOREACH (Function, function, scan->profile->functions) {
        FOREACH (const FunctionFile, portion, function->files) {
            FOREACH_ITEM (const Site, site, portion->sites) {
                const Count *own = site->callee ? NULL : site->costs;
                scan->visit(&(Row){{.function = function},
                                   own,
                                   own,
                                   site->costs,
                                   .file = portion->file,
                                   .line = site->line},
                            scan->data);
            }
        }
    }
}

static void scan_inlined(const Scan *scan)
{
    const Profile *profile = scan->profile;
    g_autofree Count *inner = g_new0(Count, (gsize)profile->functions->len * profile->n_events);

    FOREACH_ITEM (const Record, record, profile->records[RECORD_INLINE]) {
        costs_add(inner + (gsize)record->at.function->index * profile->n_events, record->costs,
                  profile->n_events);
    }
    FOREACH (Function, function, profile->functions) {
        Count rest[PROFILE_MAX_EVENTS] = {0};
        costs_add(rest, function->self, profile->n_events);
        subtract(profile, rest, inner + (gsize)function->index * profile->n_events);
        visit_own(scan, (Row){{.function = function},
                              rest,
                              .calls = function->calls,
                              .counted = COUNTS_FUNCTION_CALLS});
    }
    FOREACH_ITEM (const Record, record, profile->records[RECORD_INLINE]) {
        visit_own(scan, row_of(scan, record));
    }
}

/*
 * A guest function's cost includes its translation, so each table of guest code has these rows.
 * They are recorded in Ir, and get the same part of the phase's Time.
 */
static void scan_translation(const Scan *scan)
{
    int time = profile_event(scan->profile, EVENT_TIME);
    Division phase = {0};

    FOREACH_ITEM (const Record, record, scan->profile->records[RECORD_PHASE]) {
        if (time > 0 && record->at.phase == PHASE_TRANSLATE) {
            phase = (Division){phase.amount + record->costs[time], phase.weight + record->costs[0]};
        }
    }
    for (guint i = 0; scan->needs & DIM_GUEST && i < scan->profile->records[RECORD_TRANSLATED]->len;
         i++) {
        const Record *record = &g_array_index(scan->profile->records[RECORD_TRANSLATED], Record, i);
        Count costs[PROFILE_MAX_EVENTS] = {record->costs[0]};
        Row row = {.at = record->at,
                   .cost = costs,
                   .calls = record->calls,
                   .counted = COUNTS_TRANSLATIONS};

        if (time > 0) {
            costs[time] = division_take(&phase, costs[0]);
        }
        scan->visit(&row, scan->data);
    }
}

/*
 * Only calls from generated code count, so that a helper that another helper calls is not counted
 * twice. Callgrind's files do not say what is generated, so there the same is done by name.
 */
static void scan_calls(const Scan *scan)
{
    FOREACH (Function, function, scan->profile->functions) {
        if (function->is_jit) {
            visit_own(scan, (Row){{.guest = function},
                                  function->self,
                                  .calls = function->calls,
                                  .counted = COUNTS_GUEST_CALLS});
        }
        if (!function->is_helper) {
            continue;
        }
        scan->visit(&(Row){{.helper = function}, .self = function->self}, scan->data);
        FOREACH (const Call, call, function->callers) {
            if (scan->profile->format ? call->caller->is_jit : !call->caller->is_helper) {
                visit_called(scan, (Row){{.guest = call->caller, .helper = function},
                                         call->inclusive,
                                         .calls = call->count});
            }
        }
    }
    scan_translation(scan);
}

/* What a context has from those above it. */
typedef struct Lineage {
    Function *guest;
    Function *helper;
} Lineage;

/*
 * With guest stacks, system calls hang below a guest function. They are no part of its cost, but
 * it is responsible for them.
 */
static Lineage lineage_of(const Scan *scan, const Context *context, const Lineage *lineages)
{
    Lineage lineage = context->parent ? lineages[context->parent->index] : (Lineage){0};

    if (context->function->is_jit) {
        return (Lineage){context->function, NULL};
    }
    if (context->parent && context->parent->function->is_jit) {
        gboolean is_called = context->phase != PHASE_SYSCALL && context->phase != PHASE_TRANSLATE;
        lineage.helper = is_called && context->function->is_helper ? context->function : NULL;
        lineage.guest =
            context->phase == PHASE_SYSCALL && !(scan->needs & DIM_CAUSE) ? NULL : lineage.guest;
    }
    return lineage;
}

/* With `translation`, the contexts of that phase are added to it and not shown. */
static void scan_contexts(const Scan *scan, GHashTable *translation)
{
    g_autofree Lineage *lineages = g_new0(Lineage, scan->profile->contexts->len);

    FOREACH (const Context, context, scan->profile->contexts) {
        Lineage lineage = lineages[context->index] = lineage_of(scan, context, lineages);
        gboolean is_entry = context->parent && context->parent->function->is_jit;
        gboolean is_own =
            scan->needs & (DIM_HELPER | DIM_GUEST)
                ? context->function == lineage.guest ||
                      (context->function == lineage.helper && !(scan->needs & DIM_GUEST))
                : TRUE;
        Row row = {
            .at = {NULL, context->program, context->thread, context->function, lineage.guest,
                   lineage.helper, context->labels, .phase = context->phase},
            .cost = context->self,
            .self = is_own ? context->self : NULL,
            .inclusive = context->phase == PHASE_TRANSLATE && !is_own ? NULL : context->self,
            .calls = context->calls,
            .counted = COUNTS_FUNCTION_CALLS | COUNTS_CAUSES |
                       (context->function->is_jit ? COUNTS_GUEST_CALLS
                        : is_entry                ? COUNTS_HELPER_CALLS
                                                  : 0),
            .counted_labels = context->counted,
            .context = context,
        };

        if (translation && context->phase == PHASE_TRANSLATE) {
            costs_add(thread_sum(translation, &row.at)->costs, row.cost, scan->profile->n_events);
        } else {
            scan->visit(&row, scan->data);
        }
    }
}

static void scan_stacks(const Scan *scan)
{
    scan_contexts(scan, NULL);
}

/* A pass whose rows are also taken from the sums of their threads. */
typedef struct Remainder {
    const Scan *scan;
    GHashTable *sums;
    gboolean has_threads;
} Remainder;

static Count *remainder_of(const Remainder *remainder, const Dimensions *at)
{
    Dimensions who = {.program = at->program,
                      .thread = remainder->has_threads ? at->thread : NULL,
                      .phase = PHASE_NONE};

    return thread_sum(remainder->sums, &who)->costs;
}

static void visit_and_subtract(const Row *row, gpointer data)
{
    const Remainder *remainder = data;

    if (row->cost) {
        subtract(remainder->scan->profile, remainder_of(remainder, &row->at), row->cost);
    }
    remainder->scan->visit(row, remainder->scan->data);
}

/* The stacks, but with translation split by guest function, and not by the translator's own. */
static void scan_work(const Scan *scan)
{
    g_autoptr(GHashTable) rest = tuple_table_new(g_free);

    scan_contexts(scan, rest);
    scan_translation(&(Scan){scan->profile, scan->needs, scan->cause, visit_and_subtract,
                             &(Remainder){scan, rest, TRUE}});
    visit_sums(scan, rest);
}

static void scan_causes_of(const Scan *scan, RecordKind kind)
{
    FOREACH_ITEM (const Record, record, scan->profile->records[kind]) {
        if (labels_find(record->at.labels, scan->cause)) {
            Row row = row_of(scan, record);

            row.counted = COUNTS_CAUSES;
            row.counted_labels = record->at.labels;
            visit_own(scan, row);
        }
    }
}

static void scan_causes(const Scan *scan)
{
    scan_causes_of(scan, RECORD_CAUSE);
}

/* With no question about phases or guest code, the causes come too, though they add no cost. */
static void scan_timeline(const Scan *scan)
{
    FOREACH_ITEM (const Record, record, scan->profile->records[RECORD_TIMED]) {
        Row row = row_of(scan, record);

        row.self = record->at.phase == PHASE_JIT || !(scan->needs & DIM_GUEST) ? row.cost : NULL;
        row.inclusive = row.cost;
        scan->visit(&row, scan->data);
    }
    for (guint i = 0; !(scan->needs & (DIM_PHASE | DIM_GUEST)) &&
                      i < scan->profile->records[RECORD_TIMED_CAUSE]->len;
         i++) {
        const Record *record =
            &g_array_index(scan->profile->records[RECORD_TIMED_CAUSE], Record, i);

        scan->visit(&(Row){record->at, .inclusive = record->costs}, scan->data);
    }
}

static void scan_timed_causes(const Scan *scan)
{
    scan_causes_of(scan, RECORD_TIMED_CAUSE);
}

static void scan_guest_sites(const Scan *scan)
{
    FOREACH (Function, function, scan->profile->functions) {
        for (guint i = 0; function->is_jit && i < function->files->len; i++) {
            const FunctionFile *portion = function->files->pdata[i];
            FOREACH_ITEM (const Site, site, portion->sites) {
                Row row = {{.guest = function, .helper = site->callee},
                           site->costs,
                           .calls = site->calls,
                           .file = portion->file,
                           .address = site->address};
                if (!site->callee || site->callee->is_helper) {
                    (site->callee ? visit_called : visit_own)(scan, row);
                }
            }
        }
    }
    scan_translation(scan);
}

static void scan_insns(const Scan *scan)
{
    const Profile *profile = scan->profile;
    int gi = profile_event(profile, "Gi");
    int time = profile_event(profile, EVENT_TIME);
    g_autofree Count *named = g_new0(Count, profile->guest_insns->len + 1); /* by number */

    FOREACH_ITEM (const Record, record, profile->records[RECORD_CODE_CALL]) {
        named[record->at.insn] = count_sum(named[record->at.insn], record->costs[0]);
        if (record->at.insn) {
            const GuestInsn *insn =
                &g_array_index(profile->guest_insns, GuestInsn, record->at.insn - 1);
            Count costs[PROFILE_MAX_EVENTS] = {record->costs[0]};

            if (time > 0) {
                costs[time] =
                    division_take(&(Division){insn->helper_time, insn->helper_ir}, costs[0]);
            }
            visit_called(scan, row_of(scan, &(Record){record->at, record->calls, costs}));
        }
    }
    for (guint number = 1; number <= profile->guest_insns->len; number++) {
        const GuestInsn *insn = &g_array_index(profile->guest_insns, GuestInsn, number - 1);
        Count own[PROFILE_MAX_EVENTS] = {insn->ir};
        Count unnamed[PROFILE_MAX_EVENTS] = {insn->helper_ir - MIN(insn->helper_ir, named[number])};
        Row row = row_of(
            scan, &(Record){{.program = insn->program, .guest = insn->function, .insn = number},
                            .costs = own});
        if (gi > 0) {
            own[gi] = insn->executions;
        }
        if (time > 0) {
            own[time] = insn->time;
        }
        visit_own(scan, row);
        row.cost = unnamed;
        visit_called(scan, row);
    }
    scan_translation(scan);
}

/* An op's cost is its own code. What it calls is only in its inclusive cost, and in no op's row. */
static void scan_code(const Scan *scan)
{
    const Profile *profile = scan->profile;

    FOREACH_ITEM (const Record, record, profile->records[RECORD_CODE]) {
        Row row = row_of(scan, record);
        row.counted = COUNTS_OPS;
        visit_own(scan, row);
    }
    FOREACH_ITEM (const Record, record, profile->records[RECORD_CODE_CALL]) {
        Row row = row_of(scan, record);
        row.at.role = ROLE_NONE;
        scan->visit(&(Row){row.at, .inclusive = row.cost, .file = row.file, .address = row.address},
                    scan->data);
        row.at.op = NULL;
        scan->visit(&row, scan->data);
    }
    FOREACH_ITEM (const Record, record, profile->records[RECORD_STATE]) {
        if (scan->needs & DIM_FIELD) {
            visit_own(scan, row_of(scan, record));
        }
    }
    scan_translation(scan);
}

static void scan_tbs(const Scan *scan)
{
    FOREACH (const Tb, tb, scan->profile->tbs) {
        visit_own(scan, (Row){.cost = (Count[PROFILE_MAX_EVENTS]){tb->ir},
                              .calls = tb->executions,
                              .counted = COUNTS_TB_RUNS,
                              .tb = tb});
    }
}

/* clang-format off */
enum {
    WHO = DIM_PROGRAM | DIM_THREAD,
    GUEST_CODE = DIM_GUEST | DIM_GUEST_ADDRESS,
    FEW_EVENTS = TABLE_NEEDS_RECORDS | TABLE_HAS_IR_ONLY | TABLE_HAS_NO_GI,
};

/* The cheapest to read come first. */
static const CostTable tables[] = {
    {scan_functions, DIM_FUNCTION, 0, READ_NO_STACKS, TABLE_IS_NARROWED},
    {scan_files, DIM_FUNCTION | DIM_FILE, 0, READ_NO_STACKS, TABLE_IS_NARROWED},
    {scan_lines, DIM_FUNCTION | DIM_FILE | DIM_LINE, 0, READ_NO_STACKS | READ_SITES, TABLE_IS_NARROWED},
    {scan_inlined, DIM_FUNCTION | DIM_INLINED, 0, READ_NO_STACKS, TABLE_IS_NARROWED},
    {scan_processes, DIM_PHASE, DIM_PROCESS | WHO, READ_NO_STACKS, TABLE_NEEDS_RECORDS},
    {scan_calls, DIM_GUEST | DIM_HELPER, 0, READ_NO_STACKS, TABLE_IS_OF_WHOLE_RUN},
    {scan_work, DIM_PHASE | DIM_GUEST | DIM_HELPER, WHO, READ_FUNCTIONS, TABLE_NEEDS_RECORDS},
    {scan_causes, DIM_CAUSE | DIM_OFF_STACK | DIM_GUEST, WHO, READ_NO_STACKS,
     FEW_EVENTS | TABLE_IS_PARTIAL},
    {scan_stacks, DIM_STACK | DIM_PHASE | DIM_FUNCTION | DIM_GUEST | DIM_HELPER,
     WHO | DIM_CAUSE | DIM_LABELS, READ_FUNCTIONS, TABLE_NEEDS_RECORDS | TABLE_IS_NARROWED},
    {scan_guest_sites, GUEST_CODE | DIM_HELPER, 0, READ_NO_STACKS | READ_SITES, TABLE_IS_OF_WHOLE_RUN},
    {scan_insns, GUEST_CODE | DIM_INSN | DIM_HELPER, DIM_PROGRAM, READ_NO_STACKS | READ_SITES,
     TABLE_NEEDS_RECORDS | TABLE_HAS_IR_ONLY | TABLE_HAS_TIME | TABLE_IS_PARTIAL},
    {scan_code, DIM_OP, GUEST_CODE | DIM_INSN | DIM_FIELD | DIM_PROGRAM, READ_NO_STACKS,
     FEW_EVENTS | TABLE_IS_PARTIAL},
    {scan_code, DIM_FIELD, 0, READ_NO_STACKS, FEW_EVENTS},
    {scan_tbs, DIM_TB, 0, READ_NO_STACKS, FEW_EVENTS},
    {scan_timeline, DIM_TIMELINE | DIM_PHASE | DIM_GUEST | DIM_PROCESS | WHO, 0, READ_NO_STACKS,
     TABLE_NEEDS_RECORDS | TABLE_HAS_NO_SAMPLES},
    {scan_timed_causes, DIM_TIMELINE | DIM_CAUSE | DIM_OFF_STACK | DIM_PROCESS | WHO, 0,
     READ_NO_STACKS, FEW_EVENTS},
};
/* clang-format on */

const CostTable *const stacks_table = &tables[8];

void cost_table_scan(const CostTable *table, const Scan *scan)
{
    g_autoptr(GHashTable) sums = tuple_table_new(g_free);
    Remainder remainder = {scan, sums, (table->joint_dimensions & DIM_THREAD) != 0};

    if (!(table->flags & TABLE_IS_PARTIAL && scan->needs & WHO)) {
        table->scan(scan);
        return;
    }
    FOREACH_ITEM (const Record, record, scan->profile->records[RECORD_PHASE]) {
        costs_add(remainder_of(&remainder, &record->at), record->costs, 1);
    }
    table->scan(&(Scan){scan->profile, scan->needs, scan->cause, visit_and_subtract, &remainder});
    visit_sums(scan, sums);
}

guint cost_table_dimensions(const CostTable *table, const Profile *profile)
{
    if (profile && !profile->format && table->flags & TABLE_NEEDS_RECORDS) {
        return 0;
    }
    return table->dimensions |
           (profile && profile->has_separate_tables ? 0 : table->joint_dimensions);
}

gboolean cost_table_has_event(const CostTable *table, const Profile *profile, guint event)
{
    const char *name = profile->events[event];

    if (table->flags & TABLE_HAS_IR_ONLY) {
        return g_str_equal(name, "Ir") ||
               (table->flags & TABLE_HAS_TIME && g_str_equal(name, EVENT_TIME));
    }
    return !(table->flags & TABLE_HAS_NO_SAMPLES && profile->periods[event]);
}

const CostTable *cost_table_for(const Profile *profile, guint keys, guint conditions)
{
    gboolean is_narrowed = profile && profile->is_narrowed;

    g_assert(stacks_table->scan == scan_stacks);
    for (const CostTable *table = tables; table < tables + G_N_ELEMENTS(tables); table++) {
        guint needs = keys | (is_narrowed && table->flags & TABLE_IS_NARROWED ? 0 : conditions);
        guint has = cost_table_dimensions(table, profile);
        /* The timeline has only the costliest guest functions, so it is the last resort. */
        if (has && !(needs & ~has) && !(has & ~needs & DIM_TIMELINE) &&
            !(is_narrowed && table->flags & TABLE_IS_OF_WHOLE_RUN)) {
            return table;
        }
    }
    return NULL;
}
