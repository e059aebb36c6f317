/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/dump.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"

#include "base/names.h"
#include "count/count.h"
#include "output/channel.h"
#include "output/file.h"
#include "output/profile.h"
#include "output/summary.h"
#include "symbols/image.h"
#include "valgrind/threads.h"

static const HChar *process;
static const HChar *path;       /* NULL if the files go to the channel */
static const HChar *other_path; /* of a child named NAME.PID, if a dump has that name */
static ULong start_ns;
static ULong exec_count;
static Bool forked;
static UInt parts;
static Bool failed;
static Totals dumped;
static XArray *written;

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
    if (channel_is_open()) {
        return;
    }

    HChar *expanded = VG_(expand_file_name)("--tcgprof-out-file", options.out_file);

    path = name_intern(expanded);
    VG_(free)(expanded);
    other_path = NULL;
    if (forked && !mentions_pid(options.out_file)) {
        other_path = exec_count ? NULL : name_printf("%s.pid%d", path, VG_(getpid)());
        path = name_printf("%s.%d", path, VG_(getpid)());
    }
    if (exec_count) {
        path = name_printf("%s.exec%llu", path, exec_count);
    }
}

/* The file that is first written under a name. */
static const HChar *first_file(const HChar *name)
{
    return options.separate_threads ? name_printf("%s-01", name) : name;
}

static Bool holds_dump(const HChar *name)
{
    Bytes file;

    file.data = core_map_file(first_file(name), &file.size);
    if (!file.data) {
        return False;
    }

    Bool found = bytes_find(file, file.data, "\ndesc: Ended: dump\n") != NULL;

    core_unmap_file(file.data, file.size);
    return found;
}

static Bool is_from_this_run(const HChar *name)
{
    struct vg_stat status;

    return !sr_isError(VG_(stat)(first_file(name), &status)) &&
           status.mtime * NS_PER_SECOND + status.mtime_nsec >= start_ns;
}

/* A pid can be as small as a dump's number. Whichever is written later steps aside. */
static const HChar *part_path(void)
{
    const HChar *name = name_printf("%s.%u", path, parts);

    return is_from_this_run(name) && !holds_dump(name) ? name_printf("%s.part%u", path, parts)
                                                       : name;
}

static const HChar *last_path(void)
{
    return other_path && holds_dump(path) ? other_path : path;
}

void dump_start(void)
{
    struct vki_timespec now;

    core_syscall(__NR_clock_gettime, VKI_CLOCK_REALTIME, (UWord)&now, 0, 0, 0, 0);
    start_ns = now.tv_sec * NS_PER_SECOND + now.tv_nsec;
    exec_count = options.inherited.exec_count;
    forked = options.inherited.forked != 0;
    process = exec_count ? "exec" : "first";
    choose_path();

    Long error = path ? file_check(path) : 0;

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
    failed |= !profile_write(path ? part_path() : NULL,
                             &(DumpInfo){process, "dump", trigger, parts}, &written);
    totals_sum(&dumped, ALL_FILES);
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
    DumpInfo info = {process, ended, "Program termination", parts + 1};

    return profile_write(last_path(), &info, &written) && !failed &&
           channel_send("ended", "", 0) == 0;
}

void dump_print_summary(void)
{
    Totals totals = dumped;

    totals_sum(&totals, ALL_FILES);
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

Bool dump_is_of_child(void)
{
    return forked;
}

void dump_before_exec(Inherited *inherited)
{
    inherited->exec_count = exec_count + 1;
    inherited->forked = forked;
}
