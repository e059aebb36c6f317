/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/image.h"

#include <elfutils/libdwelf.h>
#include <stdio.h>
#include <mntent.h>
#include <string.h>

#include "base/error.h"

#define FNV_OFFSET_BASIS 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3

static const guint8 *file_bytes(const Image *image)
{
    return (const guint8 *)g_mapped_file_get_contents(image->file);
}

static void find_code(Image *image)
{
    gsize size = g_mapped_file_get_length(image->file);
    GElf_Phdr segment;

    for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) && segment.p_offset <= size &&
            segment.p_filesz <= size - segment.p_offset) {
            g_array_append_val(image->code, segment);
        }
    }
}

Image *image_open(const char *path, GError **error)
{
    g_autoptr(Image) image = g_new0(Image, 1);

    image->path = g_strdup(path);
    image->code = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail(error, "%s is missing", path);
        return NULL;
    }
    /* A private, writable mapping, since libelf may convert byte order in place. */
    FILE *stream = fopen(path, "re");
    image->file = stream ? g_mapped_file_new_from_fd(fileno(stream), TRUE, NULL) : NULL;
    if (stream) {
        fclose(stream);
    }
    elf_version(EV_CURRENT);
    if (image->file) {
        image->elf = elf_memory(g_mapped_file_get_contents(image->file),
                                g_mapped_file_get_length(image->file));
    }
    if (!image->elf || !gelf_getehdr(image->elf, &image->header)) {
        fail(error, "%s is not a readable ELF file", path);
        return NULL;
    }
    find_code(image);
    return g_steal_pointer(&image);
}

static guint64 code_digest(const Image *image)
{
    guint64 digest = FNV_OFFSET_BASIS;

    FOREACH_ITEM (const GElf_Phdr, segment, image->code) {
        const guint8 *bytes = file_bytes(image) + segment->p_offset;
        for (guint64 j = 0; j < segment->p_filesz; j++) {
            digest = (digest ^ bytes[j]) * FNV_PRIME;
        }
    }
    return digest;
}

static gboolean holds(const char *path, const GuestFile *file)
{
    g_autoptr(Image) image = image_open(path, NULL);

    return image && g_mapped_file_get_length(image->file) == file->size &&
           code_digest(image) == file->digest;
}

/* The tool may know only the path within the file system, which is mounted somewhere. */
static char *find_outside(const GuestFile *file)
{
    FILE *mounts = holds(file->outer_path, file) ? NULL : setmntent("/proc/self/mounts", "r");
    char *found = NULL;

    for (const struct mntent *mount; mounts && !found && (mount = getmntent(mounts));) {
        g_autofree char *path = g_build_filename(mount->mnt_dir, file->outer_path, NULL);

        found = holds(path, file) ? g_steal_pointer(&path) : NULL;
    }
    if (mounts) {
        endmntent(mounts);
    }
    return found ? found : g_strdup(file->outer_path);
}

char *image_locate_guest(const Profile *profile, const char *path)
{
    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        if (file->outer_path && g_str_equal(file->path, path) && !holds(path, file)) {
            return find_outside(file);
        }
    }
    return g_strdup(path);
}

Image *image_open_guest(const Profile *profile, const char *path, GError **error)
{
    g_autofree char *location = image_locate_guest(profile, path);
    g_autoptr(Image) image = image_open(location, error);
    if (!image) {
        return NULL;
    }

    guint64 digest = code_digest(image);
    gboolean is_recorded = FALSE;
    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        if (strcmp(file->path, path) != 0) {
            continue;
        }
        if (file->size != g_mapped_file_get_length(image->file) || file->digest != digest) {
            fail(error, "%s has changed since the run", path);
            return NULL;
        }
        is_recorded = TRUE;
    }
    if (!is_recorded) {
        fail(error, "the profile does not say what %s held in the run", path);
        return NULL;
    }
    return g_steal_pointer(&image);
}

Image *image_open_host(const Profile *profile, const char *path, GError **error)
{
    g_autoptr(Image) image = image_open(path, error);
    const char *build = profile_setting(profile, "program");
    g_autofree char *id = image ? image_build_id(image) : NULL;

    if (id && build && path == profile->program_object) {
        id[MIN(strlen(id), 8)] = '\0';
        if (!strstr(build, id)) {
            fail(error, "%s has changed since the run", path);
            return NULL;
        }
    }
    return g_steal_pointer(&image);
}

guint image_machine_of_host(const char *host)
{
    return g_str_equal(host, "amd64")   ? EM_X86_64
           : g_str_equal(host, "arm64") ? EM_AARCH64
                                        : EM_NONE;
}

Image *image_of_machine(guint machine, const char *dialect)
{
    Image *image = g_new0(Image, 1);

    image->path = g_strdup("the code in the profile");
    image->code = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    image->header.e_ident[EI_CLASS] = machine == EM_ARM ? ELFCLASS32 : ELFCLASS64;
    image->header.e_ident[EI_DATA] = ELFDATA2LSB;
    image->header.e_machine = machine;
    image->dialect = dialect;
    return image;
}

gboolean image_is_guest_file(const Profile *profile, const char *path)
{
    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        if (g_str_equal(file->path, path)) {
            return TRUE;
        }
    }
    return FALSE;
}

GuestFile image_describe(const Image *image)
{
    return (GuestFile){image->path, g_mapped_file_get_length(image->file),
                       .digest = code_digest(image)};
}

void image_free(Image *image)
{
    elf_end(image->elf);
    g_clear_pointer(&image->file, g_mapped_file_unref);
    g_array_unref(image->code);
    g_free(image->path);
    g_free(image);
}

const guint8 *image_code(const Image *image, guint64 address, gsize *length)
{
    FOREACH_ITEM (const GElf_Phdr, segment, image->code) {
        guint64 offset = address - segment->p_vaddr;
        if (address >= segment->p_vaddr && offset < segment->p_filesz) {
            *length = MIN(*length, segment->p_filesz - offset);
            return file_bytes(image) + segment->p_offset + offset;
        }
    }
    return NULL;
}

char *image_build_id(const Image *image)
{
    const void *id;
    ssize_t length = dwelf_elf_gnu_build_id(image->elf, &id);
    if (length <= 0) {
        return NULL;
    }

    GString *text = g_string_new(NULL);
    for (ssize_t i = 0; i < length; i++) {
        g_string_append_printf(text, "%02x", ((const guint8 *)id)[i]);
    }
    return g_string_free(text, FALSE);
}

void debug_info_open(DebugInfo *info, const char *path, const char *debug_dir)
{
    /* NULL stands for libdw's default, which is the first three of these. */
    info->search_path = debug_dir ? g_strconcat(":.debug:/usr/lib/debug:", debug_dir, NULL) : NULL;
    info->callbacks = (Dwfl_Callbacks){
        .find_debuginfo = dwfl_standard_find_debuginfo,
        .section_address = dwfl_offline_section_address,
        .debuginfo_path = &info->search_path,
    };
    info->dwfl = dwfl_begin(&info->callbacks);

    /* With this set, libdw would send the file's build id to those servers. */
    g_unsetenv("DEBUGINFOD_URLS");
    info->module = dwfl_report_elf(info->dwfl, path, path, -1, 0, true);
    dwfl_report_end(info->dwfl, NULL, NULL);
}

void debug_info_close(DebugInfo *info)
{
    dwfl_end(info->dwfl);
    g_free(info->search_path);
}
