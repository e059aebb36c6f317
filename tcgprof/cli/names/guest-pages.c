/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/guest-pages.h"

#include "base/foreach.h"
#include "base/text.h"
#include "base/tuple-table.h"
#include "code/image.h"
#include "format/build.h"

#define PAGE_BYTES 4096
#define PAGE_PREFIX "[page "
#define PAGE_OF(address) ((address) & ~(guint64)(PAGE_BYTES - 1))

struct FilePages {
    Image *image;
    GHashTable *addresses; /* digest -> the link-time address of that page */
    GHashTable *digests;   /* the reverse */
};

/* As guest_bytes_page_name() in the tool. A page is zero past the end of its file. */
static guint64 digest_page(const Image *image, guint64 offset)
{
    gsize size = g_mapped_file_get_length(image->file);
    guint64 words[PAGE_BYTES / sizeof(guint64)] = {0};
    guint64 digest = 0xcbf29ce484222325;

    memcpy(words, g_mapped_file_get_contents(image->file) + offset, MIN(PAGE_BYTES, size - offset));
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        digest = (digest ^ words[i]) * 0x9e3779b97f4a7c15;
        digest ^= digest >> 29;
    }
    return digest;
}

static void add_pair(GHashTable *table, guint64 key, guint64 value)
{
    g_hash_table_insert(table, g_memdup2(&key, sizeof key), g_memdup2(&value, sizeof value));
}

FilePages *file_pages_open(const char *path)
{
    Image *image = image_open(path, NULL);

    if (!image) {
        return NULL;
    }

    FilePages *pages = g_new(FilePages, 1);

    *pages = (FilePages){image, g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
    FOREACH_ITEM (const GElf_Phdr, segment, image->code) {
        for (guint64 offset = PAGE_OF(segment->p_offset);
             offset < segment->p_offset + segment->p_filesz; offset += PAGE_BYTES) {
            guint64 address = segment->p_vaddr - segment->p_offset + offset;
            guint64 digest = digest_page(image, offset);

            add_pair(pages->addresses, digest, address);
            add_pair(pages->digests, address, digest);
        }
    }
    return pages;
}

void file_pages_free(FilePages *pages)
{
    image_free(pages->image);
    g_hash_table_unref(pages->addresses);
    g_hash_table_unref(pages->digests);
    g_free(pages);
}

gboolean function_guest_address(const Function *function, guint64 *address)
{
    static const char prefix[] = NAME_JIT_PREFIX "0x";

    return function->is_jit && g_str_has_prefix(function->name, prefix) &&
           g_ascii_string_to_unsigned(function->name + strlen(prefix), 16, 0, G_MAXUINT64, address,
                                      NULL);
}

gboolean function_is_in_page(const Function *function)
{
    return g_str_has_prefix(function->file, PAGE_PREFIX);
}

static guint64 digest_of(const Function *function)
{
    return g_ascii_strtoull(function->file + strlen(PAGE_PREFIX), NULL, 16);
}

gboolean file_pages_hold(const FilePages *pages, const Function *function, guint64 *shift)
{
    guint64 address;

    if (!function_is_in_page(function) || !function_guest_address(function, &address)) {
        return FALSE;
    }

    const guint64 *own = g_hash_table_lookup(pages->addresses, &(guint64){digest_of(function)});

    *shift = own ? PAGE_OF(address) - *own : 0;
    return own && (pages->image->header.e_type == ET_DYN || *shift == 0);
}

/* Two programs can have pages in common, so one that differs rules a file out. */
static gboolean contradicts(const FilePages *pages, const Function *function, guint64 shift)
{
    guint64 address;
    const guint64 *digest =
        function_is_in_page(function) && function_guest_address(function, &address)
            ? g_hash_table_lookup(pages->digests, &(guint64){PAGE_OF(address) - shift})
            : NULL;

    return digest && *digest != digest_of(function);
}

static const Tuple *process_key(Tuple *key, const Record *record)
{
    *key = *TUPLE(record->at.process, record->at.guest_process, 0);
    return key;
}

void file_pages_name_processes(const FilePages *pages, Profile *profile)
{
    static const RecordKind kinds[] = {RECORD_TIMED, RECORD_TIMED_CAUSE, RECORD_GUEST_PAGE};
    g_autoptr(GHashTable) shifts = tuple_table_new(g_free); /* of the processes that ran the file */
    const char *name = text_basename(pages->image->path);
    guint64 shift;
    Tuple key;

    if (g_regex_match_simple("\\.so(\\.|$)", name, 0, 0)) {
        return;
    }
    FOREACH_ITEM (const Record, record, profile->records[RECORD_GUEST_PAGE]) {
        if (file_pages_hold(pages, record->at.guest, &shift)) {
            tuple_table_insert(shifts, process_key(&key, record), g_memdup2(&shift, sizeof shift));
        }
    }
    FOREACH_ITEM (const Record, record, profile->records[RECORD_GUEST_PAGE]) {
        const guint64 *known = g_hash_table_lookup(shifts, process_key(&key, record));

        if (known && contradicts(pages, record->at.guest, *known)) {
            g_hash_table_remove(shifts, &key);
        }
    }
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        FOREACH_ITEM (Record, record, profile->records[kinds[i]]) {
            const char *text = record->at.guest_process;

            if (text && g_ascii_isdigit(*text) && strchr(text, ' ') == strrchr(text, ' ') &&
                g_hash_table_contains(shifts, process_key(&key, record))) {
                g_autofree char *named = g_strconcat(text, " ", name, NULL);

                record->at.guest_process = profile_intern(profile, named);
            }
        }
    }
}
