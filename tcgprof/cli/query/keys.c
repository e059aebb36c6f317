/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/keys.h"

#include "base/error.h"

/* clang-format off */
#define CALLS {FIELD_CALLS, "calls", "calls", IF_ROOM}
#define NAME(key) {FIELD_NAME, key, key, ALWAYS}
#define PATH(field, key) {field, key, key, AS_PATH}
#define TB(field, key, title) {FIELD_TB_##field, key, title, IF_ROOM}
#define GI {FIELD_GI, "Gi", "Gi", IF_ROOM}, {FIELD_PER_GI, "ratio", "per Gi", IF_ROOM}
#define FILES {FIELD_WHERE, "file", NULL, ALWAYS}, {FIELD_OBJECT, "object", NULL, ALWAYS}, \
              {FIELD_HOME, NULL, "file", AS_PATH}
#define INCLUSIVE {FIELD_INCLUSIVE_PERCENT, "inclusive_percent", "incl. %", IF_ASKED}, \
                  {FIELD_INCLUSIVE, "inclusive", "inclusive", IF_ASKED}
#define OWN_AND_HELPERS {FIELD_SELF, "own", "own code", IF_ROOM}, \
                        {FIELD_CALLED, "helpers", "helpers", IF_ROOM}
#define GUEST OWN_AND_HELPERS, {FIELD_TRANSLATION, "translation", "translation", IF_ROOM}, \
              {FIELD_TBS, "tbs", NULL, ALWAYS}, {FIELD_GI, "guest_instructions", "Gi", IF_ROOM}, \
              {FIELD_PER_GI, "ratio", "per Gi", ALWAYS}
#define GUEST_CODE OWN_AND_HELPERS, {FIELD_CALLS, "calls", "Gi", IF_ROOM}, \
                   {FIELD_PER_CALL, "per_call", "per Gi", ALWAYS}
#define MOST_IN {FIELD_FUNCTION, "function", "most in", IF_ROOM}
#define EXECUTIONS {FIELD_CALLS, "executions", "executions", ALWAYS}
#define PER_CALL {FIELD_PER_CALL, "per_call", "per call", IF_ROOM}
#define OF_JIT {FIELD_JIT_PERCENT, "jit_percent", "of jit", ALWAYS}
#define FOR_PROGRAMS(field, key) {field, key, NULL, ALWAYS}
#define GENERATED(name, help, rules, needs) name, help, &(rules), needs, \
    .tool_option = "--dump-ops=yes", .title = (name)
#define CAUSE_COLUMNS(kind, key) {FIELD_CALLS, "calls", "calls", ALWAYS}, PER_CALL, \
    {FIELD_NAME, key, kind, ALWAYS}, {FIELD_FUNCTION, "function", "most from", ALWAYS}
#define CAUSE_OF(kind, help, rules, needs) kind, help, &(rules), DIM_CAUSE | (needs), \
    COUNTS_CAUSES, .has_shares = TRUE, .title = (kind), .calls_title = "calls"
#define CAUSE(kind, key, only, help) \
    {CAUSE_OF(kind, help, cause_rules, 0), .mode = (only), .columns = {CAUSE_COLUMNS(kind, key)}}
#define CAUSE_OFF_STACK(kind, key, only, help) \
    {CAUSE_OF(kind, help, cause_rules, DIM_OFF_STACK), .mode = (only), \
     .columns = {CAUSE_COLUMNS(kind, key)}}
#define SHARE(phase, name) {FIELD_PHASE_SHARE + (phase), NULL, name, IF_ROOM}
#define PHASE(phase, name) FOR_PROGRAMS(FIELD_PHASE + (phase), name)
#define PHASE_COLUMNS SHARE(PHASE_TRANSLATE, "translate"), SHARE(PHASE_JIT, "jit"), \
    SHARE(PHASE_HELPER, "helper"), SHARE(PHASE_DISPATCH, "dispatch"), \
    SHARE(PHASE_SYSCALL, "syscall"), PHASE(PHASE_INIT, "init"), \
    PHASE(PHASE_TRANSLATE, "translate"), PHASE(PHASE_JIT, "jit"), PHASE(PHASE_HELPER, "helper"), \
    PHASE(PHASE_DISPATCH, "dispatch"), PHASE(PHASE_SYSCALL, "syscall"), PHASE(PHASE_OTHER, "other")
#define FIRSTS {FIELD_WHERE, "cause", "first cause", ALWAYS}, \
    {FIELD_FUNCTION, "function", "first guest function", ALWAYS}
