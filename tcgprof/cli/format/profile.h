/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The model of a profile: everything that docs/profile-format.md describes.
 *
 * A Profile owns all that can be reached from it, and is read-only once built (see build.h).
 * Strings are printable UTF-8 and interned, so within one profile equal strings are equal
 * pointers. Every `Count *` has one number per event, and no count exceeds COUNT_MAX, so any two
 * can be subtracted as gint64.
 */
#ifndef TCGPROF_FORMAT_PROFILE_H
#define TCGPROF_FORMAT_PROFILE_H

#include "base/choice.h"
#include "base/foreach.h"

typedef guint64 Count;

#define COUNT_MAX ((Count)G_MAXINT64)
#define PROFILE_FORMAT 2
#define PROFILE_MAX_EVENTS 32
#define NAME_UNKNOWN "???"
#define NAME_ROOT "(root)"
#define NAME_JIT_OBJECT "[jit]"
#define NAME_JIT_PREFIX "jit:"
#define NAME_GUEST_PREFIX "[guest]" /* before a guest file's path on disk, and not in the model */

typedef enum Phase {
    PHASE_INIT,
    PHASE_TRANSLATE,
    PHASE_JIT,
    PHASE_HELPER,
    PHASE_DISPATCH,
    PHASE_SYSCALL,
    PHASE_OTHER,
    PHASE_COUNT,
    PHASE_NONE = PHASE_COUNT, /* a context of a program that is not QEMU */
} Phase;

typedef enum Part {
    PART_BODY,
    PART_ENTRY,
    PART_EXIT,
    PART_OTHER,
    PART_COUNT,
} Part;

/* What a guest function ran as, in system mode. The values are sets, and can be or-ed. */
typedef enum Privilege {
    PRIVILEGE_UNKNOWN,
    PRIVILEGE_KERNEL,
    PRIVILEGE_USER,
    PRIVILEGE_BOTH,
    PRIVILEGE_COUNT,
} Privilege;

typedef enum Ending {
    ENDING_UNKNOWN,
    ENDING_EXIT,
    ENDING_SIGNAL,
    ENDING_EXEC,
    ENDING_DUMP,
    ENDING_LOST,  /* the process left no profile */
    ENDING_UNTIL, /* the text of --until appeared */
    ENDING_COUNT,
} Ending;

/* What a generated host instruction is for. */
typedef enum Role {
    ROLE_WORK,
    ROLE_LOAD_STATE,
    ROLE_STORE_STATE,
    ROLE_SPILL,
    ROLE_MOVE,
    ROLE_ADDRESS,
    ROLE_TLB_CHECK,
    ROLE_SLOW_PATH,
    ROLE_CALL,
    ROLE_TB_ENTRY,
    ROLE_TB_EXIT,
    ROLE_COUNT,
    ROLE_NONE = ROLE_COUNT, /* of code that is in no op */
} Role;

/* The names that the format uses. PHASE_NONE and ROLE_NONE are "-". */
extern const char *const phase_names[PHASE_COUNT + 1];
#define PHASES CHOICES_N(phase_names, PHASE_COUNT)
extern const char *const part_names[PART_COUNT];
extern const char *const privilege_names[PRIVILEGE_COUNT];
extern const char *const ending_names[ENDING_COUNT];
extern const char *const role_names[ROLE_COUNT + 1];

/* What reports call the generated code that belongs to no guest instruction. */
extern const char *const part_titles[PART_COUNT];

/* How much of its file a profile holds. */
typedef enum ReadFlags {
    READ_FUNCTIONS = 0,      /* functions, their files, calls and every record */
    READ_SITES = 1 << 0,     /* also the cost of each line and instruction */
    READ_NO_STACKS = 1 << 1, /* the contexts, which are most of a boot's file, may be left out */
    READ_FOR_GUEST =
        1 << 2, /* the report is about the guest's stacks, more than the translator's */
} ReadFlags;

typedef struct Function Function;

/* The self cost at one position or, with a callee, the inclusive cost of the calls made there. */
typedef struct Site {
    guint64 address; /* 0 unless the profile has_addresses */
    guint64 line;    /* 0 if unknown */
    Function *callee;
    Count calls;
    Count *costs;
} Site;

/* A branch from one position to another. One that was never taken is not recorded. */
typedef struct Jump {
    guint64 address;
    guint64 line;
    const char *target_file;
    guint64 target_address;
    guint64 target_line;
    gboolean is_conditional;
    Count taken;
    Count executed;
} Jump;

/* The part of a function that lies in one source file: a row of callgrind_annotate. */
typedef struct FunctionFile {
    Function *function;
    const char *file;
    Count *self;
    Count *called; /* the inclusive cost of the calls made here */
    GArray *sites; /* Site, and a position can repeat; empty unless read with READ_SITES */
    GArray *jumps; /* Jump, likewise */
} FunctionFile;

