/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/snapshot.h"

#include <unistd.h>

static char *snapshot_path(const Run *run)
{
    return g_build_filename(run->folder, "snapshot", NULL);
}

Run *snapshot_request(const Run *run, const RunSpec *spec, GError **error)
{
    g_autofree char *vgdb = tool_folder_path("vgdb");
    g_autofree char *prefix = g_strdup_printf("--vgdb-prefix=%s/vgdb", run->folder);
    g_autofree char *pid = g_strdup_printf("--pid=%d", (int)run->pid);
    g_autofree char *path = snapshot_path(run);
    const char *const argv[] = {vgdb, prefix, pid, "--max-invoke-ms=0", "snapshot", path, NULL};
    RunSpec request = {
        .argv = argv,
        .environment = spec->environment, /* USER and HOST are in the names of vgdb's pipes */
        .runner = RUNNER_NATIVE,
        .output = RUN_OUTPUT_CAPTURE,
    };

    unlink(path);
    return run_start(&request, error);
}

Profile *snapshot_read(const Run *run)
{
    g_autofree char *path = snapshot_path(run);

    return profile_read(path, READ_FUNCTIONS, NULL);
}