#define ONLY_GI {FIELD_GI, "Gi", "Gi", IF_ROOM}

/* keys.h has the places of some of the first ten. */
const Key all_keys[] = {
    {"file-function", "a function's part in one source file",
        &file_function_rules, DIM_FUNCTION | DIM_FILE, COUNTS_FUNCTION_CALLS,
        .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, CALLS, NAME("function"), FILES}},
    {"function", "a function, with all that was inlined into it",
        &function_rules, DIM_FUNCTION, COUNTS_FUNCTION_CALLS, .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, CALLS, NAME("function"), FILES}},
    {"object", "an executable or library",
        &object_rules, DIM_FUNCTION, .title = "object", .is_path = TRUE,
        .columns = {CALLS, PATH(FIELD_NAME, "object")}},
    {"line", "a source line",
        &line_rules, DIM_FUNCTION | DIM_FILE | DIM_LINE, .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, PATH(FIELD_WHERE, "line"), NAME("function")}},
    {"inline", "the innermost function, even if it was inlined",
        &inline_rules, DIM_INLINED, COUNTS_FUNCTION_CALLS, .title = "innermost function",
        .columns = {CALLS, NAME("function"), {FIELD_WHERE, "inlined", "", ALWAYS}}},
    {"phase", "init, translate, jit, helper, dispatch, syscall or other",
        &phase_rules, DIM_PHASE, .shows_empty = TRUE, .title = "phase", .columns = {NAME("phase")}},
    {"helper", "what generated code calls, with inclusive cost",
        &helper_rules, DIM_HELPER, COUNTS_HELPER_CALLS, .has_shares = TRUE,
        .title = "helper", .calls_title = "calls",
        .columns = {{FIELD_SELF, "self", "self", IF_ASKED}, CALLS, PER_CALL, NAME("helper"), FILES}},
    {"guest", "a guest function: its code, helpers and translation",
        &guest_rules, DIM_GUEST, COUNTS_GUEST_CALLS, .title = "guest function", .has_file = TRUE,
        .columns = {GUEST, NAME("function"), PATH(FIELD_WHERE, "file")}},
    {"guest-object", "the same for a guest's executable or library",
        &guest_object_rules, DIM_GUEST, COUNTS_GUEST_CALLS, .title = "guest file", .is_path = TRUE,
        .columns = {GUEST, PATH(FIELD_NAME, "file")}},
    {"opcode", "a guest mnemonic",
        &opcode_rules, DIM_INSN, COUNTS_GI, "--dump-instr=yes", .has_shares = TRUE,
        .title = "opcode", .calls_title = "runs",
        .columns = {EXECUTIONS, OWN_AND_HELPERS, {FIELD_PER_CALL, "per_execution", "each", ALWAYS},
                    {FIELD_OPS_PER_CALL, NULL, "ops", IF_ROOM}, NAME("opcode"),
                    {FIELD_ROLE, NULL, "main role", IF_ROOM},
                    {FIELD_WHERE, "helper", "main helper", IF_ROOM},
                    {FIELD_FUNCTION, "function", "most in", IF_ROOM},
                    FOR_PROGRAMS(FIELD_OPS_PER_CALL, "ops_per_execution"),
                    FOR_PROGRAMS(FIELD_ROLE, "role")}},
    {"block", "a TB",
        &tb_rules, DIM_TB, COUNTS_TB_RUNS, "--dump-instr=yes", .title = "block", .calls_title = "runs",
        .columns = {EXECUTIONS, {FIELD_EXITS, NULL, "chain/look/loop", IF_ROOM},
                    TB(INSNS, "guest_instructions", "insns"), TB(GUEST_BYTES, "guest_bytes", NULL),
                    TB(HOST_BYTES, "host_bytes", "bytes"), TB(TRANSLATIONS, "translations", "made"),
                    TB(CHAINED, "chained", NULL), TB(LOOKUP, "lookup", NULL),
                    TB(MAIN_LOOP, "main_loop", NULL), NAME("block"), PATH(FIELD_WHERE, "file")}},
    {"guest-line", "a line of the guest's source, with its helpers",
        &guest_line_rules, DIM_GUEST_ADDRESS, COUNTS_GI, "--dump-instr=yes", .has_shares = TRUE,
        .title = "guest line", .is_path = TRUE, .calls_title = "Gi",
        .columns = {GUEST_CODE, {FIELD_NAME, "guest_line", "line", AS_PATH}, MOST_IN}},
    {"guest-inline", "the guest's innermost function, even if it was inlined",
        &guest_inline_rules, DIM_GUEST_ADDRESS, COUNTS_GI, "--dump-instr=yes", .has_shares = TRUE,
        .title = "innermost guest function", .calls_title = "Gi",
        .columns = {GUEST_CODE, {FIELD_NAME, "guest_inline", "function", ALWAYS},
                    {FIELD_WHERE, "inlined", "", IF_ROOM}, MOST_IN}},
    {"privilege", "kernel or user code in a system's guest",
        &privilege_rules, DIM_GUEST, COUNTS_GI, .title = "privilege", .calls_title = "Gi",
        .columns = {{FIELD_TRANSLATION, "translation", "translation", IF_ROOM}, GUEST_CODE,
                    NAME("privilege")}},
    {GENERATED("op", "a TCG op, after optimisation", op_rules, DIM_OP), .counts = COUNTS_OPS,
        .calls_title = "runs",
        .columns = {OF_JIT, {FIELD_CALLS, "calls", "executions", ALWAYS},
                    {FIELD_PER_CALL, "per_call", "each", ALWAYS},
                    {FIELD_CALLED, "helpers", "helpers", IF_ROOM}, NAME("op"),
                    {FIELD_ROLE, "role", "main role", IF_ROOM},
                    {FIELD_WHERE, "helper", "main helper", IF_ROOM}}},
    {GENERATED("role", "what a generated instruction is for", role_rules, DIM_OP),
        .columns = {OF_JIT, FOR_PROGRAMS(FIELD_CALLS, "calls"),
                    FOR_PROGRAMS(FIELD_PER_CALL, "per_call"), NAME("role"),
                    {FIELD_WHERE, "op", "main op", IF_ROOM}}},
    {GENERATED("state", "a field of the guest CPU's state", state_rules, DIM_FIELD),
        .columns = {OF_JIT, FOR_PROGRAMS(FIELD_CALLS, "calls"),
                    FOR_PROGRAMS(FIELD_PER_CALL, "per_call"), {FIELD_LOADS, "loads", "loads", ALWAYS},
                    {FIELD_STORES, "stores", "stores", ALWAYS}, NAME("state")}},
    {"pass", "a stage of the translator",
        &pass_rules, DIM_STACK, .title = "pass", .calls_title = "TBs",
        .columns = {{FIELD_CALLS, "calls", "TBs", IF_ROOM},
                    {FIELD_PER_CALL, "per_call", "per TB", IF_ROOM}, NAME("pass")}},
    CAUSE("syscall", "syscall", "user", "a guest's system call"),
    CAUSE("tlb-fill", "tlb_fill", "system", "a kind of miss in the soft TLB"),
    {CAUSE_OF("tlb-flush", "what asked for a flush of the soft TLB", flush_rules, 0), .mode = "system",
     .columns = {{FIELD_CALLS, "calls", "calls", ALWAYS}, PER_CALL,
                 {FIELD_REFILLS, NULL, "refills", IF_ROOM},
                 {FIELD_REFILL_IR, NULL, "their Ir (est.)", ALWAYS},
                 {FIELD_NAME, "tlb_flush", "tlb-flush", ALWAYS},
                 {FIELD_FUNCTION, "function", "most from", ALWAYS},
                 FOR_PROGRAMS(FIELD_REFILLS, "refills"),
                 FOR_PROGRAMS(FIELD_REFILL_IR, "refill_Ir")}},
    CAUSE("tlb-refill", "tlb_refill", "system", "the page walks that follow each kind of flush; an estimate"),
    CAUSE("device", "device", "system", "a memory region or port, read or written"),
    CAUSE("interrupt", "interrupt", "system", "an interrupt or exception"),
    CAUSE("invalidation", "invalidation", NULL, "what made QEMU throw TBs away"),
    CAUSE("exit", "exit", NULL, "why control left generated code, or needed a look-up"),
    CAUSE("exclusive", "exclusive", NULL, "an atomic for which QEMU stops every other thread"),
    CAUSE("big-lock", "big_lock", "system", "what runs while the big lock is held, by who took it"),
    CAUSE_OFF_STACK("spin", "spin", NULL, "a guest that waits in a loop"),
    CAUSE_OFF_STACK("device-code", "device_code", "system", "code that is translated each time it runs"),
    {"program", "an executable: the guest's in user mode, and otherwise the host's",
        &program_rules, DIM_PROGRAM, .shows_empty = TRUE, .title = "program", .is_path = TRUE,
        .columns = {{FIELD_MEMBERS, "processes", "processes", ALWAYS}, GI, PATH(FIELD_NAME, "program")}},
    {"process", "one process and program, numbered in order of birth",
        &process_rules, DIM_PROCESS, .shows_empty = TRUE, .title = "process",
        .columns = {{FIELD_GI, "Gi", "Gi", IF_ROOM}, {FIELD_MEMBERS, "threads", "threads", IF_ROOM},
                    NAME("process"), {FIELD_ORIGIN, "began", "began", IF_ROOM},
                    {FIELD_WHERE, "ended", "ended", ALWAYS}, FOR_PROGRAMS(FIELD_PROGRAM, "program"),
                    {FIELD_ARGUMENTS, "command", "command", ALWAYS}}},
    {"thread", "a thread, by its name or else in order of birth",
        &thread_rules, DIM_THREAD, .title = "thread", .columns = {GI, NAME("thread")}},
    {"vcpu", "a vCPU, by QEMU's index for it", &vcpu_rules, DIM_TIMELINE, .is_in_order = TRUE,
     .title = "vcpu", .columns = {ONLY_GI, PHASE_COLUMNS, NAME("vcpu"), FIRSTS}},
    {"guest-process", "an address space of a system's guest", &guest_process_rules, DIM_TIMELINE,
     .title = "guest process",
     .columns = {ONLY_GI, {FIELD_USER, "user", "user code", IF_ROOM},
                 {FIELD_KERNEL, "kernel", "kernel", ALWAYS}, {FIELD_START, "number", "no.", IF_ROOM},
                 {FIELD_NAME, "guest_process", "guest-process", ALWAYS},
                 {FIELD_ROOT, "root", "root", IF_ROOM}, FIRSTS}},
    {"interval", "a stretch of the run, in guest instructions", &interval_rules, DIM_TIMELINE,
     .is_in_order = TRUE, .title = "interval",
     .columns = {FOR_PROGRAMS(FIELD_GI, "Gi"), PHASE_COLUMNS, NAME("interval"), FIRSTS,
                 FOR_PROGRAMS(FIELD_START, "start"), FOR_PROGRAMS(FIELD_UNTIL, "end")}},
    {"mark", "the stretch of the run that begins at a --mark", &mark_rules, DIM_TIMELINE,
     .is_in_order = TRUE, .title = "mark",
     .columns = {ONLY_GI, PHASE_COLUMNS, NAME("mark"), FIRSTS, FOR_PROGRAMS(FIELD_START, "start")}},
};
/* clang-format on */