/* All the calls from one function to another. */
typedef struct Call {
    Function *caller;
    Function *callee;
    Count count;
    Count *inclusive;
} Call;

struct Function {
    guint index; /* in Profile.functions */
    const char *object;
    const char *file; /* for generated code, the guest's ELF file */
    const char *name;
    gboolean is_jit;
    gboolean is_helper;
    gboolean is_left_out; /* it is on none of the stacks that profile_narrow() kept */
    Privilege privilege;
    Count *self;
    Count *inclusive;
    Count calls;
    guint64 entry_address; /* where calls to it arrive */
    guint64 entry_line;
    GPtrArray *files;   /* FunctionFile */
    GPtrArray *callers; /* Call */
    GPtrArray *callees; /* Call */
};

/* A cause, such as the system call "mmap". Labels are interned, as lists with one of each kind. */
typedef struct Label {
    const char *kind;
    const char *text;
    const struct Label *next;
} Label;

/* One process, for as long as it ran one program. */
typedef struct Process {
    guint number; /* from 1, in order of birth */
    const char *program;
    const char *origin;    /* "first", "fork" or "exec" */
    const char *arguments; /* its command line, with --detail; or NULL */
    const char *id;        /* while a run is being added up, what orders it; see run/inbox.h */
    Count n_threads;
    Ending ending;
    guint ending_code;
    const char *why_lost; /* with ENDING_LOST */
    gboolean continues;   /* its earlier cost is in another file */
    const char *clock;    /* the event that its timeline is measured in; NULL if it has none */
    Count interval_length;
    Count duration;
} Process;

/* A mark, or a line of the console, on a process's own timeline. */
typedef struct Moment {
    const Process *process;
    Count position;
    gboolean is_mark;
    const char *text;
} Moment;

/* One true call stack, in the threads of one name. */
typedef struct Context {
    guint index; /* in Profile.contexts, where a parent comes before its children */
    Phase phase;
    struct Context *parent; /* NULL if (root) calls it. Siblings can have one function */
    Function *function;
    const char *program; /* these two are NULL if the file does not say */
    const char *thread;
    const Label *labels;  /* the causes of its self cost */
    const Label *counted; /* those of them of which each call is one more */
    Count calls;
    Count *self;
    Count *inclusive;
} Context;

/* What a cost is attributed to. A member is zero where a table lacks it, or a file does not say. */
typedef struct Dimensions {
    const Process *process;
    const char *program;
    const char *thread;
    Function *function; /* whose own code it is */
    Function *guest;    /* the guest function that it was for */
    Function *helper;
    const Label *labels;
    const char *inlined; /* the innermost function, if it was inlined */
    const char *op;
    const char *field; /* of the CPU's state; one name can cover several offsets */
    Count start;       /* of an interval, on the process's own timeline */
    const char *mark;
    const char *vcpu;
    const char *guest_process; /* "NUMBER ROOT", and then its name if it has one */
    gboolean in_guest; /* on the timeline: it is guest code's, even if `guest` does not say whose */
    Privilege privilege; /* of that code */
    gint32 offset;       /* from env */
    guint insn;          /* from 1, in Profile.guest_insns */
    Phase phase;
    Role role;
    gboolean stores; /* to the field, which it otherwise loads */
} Dimensions;

/* The bytes that identify a Dimensions: all but the padding at its end, which can hold anything. */
#define DIMENSIONS_KEY_BYTES (offsetof(Dimensions, stores) + sizeof(gboolean))

/* A row of one of the file's tables of cost. Its dimensions can repeat. */
typedef struct Record {
    Dimensions at;
    Count calls;
    Count *costs;
} Record;

/* Each with its dimensions, and what its calls count. All but the first three have only Ir. WHEN
 * stands for process, program, thread, start, mark, vcpu and guest_process. */
typedef enum RecordKind {
    RECORD_PHASE,       /* process, program, thread, phase */
    RECORD_TIMED,       /* WHEN, phase, guest, in_guest, privilege */
    RECORD_INLINE,      /* function, inlined */
    RECORD_TRANSLATED,  /* program, thread, guest; TBs */
    RECORD_CAUSE,       /* program, thread, guest, one label; how often it happened */
    RECORD_TIMED_CAUSE, /* WHEN, one label; how often it happened */
    RECORD_GUEST_PAGE,  /* process, guest_process, and a guest function in a page that it ran */
    RECORD_CODE,        /* program, guest, insn, op, role, field; ops executed */
    RECORD_CODE_CALL,   /* program, guest, insn, op, helper; calls */
    RECORD_STATE,       /* field alone, for RECORD_CODE that lacks it */
    RECORD_KINDS,
} RecordKind;

