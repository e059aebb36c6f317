/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's options. They are fixed before the program runs. */
#ifndef TCGPROF_BASE_OPTIONS_H
#define TCGPROF_BASE_OPTIONS_H

#include "base/support.h"

#define SYSTEM_DEBUG_DIR "/usr/lib/debug"

typedef enum {
    BRANCH_SIM_NO,
    BRANCH_SIM_YES,
    BRANCH_SIM_HISTORY,
} BranchSim;

typedef enum {
    DETAIL_FUNCTION,
    DETAIL_TB,
    DETAIL_BUFFER
} JitDetail;

typedef enum {
    DETERMINISTIC_QEMU,
    DETERMINISTIC_FULL,
    DETERMINISTIC_NO
} Determinism;

typedef enum {
    ENGINE_AUTO,
    ENGINE_DIRECT,
    ENGINE_VEX
} Engine;

typedef enum {
    WATCH_TOGGLE_COLLECT,
    WATCH_DUMP_BEFORE,
    WATCH_DUMP_AFTER,
    WATCH_ZERO_BEFORE,
    WATCH_KINDS
} WatchKind;

typedef enum {
    CACHE_I1,
    CACHE_D1,
    CACHE_LL,
    CACHE_KINDS
} CacheKind;

typedef struct {
    UInt size_bytes;
    UInt ways;
    UInt line_bytes;
} CacheGeometry;

#define LONGEST_AWAITED_BYTES 200

/* One of --expect and --send, which are taken in the order given. */
typedef struct {
    const HChar *text;
    Bool is_typed;
} ScriptStep;

/* What a process hands to the tool in the program that it executes. */
typedef struct {
    ULong exec_count;
    ULong forked;
    ULong virtual_pid;
    ULong virtual_parent;
    ULong clock_ns;
    ULong alarm_deadline;
    ULong id_table; /* its descriptor, or 0 */
    ULong memo;     /* likewise */
    ULong first_living;
    ULong run_start_ns; /* on the real clock */
    ULong children;
    ULong has_company;
    ULong descriptors_soft; /* the limits */
    ULong descriptors_hard;
} Inherited;

typedef struct {
    const HChar *out_file;
    const HChar *guest_image;
    const HChar *guest_debug_dir;
    JitDetail jit_detail;
    Determinism deterministic;
    Engine engine;
    const HChar *vex_reason; /* why `auto` is not the direct engine, or NULL */
    Long code_cache_bytes;
    Bool detail;
    Bool dump_instr;
    Bool keep_host_code;
    Bool guest_stacks;
    Bool collect_jumps;
    Bool count_rep_once;
    Bool causes;
    Bool dump_ops;
    Bool inline_names;
    BranchSim branch_sim;
    Bool cache_sim;
    Bool separate_threads;
    Bool collect_atstart;
    Bool instr_atstart;
    Long max_contexts;
    CacheGeometry caches[CACHE_KINDS];
    XArray *watches[WATCH_KINDS]; /* patterns */
    const HChar *from;            /* these two can be NULL */
    const HChar *until;
    XArray *marks;           /* texts */
    XArray *script;          /* ScriptStep */
    Long keyboard;           /* see control/script.h; or -1 */
    XArray *aliases;         /* "SHOWN=REAL" */
    Long channel;            /* see output/channel.h; or -1 */
    const HChar *process_id; /* likewise */
    const HChar *argv0;      /* as execve was given it, or NULL */
    const HChar *executed;   /* the foreign file that the program was started for, or NULL */
    const HChar *root_path;  /* where chroot has put the program's root, as it was named before */
    const HChar *vgdb_user;  /* under `record`, the user's own names for vgdb's files; or NULL */
    const HChar *vgdb_host;
    Inherited inherited;
} Options;

extern Options options;

/* These two work before the options are parsed. The first gives each value of NAME=, in order. */
XArray *options_values(const HChar *name);
const HChar *options_last_value(const HChar *name);

Bool options_parse(const HChar *argument);
void options_finish(void);
void options_usage(void);
void options_debug_usage(void);

/* Says why an option cannot be used, and ends the process with status 1. */
__attribute__((noreturn)) void options_refuse(const HChar *option, const HChar *reason);

extern const HChar *const watch_names[WATCH_KINDS];

Bool options_watch(WatchKind kind, const HChar *function_name);
const HChar *options_deterministic_name(void);

/* The options that decide what is counted, in one fixed form. */
const HChar *options_describe(void);

/* Makes `inherited` reach the tool in the program that this process is executing. */
void options_hand_down(const Inherited *inherited);

/* After that, adds one more option for it. */
void options_pass_on(const HChar *option);

#endif
