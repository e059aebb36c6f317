/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/vgdb.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "vgdb-pipe"

static void add_name(GStrvBuilder *options, const char *option, const char *variable,
                     const char *other_variable)
{
    const char *name = g_getenv(variable) ? g_getenv(variable) : g_getenv(other_variable);
    g_autofree char *text = g_strconcat(option, name && !strchr(name, '/') ? name : "???", NULL);

    g_strv_builder_add(options, text);
}

void vgdb_add_options(GStrvBuilder *options)
{
    g_autofree char *folder = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    g_autofree char *prefix = g_strconcat("--vgdb-prefix=", folder, "/" PREFIX, NULL);

    g_strv_builder_add(options, prefix);
    add_name(options, "--tcgprof-vgdb-user=", "LOGNAME", "USER");
    add_name(options, "--tcgprof-vgdb-host=", "HOST", "HOSTNAME");
}

void vgdb_remove_stale_files(void)
{
    g_autoptr(GDir) folder = g_dir_open(g_get_tmp_dir(), 0, NULL);

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        long pid = g_str_has_prefix(name, PREFIX "-")
                       ? strtol(name + strcspn(name, G_CSET_DIGITS), NULL, 10)
                       : 0;

        if (pid > 0 && kill((pid_t)pid, 0) != 0 && errno == ESRCH) {
            g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
            unlink(path);
        }
    }
}