/* Why only some of a run's cost is wanted: `--where KEY=PATTERN`. */
typedef struct Condition {
    const char *key;
    const char *pattern;
} Condition;

typedef struct Noise {
    const char *kind;
    Count count;
    const char *text;
} Noise;

typedef struct Setting {
    const char *key;
    const char *text;
} Setting;

/* A question that the tool was asked to answer, such as "syscall". */
typedef struct CauseKind {
    const char *name;
    const char *lack; /* why this run cannot tell, and the cure; or NULL */
} CauseKind;

/* All that the translator made. */
typedef struct TranslatedCode {
    Count tbs;
    Count guest_insns;
    Count host_bytes;
} TranslatedCode;

typedef struct GuestFile {
    const char *path;
    guint64 size;
    guint64 digest;
    guint64 bare_digest;    /* without its header and build id; 0 if that is not known */
    const char *outer_path; /* outside the run's chroot, or within its file system; or NULL */
    Count repeated_tbs;     /* translations of its code that another process has made too */
    Count repeated_ir;
    gboolean repeats_are_partial; /* the tool had no room to note them all */
} GuestFile;

typedef struct OpCounts {
    Count executions; /* of ops */
    Count ir[ROLE_COUNT];
} OpCounts;

typedef struct GuestInsn {
    const char *program;
    Function *function;
    const char *file;
    guint64 address;
    Part part;
    gboolean is_thumb;
    const char *bytes; /* "MODE HEX", as it was translated; or NULL */
    Count executions;
    Count ir;
    Count helper_ir;
    Count time; /* these two are 0 unless the profile has Time */
    Count helper_time;
    OpCounts *ops; /* or NULL */
} GuestInsn;

/* One TB, with all translations of the same guest code added up. */
typedef struct Tb {
    guint index; /* in Profile.tbs */
    Function *function;
    const char *file;
    guint64 address;
    Count insns;
    Count guest_bytes;
    Count host_bytes;
    Count translations;
    Count executions;
    Count chained;
    Count lookup;
    Count main_loop;
    Count ir;
} Tb;

typedef struct HostRow {
    guint64 offset;
    guint64 address;
    gboolean is_end; /* no guest instruction: slow paths and constants follow */
} HostRow;

typedef struct HostInsn {
    guint64 offset;
    Part part;
    Count count;
    Function *callee; /* or NULL */
    guint op;         /* from 1, in HostCode.ops; or 0, and then it has no role either */
    Role role;
    const char *field; /* that it loads, stores or points at; or NULL */
} HostInsn;

typedef struct HostOp {
    guint64 offset;
    guint row; /* in HostCode.rows */
    const char *text;
} HostOp;

/* One translation of a TB. */
typedef struct HostCode {
    Tb *tb;
    guint64 host_address;
    GByteArray *bytes;
    GArray *rows;  /* HostRow */
    GArray *insns; /* HostInsn */
    GArray *ops;   /* HostOp, in order; empty if they were not recorded */
} HostCode;

typedef struct Profile {
    const char *path;    /* what to call it in a message */
    const char *creator; /* these two are "" if the file does not say */
    const char *command;
    GPtrArray *descriptions; /* the text of each `desc:` line */
    guint format;            /* 0 for Callgrind's and Cachegrind's files, which have no records */
    gboolean has_addresses;

    guint n_events;
    const char *events[PROFILE_MAX_EVENTS];
    Count totals[PROFILE_MAX_EVENTS];
    Count periods[PROFILE_MAX_EVENTS]; /* what one sample stands for; 0 if the event was counted */
    GPtrArray *functions;              /* Function, in order of first mention */
    const char *program_object;        /* the object that is QEMU, or that holds main; or NULL */

    const char *source_root; /* the folder of QEMU's source, ending in '/'; or NULL */
    const char *process;     /* "first", "fork", "exec" or NULL */
    Ending ending;
    guint ending_code;         /* the exit status or the signal */
    GPtrArray *incomplete;     /* text; empty if the profile is complete */
    GPtrArray *warnings;       /* text */
    const char *deterministic; /* "qemu", "full", "no" or NULL */
    gboolean reproducible;
    GArray *noise;     /* Noise */
    GArray *setup;     /* Setting */
    GPtrArray *layout; /* text: what the tool found out about QEMU's structures */

    GPtrArray *processes;          /* Process; empty if the file does not tell them apart */
    GArray *records[RECORD_KINDS]; /* Record */
    GArray *moments;               /* Moment */
    Count shortest_interval;       /* that reports may use, to agree with other profiles; or 0 */
    GPtrArray *contexts;           /* Context; empty if the file has no stacks */
    Count contexts_merged_at;      /* the bound, if it was reached, or 0 */
    gboolean has_separate_tables;  /* none has programs or threads, nor another's dimensions */
    gboolean
        has_moved_stacks; /* some cost is on other stacks than the calls between functions say */

    GArray *conditions;     /* Condition: what every report leaves in; see query/select.h */
    const char *selection;  /* the same as options, such as "--within f"; or NULL */
    gboolean is_within;     /* the selection has a --within */
    gboolean is_narrowed;   /* the stacks, functions and calls hold only what is selected */
    const char *only_phase; /* its name, if that is one of the conditions; or NULL */

    const char *qemu; /* "user", "system" or NULL */
    gboolean has_phases;
    Count phases[PHASE_COUNT][PROFILE_MAX_EVENTS];
    gboolean has_guest_stacks; /* guest functions call one another */
    Count flushes;
    TranslatedCode translated;   /* zeros if the file does not say */
    GArray *cause_kinds;         /* CauseKind */
    GArray *guest_files;         /* GuestFile */
    const char *guest_debug_dir; /* where else their debug files are, or NULL */
    GArray *guest_insns;         /* GuestInsn; an address can repeat */
    GPtrArray *tbs;              /* Tb */
    GPtrArray *host_code;        /* HostCode */
    Count host_code_dropped;
    gboolean has_state;   /* every QEMU in it ran with --dump-ops=yes */
    const char *ops_lack; /* why that gave the state alone, and the cure; or NULL */
    Count ops_covered;    /* the Ir of generated code that those records are about */

    struct ProfileStore *store;
} Profile;

