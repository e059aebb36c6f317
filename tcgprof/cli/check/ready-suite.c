/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/ready-suite.h"

#include "base/error.h"
#include "run/launch.h"

gboolean ready_suite_build(const char *folder, char **targets, GError **error)
{
    g_autofree char *script = tool_folder_path("suite/make-suite");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    int status;

    g_strv_builder_add_many(words, script, folder, NULL);
    g_strv_builder_addv(words, (const char **)targets);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, error)) {
        g_prefix_error(error, "the ready suite is missing, so install tcgprof again: ");
        return FALSE;
    }
    return status == 0 || fail(error, "the suite in %s was not built", folder);
}
