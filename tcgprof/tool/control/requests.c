/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/requests.h"

#include "pub_tool_clreq.h"
#include "pub_tool_gdbserver.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_threadstate.h"

#include "base/names.h"
#include "base/notes.h"
#include "control/dump.h"
#include "count/count.h"
#include "count/drain.h"
#include "count/thread.h"
#include "output/summary.h"
#include "valgrind/core.h"

/* As in callgrind.h, which is not in a Valgrind tree's include folder. */
enum {
    REQUEST_DUMP = VG_USERREQ_TOOL_BASE('C', 'T'),
    REQUEST_ZERO,
    REQUEST_TOGGLE_COLLECT,
    REQUEST_DUMP_AT,
    REQUEST_START_INSTRUMENTATION,
    REQUEST_STOP_INSTRUMENTATION,
};

static XArray *fired[WATCH_KINDS]; /* patterns */

static Bool fires(WatchKind kind, const Function *function)
{
    Bool any = False;

    for (Word i = 0; i < array_size(options.watches[kind]); i++) {
        const HChar *pattern = list_at(options.watches[kind], i);

        if (name_matches(pattern, function->name)) {
            any = True;
            if (!fired[kind] || !VG_(strIsMemberXA)(fired[kind], pattern)) {
                list_add(&fired[kind], pattern);
            }
        }
    }
    return any;
}

void requests_warn_of_idle_patterns(void)
{
    static const WatchKind kinds[] = {WATCH_DUMP_BEFORE, WATCH_DUMP_AFTER, WATCH_ZERO_BEFORE};

    for (const WatchKind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        for (Word i = 0; i < array_size(options.watches[*kind]); i++) {
            const HChar *pattern = list_at(options.watches[*kind], i);

            if (!fired[*kind] || !VG_(strIsMemberXA)(fired[*kind], pattern)) {
                note_warning("%s=%s had no effect: this process %s no function of that name. "
                             "'tcgprof top --by function' lists them, and a guest's is jit:NAME.",
                             watch_names[*kind], pattern,
                             *kind == WATCH_DUMP_AFTER ? "left" : "entered");
            }
        }
    }
}

void requests_function_entered(const Function *function)
{
    if (fires(WATCH_DUMP_BEFORE, function)) {
        dump_part(name_printf("--dump-before=%s", function->name));
    }
    if (fires(WATCH_ZERO_BEFORE, function)) {
        count_zero();
    }
}

void requests_function_left(const Function *function)
{
    if (fires(WATCH_DUMP_AFTER, function)) {
        dump_part(name_printf("--dump-after=%s", function->name));
    }
}

static void command_dump(const HChar *label)
{
    dump_part(label[0] ? label : "Dump through vgdb");
}

static void command_zero(const HChar *argument)
{
    (void)argument;
    count_zero();
}

static void command_status(const HChar *argument)
{
    Totals totals = {0};

    (void)argument;
    drain_all();
    totals_sum(&totals, ALL_FILES);
    summary_print_totals(VG_(gdb_printf), &totals);
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        const Context *context = thread_exists(tid) ? thread_get(tid)->stack->current : NULL;

        if (context) {
            VG_(gdb_printf)("thread %u: %s\n", tid, context->function->name);
        }
    }
}

static void command_snapshot(const HChar *path)
{
    if (!path[0]) {
        VG_(gdb_printf)("error: name a file: snapshot FILE\n");
    } else if (!dump_snapshot(name_tidy_path(VG_(get_startup_wd)(), path))) {
        VG_(gdb_printf)("error: cannot write %s; Valgrind's log says why\n", path);
    }
}

static void command_instrumentation(const HChar *state)
{
    if (VG_STREQ(state, "on") || VG_STREQ(state, "off")) {
        threads_enable(VG_STREQ(state, "on"));
    } else if (state[0]) {
        VG_(gdb_printf)("error: say 'instrumentation on' or 'instrumentation off'\n");
    } else {
        VG_(gdb_printf)("instrumentation: %s\n", threads_enabled() ? "on" : "off");
    }
}

static const struct {
    const HChar *name;
    const HChar *argument;
    const HChar *help;
    void (*run)(const HChar *argument);
} commands[] = {
    {"dump", "[LABEL]", "write a profile and zero the counts", command_dump},
    {"zero", "", "zero the counts", command_zero},
    {"status", "", "print the totals, and each thread's function", command_status},
    {"snapshot", "FILE", "write the counts so far, and zero nothing", command_snapshot},
    {"instrumentation", "[on|off]", "show or switch counting", command_instrumentation},
};

static Bool run_command(const HChar *line)
{
    const HChar *word = line + VG_(strspn)(line, " ");
    const HChar *name = name_prefix(word, VG_(strcspn)(word, " "));
    const HChar *rest = word + VG_(strlen)(name);
    Bool helps = VG_STREQ(name, "help");

    if (helps) {
        VG_(gdb_printf)("tcgprof monitor commands:\n");
    }
    for (UInt i = 0; i < COUNT_OF(commands); i++) {
        if (helps) {
            VG_(gdb_printf)
            ("  %-16s%-10s%s\n", commands[i].name, commands[i].argument, commands[i].help);
        } else if (VG_STREQ(name, commands[i].name)) {
            commands[i].run(rest + VG_(strspn)(rest, " "));
            return True;
        }
    }
    return helps;
}

Bool requests_handle(ThreadId tid, UWord *arguments, UWord *result)
{
    const HChar *label;

    *result = 0;
    switch (arguments[0]) {
    case VG_USERREQ__GDB_MONITOR_COMMAND:
        *result = run_command((const HChar *)arguments[1]);
        return *result;
    case REQUEST_DUMP:
        dump_part("Client Request");
        return True;
    case REQUEST_DUMP_AT:
        label = core_string(arguments[1]);
        dump_part(label ? name_printf("Client Request: %s", label) : "Client Request");
        return True;
    case REQUEST_ZERO:
        count_zero();
        return True;
    case REQUEST_TOGGLE_COLLECT:
        thread_get(tid)->collects ^= True;
        return True;
    case REQUEST_START_INSTRUMENTATION:
    case REQUEST_STOP_INSTRUMENTATION:
        threads_enable(arguments[0] == REQUEST_START_INSTRUMENTATION);
        return True;
    default:
        return False;
    }
}