void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* The index of an event, or -1. */
int profile_event(const Profile *profile, const char *name);

/* Likewise, but an error says which events there are, or which option records this one. */
int profile_require_event(const Profile *profile, const char *name, GError **error);

/* Fails because the profile lacks `what`, which the tool records under `option`. */
gboolean profile_fail_for_lack(const Profile *profile, const char *what, const char *option,
                               GError **error);

gboolean profile_require_phases(const Profile *profile, GError **error);

/* The total of an event, or 0 if the profile lacks it. */
Count profile_total(const Profile *profile, const char *event);

/* The text of a `setup` record, or NULL. */
const char *profile_setting(const Profile *profile, const char *key);

/* "amd64" or "arm64". A profile that does not say is from the first. */
const char *profile_host(const Profile *profile);

/* NULL if the tool was not asked for this kind. */
const CauseKind *profile_cause_kind(const Profile *profile, const char *name);

/* The self cost of all generated code. */
Count profile_jit_ir(const Profile *profile);

/* Whether the selection is one phase, and nothing more. */
static inline gboolean profile_selects_only_a_phase(const Profile *profile)
{
    return profile->only_phase && profile->conditions->len == 1 && !profile->is_within;
}

static inline gboolean profile_has_ops(const Profile *profile)
{
    return profile->has_state && !profile->ops_lack;
}

/* Whether the program exited with a status other than 0, or died of a signal. */
gboolean profile_failed(const Profile *profile);

/* Whether the run went on in another file, after a dump or an execve. */
gboolean profile_is_partial(const Profile *profile);

/* "exited with status 2", "was killed by signal 11 (Segmentation fault)"... The caller frees it. */
char *profile_describe_ending(const Profile *profile);

/* "QEMU 7.2.22, build 5e2219c84f31", or NULL if the profile does not say. The caller frees it. */
char *profile_describe_build(const Profile *profile);

/* What every report warns of: a failed or partial run, each bound reached, the tool's warnings. */
GPtrArray *profile_cautions(const Profile *profile);

/* Whether its function is also one of its callers. */
gboolean context_is_recursive(const Context *context);

/* The text of the label of this kind, or NULL. */
const char *labels_find(const Label *labels, const char *kind);

/* "exit 3", "signal 9 (Killed)", "lost: WHY"... The caller frees it. */
char *process_describe_ending(const Process *process);

/* Its source file or, if that is unknown, its object. */
const char *function_home(const Function *function);

void op_counts_add(OpCounts *sum, const OpCounts *counts);
void op_counts_add_code(OpCounts *sum, Role role, Count executions, Count ir);

/* The name of the costliest role, or NULL if none has a cost. */
const char *op_counts_main_role(const OpCounts *counts);

/* Addition that stops at COUNT_MAX. */
static inline Count count_sum(Count a, Count b)
{
    return MIN(a + b, COUNT_MAX);
}

/* -1, 0 or 1, for sorting. */
static inline int count_order(Count a, Count b)
{
    return (a > b) - (a < b);
}

static inline void costs_add(Count *sum, const Count *costs, guint n_events)
{
    for (guint i = 0; i < n_events; i++) {
        sum[i] = count_sum(sum[i], costs[i]);
    }
}

#endif
