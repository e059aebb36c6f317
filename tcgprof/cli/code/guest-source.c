/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/guest-source.h"

#include "code/image.h"
#include "format/build.h"

GHashTable *guest_source_open(const Profile *profile, GPtrArray *warnings)
{
    GHashTable *files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)lines_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint n_warnings = warnings->len;

    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Image) image = g_hash_table_add(seen, (gpointer)file->path)
                                     ? image_open_guest(profile, file->path, &error)
                                     : NULL;
        g_autoptr(Lines) lines =
            image ? lines_open(image->path, profile->guest_debug_dir, &error) : NULL;

        if (lines && !lines_are_empty(lines)) {
            g_hash_table_insert(files, (gpointer)file->path, g_steal_pointer(&lines));
        } else if (error) {
            g_ptr_array_add(warnings,
                            g_strdup_printf("%s; its code has no source lines", error->message));
        }
    }
    if (g_hash_table_size(files) == 0 && warnings->len == n_warnings) {
        g_ptr_array_add(warnings, g_strconcat("the guest has no line information: build it with -g",
                                              g_strcmp0(profile->qemu, "system") == 0
                                                  ? ", and give its ELF file to --guest-symbols"
                                                  : "",
                                              NULL));
    }
    return files;
}

/* Its lowest address that ran stands for its entry. */
static void place_function(Profile *profile, Function *function, const Lines *lines)
{
    guint64 entry = G_MAXUINT64;

    FOREACH (const FunctionFile, portion, function->files) {
        FOREACH_ITEM (const Site, site, portion->sites) {
            entry = site->address && portion->file == function->file ? MIN(entry, site->address)
                                                                     : entry;
        }
    }
    const Scope *scope = lines_scope(lines, entry, FALSE);
    const char *file = scope ? scope->file : lines_at(lines, entry, &function->entry_line);
    if (file) {
        function->file = profile_intern(profile, file);
        function->entry_address = entry;
        function->entry_line = scope ? scope->line : function->entry_line;
    }
}

static void attach_function(Profile *profile, Function *function, GHashTable *files)
{
    const Lines *own = g_hash_table_lookup(files, function->file);
    guint n_portions = function->files->len;

    if (own) {
        place_function(profile, function, own);
    }
    for (guint i = 0; i < n_portions; i++) {
        FunctionFile *portion = function->files->pdata[i];
        const Lines *lines = g_hash_table_lookup(files, portion->file);

        if (!lines) {
            continue;
        }
        g_autoptr(GArray) sites = g_array_copy(portion->sites);
        g_array_set_size(portion->sites, 0);
        FOREACH_ITEM (Site, site, sites) {
            const char *file = lines_at(lines, site->address, &site->line);
            file = file ? profile_intern(profile, file) : function->file;
            g_array_append_vals(profile_function_file(profile, function, file)->sites, site, 1);
        }
    }
}

void guest_source_attach(Profile *profile, GPtrArray *warnings)
{
    if (profile->qemu && !profile->has_addresses) {
        g_autoptr(GError) error = NULL;
        profile_fail_for_lack(profile, "guest source lines", "--dump-instr=yes", &error);
        g_ptr_array_add(warnings, g_strdup(error->message));
    } else if (profile->qemu) {
        g_autoptr(GHashTable) files = guest_source_open(profile, warnings);
        FOREACH (Function, function, profile->functions) {
            if (function->is_jit) {
                attach_function(profile, function, files);
            }
        }
    }
    profile->format = 0;
}
