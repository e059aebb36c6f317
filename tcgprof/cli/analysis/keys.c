/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis/keys.h"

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
#define EXECUTIONS {FIELD_CALLS, "executions", "executions", ALWAYS}

const GroupKey group_keys[] = {
    [BY_FILE_FUNCTION] = {"file-function", "a function's part in one source file",
        group_by_function_file, .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, CALLS, NAME("function"), FILES}},
    [BY_FUNCTION] = {"function", "a function, with all that was inlined into it",
        group_by_function, .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, CALLS, NAME("function"), FILES}},
    [BY_OBJECT] = {"object", "an executable or library",
        group_by_object, .title = "object", .is_path = TRUE,
        .columns = {CALLS, PATH(FIELD_NAME, "object")}},
    [BY_LINE] = {"line", "a source line",
        group_by_line, READ_SITES, .title = "function", .has_file = TRUE,
        .columns = {INCLUSIVE, PATH(FIELD_WHERE, "line"), NAME("function")}},
    [BY_INLINE] = {"inline", "the innermost function, even if it was inlined",
        group_by_inline, .title = "innermost function",
        .columns = {CALLS, NAME("function"), {FIELD_WHERE, "inlined", "", ALWAYS}}},
    [BY_PHASE] = {"phase", "init, translate, jit, helper, dispatch, syscall or other",
        group_by_phase, .title = "phase", .columns = {NAME("phase")}},
    [BY_HELPER] = {"helper", "what generated code calls, with inclusive cost",
        group_by_helper, .title = "helper", .calls_title = "calls",
        .columns = {{FIELD_SELF, "self", "self", IF_ASKED}, CALLS,
                    {FIELD_PER_CALL, "per_call", "per call", IF_ROOM}, NAME("helper"), FILES}},
    [BY_GUEST] = {"guest", "a guest function: its code, helpers and translation",
        group_by_guest, .title = "guest function", .has_file = TRUE,
        .columns = {GUEST, NAME("function"), PATH(FIELD_WHERE, "file")}},
    [BY_GUEST_OBJECT] = {"guest-object", "the same for a guest's executable or library",
        group_by_guest, .title = "guest file", .is_path = TRUE,
        .columns = {GUEST, PATH(FIELD_NAME, "file")}},
    [BY_OPCODE] = {"opcode", "a guest mnemonic", /* its helper is known only from the sites */
        group_by_opcode, READ_SITES, "--dump-instr=yes", .is_ir_only = TRUE,
        .title = "opcode", .calls_title = "runs",
        .columns = {EXECUTIONS, OWN_AND_HELPERS, {FIELD_PER_CALL, "per_execution", "each", ALWAYS},
                    NAME("opcode"), {FIELD_WHERE, "helper", "main helper", IF_ROOM},
                    {FIELD_FUNCTION, "function", "most in", IF_ROOM}}},
    [BY_TB] = {"block", "a TB",
        group_by_tb, READ_FUNCTIONS, "--dump-instr=yes", .is_ir_only = TRUE,
        .title = "block", .calls_title = "runs",
        .columns = {EXECUTIONS, {FIELD_EXITS, NULL, "chain/look/loop", IF_ROOM},
                    TB(insns, "guest_instructions", "insns"), TB(guest_bytes, "guest_bytes", NULL),
                    TB(host_bytes, "host_bytes", "bytes"), TB(translations, "translations", "made"),
                    TB(chained, "chained", NULL), TB(lookup, "lookup", NULL),
                    TB(main_loop, "main_loop", NULL), NAME("block"), PATH(FIELD_WHERE, "file")}},
};
/* clang-format on */

const guint n_group_keys = G_N_ELEMENTS(group_keys);
