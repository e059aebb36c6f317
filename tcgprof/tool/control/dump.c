/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/dump.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"

#include "base/names.h"
#include "count/count.h"
#include "output/file.h"
#include "output/profile.h"
#include "output/summary.h"
#include "valgrind/core.h"

static const HChar *process;
static const HChar *path;
static ULong exec_count;
static Bool forked;
static UInt parts;
static Bool failed;
static Totals dumped;
static XArray *written;
static Word written_before_last;

static Bool mentions_pid(const HChar *format)
{
    for (const HChar *at = format; (at = VG_(strchr)(at, '%')) && at[1]; at += 2) {
        if (at[1] == 'p') {
            return True;
        }
    }
    return False;
}

static void choose_path(void)
{
    HChar *expanded = VG_(expand_file_name)("--tcgprof-out-file", options.out_file);

    path = name_intern(expanded);
    VG_(free)(expanded);
    if (forked && !mentions_pid(options.out_file)) {
        path = name_printf("%s.%d", path, VG_(getpid)());
    }
    if (exec_count) {
        path = name_printf("%s.exec%llu", path, exec_count);
    }
}

void dump_start(void)
{
    exec_count = options.inherited.exec_count;
    forked = options.inherited.forked != 0;
    process = exec_count ? "exec" : "first";
    choose_path();

    Long error = file_check(path);

    if (error) {
        options_refuse(name_printf("--tcgprof-out-file=%s", options.out_file),
                       name_printf("Cannot write %s: %s. Choose a file in a folder that exists and "
                                   "that you can write to.",
                                   path, core_error_text(error)));
    }
}

void dump_part(const HChar *trigger)
{
    parts++;
    failed |= !profile_write(name_printf("%s.%u", path, parts),
                             &(DumpInfo){process, "dump", trigger, parts}, &written);
    totals_add(&dumped, ALL_THREADS);
    count_zero();
}

Bool dump_snapshot(const HChar *file)
{
    XArray *paths = NULL;
    Bool succeeded =
        profile_write(file, &(DumpInfo){process, "dump", "Snapshot", parts + 1}, &paths);

    array_free(paths);
    return succeeded;
}

Bool dump_last(const HChar *ended)
{
    written_before_last = array_size(written);
    return profile_write(path, &(DumpInfo){process, ended, "Program termination", parts + 1},
                         &written) &&
           !failed;
}

void dump_withdraw_last(void)
{
    while (array_size(written) > written_before_last) {
        file_remove(list_at(written, array_size(written) - 1));
        VG_(dropTailXA)(written, 1);
    }
}

void dump_print_summary(void)
{
    Totals totals = dumped;

    totals_add(&totals, ALL_THREADS);
    if (VG_(clo_verbosity) > 0) {
        summary_print(&totals, written);
    }
}

void dump_forked(void)
{
    process = "fork";
    forked = True;
    exec_count = 0;
    parts = 0;
    failed = False;
    dumped = (Totals){0};
    array_free(written);
    written = NULL;
    choose_path();
    count_zero();
}

void dump_before_exec(Inherited *inherited)
{
    inherited->exec_count = exec_count + 1;
    inherited->forked = forked;
}
