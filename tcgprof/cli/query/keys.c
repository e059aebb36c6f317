/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/keys.h"

/* clang-format off */
#define CALLS {FIELD_CALLS, "calls", "calls", IF_ROOM}
#define NAME(key) {FIELD_NAME, key, key, ALWAYS}
#define PATH(field, key) {field, key, key, AS_PATH}
#define TB(member, key, title) {FIELD_TB + offsetof(Tb, member), key, title, IF_ROOM}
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
#define GENERATED(name, help, rule) name, help, rule, READ_FUNCTIONS, "--dump-ops=yes", \
    .is_ir_only = TRUE, .title = (name)
#define CAUSE(kind, key, help) {kind, help, group_by_cause, .is_ir_only = TRUE, .is_cause = TRUE, \
    .title = (kind), .calls_title = "calls", \
    .columns = {{FIELD_CALLS, "calls", "calls", ALWAYS}, PER_CALL, {FIELD_NAME, key, kind, ALWAYS}, \
                {FIELD_FUNCTION, "function", "most from", ALWAYS}}}

const GroupKey group_keys[] = {
    [BY_FILE_FUNCTION] = {"file-function", "a function's part in one source file",
        group_by_function_file, .is_in_phases = TRUE,
        .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, CALLS, NAME("function"), FILES}},
    [BY_FUNCTION] = {"function", "a function, with all that was inlined into it",
        group_by_function, .is_in_phases = TRUE,
        .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, CALLS, NAME("function"), FILES}},
    [BY_OBJECT] = {"object", "an executable or library",
        group_by_object, .is_in_phases = TRUE,
        .title = "object", .is_path = TRUE,
        .columns = {CALLS, PATH(FIELD_NAME, "object")}},
    [BY_LINE] = {"line", "a source line",
        group_by_line, READ_SITES, .is_in_phases = TRUE,
        .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, PATH(FIELD_WHERE, "line"), NAME("function")}},
    [BY_INLINE] = {"inline", "the innermost function, even if it was inlined",
        group_by_inline, .is_in_phases = TRUE,
        .title = "innermost function",
        .columns = {CALLS, NAME("function"), {FIELD_WHERE, "inlined", "", ALWAYS}}},
    [BY_PHASE] = {"phase", "init, translate, jit, helper, dispatch, syscall or other",
        group_by_phase, .is_in_phases = TRUE,
        .title = "phase", .columns = {NAME("phase")}},
    [BY_HELPER] = {"helper", "what generated code calls, with inclusive cost",
        group_by_helper, .is_in_phases = TRUE,
        .title = "helper", .calls_title = "calls",
        .columns = {{FIELD_SELF, "self", "self", IF_ASKED}, CALLS, PER_CALL, NAME("helper"), FILES}},
    [BY_GUEST] = {"guest", "a guest function: its code, helpers and translation",
        group_by_guest, .is_in_phases = TRUE,
        .title = "guest function", .has_file = TRUE,
        .columns = {GUEST, NAME("function"), PATH(FIELD_WHERE, "file")}},
    [BY_GUEST_OBJECT] = {"guest-object", "the same for a guest's executable or library",
        group_by_guest, .is_in_phases = TRUE,
        .title = "guest file", .is_path = TRUE,
        .columns = {GUEST, PATH(FIELD_NAME, "file")}},
    [BY_OPCODE] = {"opcode", "a guest mnemonic", /* its helper is known only from the sites */
        group_by_opcode, READ_SITES, "--dump-instr=yes", .is_ir_only = TRUE,
        .title = "opcode", .calls_title = "runs",
        .columns = {EXECUTIONS, OWN_AND_HELPERS, {FIELD_PER_CALL, "per_execution", "each", ALWAYS},
                    {FIELD_OPS_PER_CALL, NULL, "ops", IF_ROOM}, NAME("opcode"),
                    {FIELD_ROLE, NULL, "main role", IF_ROOM},
                    {FIELD_WHERE, "helper", "main helper", IF_ROOM},
                    {FIELD_FUNCTION, "function", "most in", IF_ROOM},
                    FOR_PROGRAMS(FIELD_OPS_PER_CALL, "ops_per_execution"),
                    FOR_PROGRAMS(FIELD_ROLE, "role")}},
    [BY_TB] = {"block", "a TB",
        group_by_tb, READ_FUNCTIONS, "--dump-instr=yes", .is_ir_only = TRUE,
        .title = "block", .calls_title = "runs",
        .columns = {EXECUTIONS, {FIELD_EXITS, NULL, "chain/look/loop", IF_ROOM},
                    TB(insns, "guest_instructions", "insns"), TB(guest_bytes, "guest_bytes", NULL),
                    TB(host_bytes, "host_bytes", "bytes"), TB(translations, "translations", "made"),
                    TB(chained, "chained", NULL), TB(lookup, "lookup", NULL),
                    TB(main_loop, "main_loop", NULL), NAME("block"), PATH(FIELD_WHERE, "file")}},
    {"guest-line", "a line of the guest's source, with its helpers",
        group_by_guest_line, READ_SITES, "--dump-instr=yes", .title = "guest line",
        .is_path = TRUE, .calls_title = "Gi",
        .columns = {GUEST_CODE, {FIELD_NAME, "guest_line", "line", AS_PATH}, MOST_IN}},
    {"guest-inline", "the guest's innermost function, even if it was inlined",
        group_by_guest_inline, READ_SITES, "--dump-instr=yes", .title = "innermost guest function",
        .calls_title = "Gi",
        .columns = {GUEST_CODE, {FIELD_NAME, "guest_inline", "function", ALWAYS},
                    {FIELD_WHERE, "inlined", "", IF_ROOM}, MOST_IN}},
    {"privilege", "kernel or user code in a system's guest",
        group_by_privilege, .is_in_phases = TRUE, .title = "privilege", .calls_title = "Gi",
        .columns = {{FIELD_TRANSLATION, "translation", "translation", IF_ROOM}, GUEST_CODE,
                    NAME("privilege")}},
    {GENERATED("op", "a TCG op, after optimisation", group_by_op), .calls_title = "runs",
        .columns = {OF_JIT, {FIELD_CALLS, "calls", "executions", ALWAYS},
                    {FIELD_PER_CALL, "per_call", "each", ALWAYS},
                    {FIELD_CALLED, "helpers", "helpers", IF_ROOM}, NAME("op"),
                    {FIELD_ROLE, "role", "main role", IF_ROOM},
                    {FIELD_WHERE, "helper", "main helper", IF_ROOM}}},
    {GENERATED("role", "what a generated instruction is for", group_by_role),
        .columns = {OF_JIT, FOR_PROGRAMS(FIELD_CALLS, "calls"),
                    FOR_PROGRAMS(FIELD_PER_CALL, "per_call"), NAME("role"),
                    {FIELD_WHERE, "op", "main op", IF_ROOM}}},
    {GENERATED("state", "a field of the guest CPU's state", group_by_state),
        .columns = {OF_JIT, FOR_PROGRAMS(FIELD_CALLS, "calls"),
                    FOR_PROGRAMS(FIELD_PER_CALL, "per_call"), {FIELD_LOADS, "loads", "loads", ALWAYS},
                    {FIELD_STORES, "stores", "stores", ALWAYS}, NAME("state")}},
    {"pass", "a stage of the translator",
        group_by_pass, .is_in_phases = TRUE, .title = "pass", .calls_title = "TBs",
        .columns = {{FIELD_CALLS, "calls", "TBs", IF_ROOM},
                    {FIELD_PER_CALL, "per_call", "per TB", IF_ROOM}, NAME("pass")}},
    CAUSE("syscall", "syscall", "a guest's system call"),
    CAUSE("tlb-fill", "tlb_fill", "a kind of miss in the soft TLB"),
    CAUSE("tlb-flush", "tlb_flush", "what asked for a flush of the soft TLB"),
    CAUSE("device", "device", "a memory region or port, read or written"),
    CAUSE("interrupt", "interrupt", "an interrupt or exception"),
    CAUSE("invalidation", "invalidation", "what made QEMU throw TBs away"),
    CAUSE("exit", "exit", "why control left generated code, or needed a look-up"),
};
/* clang-format on */

const guint n_group_keys = G_N_ELEMENTS(group_keys);
