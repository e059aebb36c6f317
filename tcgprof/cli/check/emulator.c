/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/emulator.h"

#include <string.h>

#include "base/error.h"

static gboolean is_program(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
}

static char *find_in_path(const char *target, GError **error)
{
    g_autofree char *name = g_strconcat("qemu-", target, NULL);
    g_autofree char *static_name = g_strconcat(name, "-static", NULL);
    char *path = g_find_program_in_path(name);

    path = path ? path : g_find_program_in_path(static_name);
    if (!path) {
        fail(error, "%s is not in PATH: install it, or give --qemu-dir", name);
    }
    return path;
}

/* Such as qemu-aarch64-static or qemu-execve-aarch64, but not qemu-system-aarch64. */
static gboolean is_variant_name(const char *name, const char *target)
{
    g_autofree char *words = g_strconcat(name, "-", NULL);
    g_autofree char *word = g_strconcat("-", target, "-", NULL);

    return g_str_has_prefix(name, "qemu-") && strstr(words, word) &&
           g_str_has_prefix(name, "qemu-system-") == g_str_has_prefix(target, "system-");
}

static char *find_in_folder(const char *folder, const char *target, GError **error)
{
    g_autofree char *usual = g_strdup_printf("%s/qemu-%s", folder, target);
    g_autofree char *found = NULL;

    if (is_program(usual)) {
        return g_steal_pointer(&usual);
    }
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing) {
        return NULL;
    }
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_variant_name(name, target) || !is_program(path)) {
            continue;
        }
        if (found) {
            fail(error, "both %s and %s could be qemu-%s: name one instead of the folder",
                 strcmp(found, path) < 0 ? found : path, strcmp(found, path) < 0 ? path : found,
                 target);
            return NULL;
        }
        found = g_steal_pointer(&path);
    }
    if (!found) {
        fail(error,
             "%s has no qemu-%s: build it, name the binary itself, or choose rows with --only",
             folder, target);
    }
    return g_steal_pointer(&found);
}

static char *find_emulator(const char *place, const char *target, guint n_found, GError **error)
{
    if (!place) {
        return find_in_path(target, error);
    }
    if (g_file_test(place, G_FILE_TEST_IS_DIR)) {
        return find_in_folder(place, target, error);
    }
    if (!is_program(place)) {
        fail(error, "%s is neither a folder nor a program", place);
        return NULL;
    }
    if (n_found > 0) {
        fail(error,
             "%s is one QEMU, but the rows have several targets: name a folder, or choose "
             "a target with --only",
             place);
        return NULL;
    }
    return g_strdup(place);
}

GHashTable *emulators_find(const GPtrArray *benchmarks, const char *place, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    for (guint i = 0; i < benchmarks->len; i++) {
        char *target = ((const Benchmark *)benchmarks->pdata[i])->target;
        if (!*target || g_hash_table_contains(paths, target)) {
            continue;
        }
        g_autofree char *path = find_emulator(place, target, g_hash_table_size(paths), error);
        if (!path) {
            return NULL;
        }
        g_hash_table_insert(paths, target, g_canonicalize_filename(path, NULL));
    }
    return g_steal_pointer(&paths);
}