const guint n_keys = G_N_ELEMENTS(all_keys);

const Key *key_named(const char *name)
{
    int index = choice_find(name, ALL_KEYS);

    g_assert(index >= 0);
    return &all_keys[index];
}

guint keys_need(const Key *const *keys, const char **cause)
{
    guint needs = 0;

    for (; *keys; keys++) {
        needs |= (*keys)->needs;
        if ((*keys)->needs & DIM_CAUSE) {
            needs |= *cause && *cause != (*keys)->name ? DIM_LABELS : 0;
            *cause = *cause ? *cause : (*keys)->name;
        }
    }
    return needs;
}

static gboolean go_together(const Key *const *keys)
{
    const char *cause = NULL;

    return cost_table_for(NULL, keys_need(keys, &cause), 0) != NULL;
}

static void add_companions(GString *text, const Key *key)
{
    guint count = 0;

    g_string_append_printf(text, "\n%s goes with ", key->name);
    FOREACH_KEY (other) {
        if (other != key && go_together((const Key *[]){key, other, NULL})) {
            g_string_append_printf(text, "%s, ", other->name);
            count++;
        }
    }
    g_string_append(text, count ? "and " KEY_PROFILE "." : KEY_PROFILE " alone.");
}

gboolean keys_check(const Key *const *keys, GError **error)
{
    g_autoptr(GString) text = g_string_new("no recording splits its cost by ");

    if (go_together(keys)) {
        return TRUE;
    }
    for (const Key *const *key = keys; *key; key++) {
        g_string_append_printf(text, "%s%s",
                               key == keys ? ""
                               : key[1]    ? ", "
                                           : " and ",
                               (*key)->name);
    }
    g_string_append(text, " at once.");
    for (const Key *const *key = keys; *key; key++) {
        add_companions(text, *key);
    }
    return fail(error, "%s", text->str);
}
