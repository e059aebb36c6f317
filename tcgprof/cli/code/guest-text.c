/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/guest-text.h"

#include <string.h>

#include "base/error.h"
#include "base/tuple-table.h"
#include "code/listing.h"
#include "code/objdump.h"

#define MAX_BYTES 16

/* The modes of the record guest-bytes. objdump takes any x86 mode in a 64-bit file. */
static const struct {
    const char *name;
    guint file_machine; /* of an ELF file whose code is in this mode */
    guint machine;
    const char *dialect;
} modes[] = {
    {"i8086", EM_NONE, EM_X86_64, "-Mi8086"},
    {"i386", EM_386, EM_X86_64, "-Mi386"},
    {"x86-64", EM_X86_64, EM_X86_64, NULL},
    {"aarch64", EM_AARCH64, EM_AARCH64, NULL},
    {"arm", EM_ARM, EM_ARM, NULL},
    {"thumb", EM_ARM, EM_ARM, "-Mforce-thumb"},
};

/* The last stands for any other mode: that of the guest's files. */
#define N_MODES (G_N_ELEMENTS(modes) + 1)

/* One set of bytes from the profile, and what they mean. */
typedef struct Kept {
    guint mode;
    guint64 address;
    guint8 bytes[MAX_BYTES];
    gsize length;
    gboolean is_wanted;
    const char *text;
} Kept;

typedef struct File {
    Image *image; /* NULL unless it is as it was in the run */
    GError *error;
    Listing *listing;
    gboolean is_wanted;
} File;

typedef struct Job {
    const Profile *profile;
    gboolean with_operands;
    GStringChunk *strings;
    GPtrArray *warnings;
    GHashTable *files_by_path;
    GPtrArray *files;
    GHashTable *kept; /* bytes, address if it matters -> Kept */
    GPtrArray *wanted[N_MODES];
} Job;

static void file_free(gpointer data)
{
    File *file = data;

    g_clear_pointer(&file->image, image_free);
    g_clear_error(&file->error);
    listing_free(file->listing);
    g_free(file);
}

static File *file_of(Job *job, const char *path)
{
    File *file = g_hash_table_lookup(job->files_by_path, path);

    if (file) {
        return file;
    }
    file = g_new0(File, 1);
    file->listing = listing_new();
    if (image_is_guest_file(job->profile, path)) {
        file->image = image_open_guest(job->profile, path, &file->error);
    } else {
        fail(&file->error, "some guest code is in no ELF file, and the profile lacks its bytes: it "
                           "ran from a device, or an older tcgprof recorded it");
    }
    g_hash_table_insert(job->files_by_path, (gpointer)path, file);
    g_ptr_array_add(job->files, file);
    return file;
}

static Kept *kept_of(Job *job, const GuestInsn *insn)
{
    const Tuple *key = TUPLE(insn->bytes, job->with_operands ? insn->address : 0, 0);
    Kept *kept = g_hash_table_lookup(job->kept, key);
    gsize mode_length = strcspn(insn->bytes, " ");

    if (kept) {
        return kept;
    }
    kept = g_new0(Kept, 1);
    kept->address = insn->address;
    while (kept->mode < G_N_ELEMENTS(modes) &&
           (strncmp(insn->bytes, modes[kept->mode].name, mode_length) != 0 ||
            modes[kept->mode].name[mode_length])) {
        kept->mode++;
    }
    for (const char *hex = insn->bytes + mode_length + (insn->bytes[mode_length] != '\0');
         kept->length < MAX_BYTES && g_ascii_isxdigit(hex[0]) && g_ascii_isxdigit(hex[1]);
         hex += 2) {
        kept->bytes[kept->length++] =
            g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]);
    }
    tuple_table_insert(job->kept, key, kept);
    return kept;
}

static gboolean file_agrees(const Image *image, guint64 address, const Kept *kept)
{
    gsize length = kept->length;
    const guint8 *bytes = image ? image_code(image, address, &length) : NULL;

    return bytes && length == kept->length && memcmp(bytes, kept->bytes, length) == 0 &&
           (kept->mode == G_N_ELEMENTS(modes) ||
            modes[kept->mode].file_machine == image->header.e_machine);
}

/* Asks for the instruction's text from its bytes, which are returned, or else from its file. */
static const Kept *want(Job *job, const GuestInsn *insn)
{
    File *file = file_of(job, insn->file);
    Kept *kept = insn->bytes ? kept_of(job, insn) : NULL;

    if (!kept || !kept->length || file_agrees(file->image, insn->address, kept)) {
        listing_want(file->listing, insn->address, insn->is_thumb);
        file->is_wanted = TRUE;
        return NULL;
    }
    if (!kept->is_wanted) {
        g_ptr_array_add(job->wanted[kept->mode], kept);
    }
    kept->is_wanted = TRUE;
    return kept;
}

/* All in a row, as objdump is slow with many sections. One that it reads otherwise is left. */
static gboolean decode_together(Job *job, const Image *machine, const GPtrArray *wanted,
                                GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint64 offset = 0;
    guint at = 0;

    FOREACH (const Kept, kept, wanted) {
        g_byte_array_append(bytes, kept->bytes, kept->length);
    }
    g_autoptr(GArray) listing =
        objdump_chunks(machine, &(Chunk){0, bytes->data, bytes->len}, 1, FALSE, error);
    if (!listing) {
        return FALSE;
    }
    const Instruction *all = (const Instruction *)listing->data;
    FOREACH (Kept, kept, wanted) {
        while (at < listing->len && all[at].address < offset) {
            at++;
        }
        guint64 end = at + 1 < listing->len ? all[at + 1].address : bytes->len;
        if (at < listing->len && all[at].address == offset && end == offset + kept->length) {
            kept->text = g_string_chunk_insert(job->strings, all[at].text);
        }
        offset += kept->length;
    }
    return TRUE;
}

static gboolean decode_apart(Job *job, const Image *machine, const GPtrArray *wanted,
                             GError **error)
{
    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    g_autoptr(GPtrArray) left = g_ptr_array_new();

    FOREACH (Kept, kept, wanted) {
        if (!kept->text) {
            g_array_append_vals(chunks, &((Chunk){kept->address, kept->bytes, kept->length}), 1);
            g_ptr_array_add(left, kept);
        }
    }
    for (guint done = 0; done < left->len; done += OBJDUMP_MAX_CHUNKS) {
        guint count = MIN(left->len - done, OBJDUMP_MAX_CHUNKS);
        g_autoptr(GArray) listing =
            objdump_chunks(machine, &g_array_index(chunks, Chunk, done), count, FALSE, error);
        if (!listing) {
            return FALSE;
        }
        FOREACH_ITEM (const Instruction, instruction, listing) {
            Kept *kept = instruction->chunk < count ? left->pdata[done + instruction->chunk] : NULL;
            if (kept && !kept->text) {
                kept->text = g_string_chunk_insert(job->strings, instruction->text);
            }
        }
    }
    return TRUE;
}

static Image *machine_of(const Job *job, guint mode, GError **error)
{
    if (mode < G_N_ELEMENTS(modes)) {
        return image_of_machine(modes[mode].machine, modes[mode].dialect);
    }
    FOREACH_ITEM (const GuestFile, file, job->profile->guest_files) {
        g_autofree char *path = image_locate_guest(job->profile, file->path);
        Image *image = image_open(path, NULL);
        if (image) {
            return image;
        }
    }
    fail(error, "no ELF file of the guest's says which machine it is for (in system mode, "
                "--guest-symbols can name one)");
    return NULL;
}

static void warn(Job *job, const GError *error)
{
    char *text = error ? g_strdup_printf("%s; its code is shown by address", error->message) : NULL;

    if (text && !g_ptr_array_find_with_equal_func(job->warnings, text, g_str_equal, NULL)) {
        g_ptr_array_add(job->warnings, g_steal_pointer(&text));
    }
    g_free(text);
}

static void decode_mode(Job *job, guint mode)
{
    const GPtrArray *wanted = job->wanted[mode];
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) machine = wanted->len ? machine_of(job, mode, &error) : NULL;
    /* In Thumb, an `it` would change the mnemonics of the strangers after it. */
    gboolean is_apart = job->with_operands ||
                        (mode < G_N_ELEMENTS(modes) && g_str_equal(modes[mode].name, "thumb"));

    if (machine && (is_apart || decode_together(job, machine, wanted, &error))) {
        decode_apart(job, machine, wanted, &error);
    }
    warn(job, error);
}

const char **guest_texts(const Profile *profile, const GPtrArray *insns, gboolean with_operands,
                         GStringChunk *strings, GPtrArray *warnings)
{
    g_autoptr(GHashTable) files_by_path = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(file_free);
    g_autoptr(GHashTable) all_kept = tuple_table_new(g_free);
    g_autofree const Kept **kept = g_new(const Kept *, insns->len);
    Job job = {profile, with_operands, strings, warnings, files_by_path, files, all_kept, {0}};
    const char **texts = g_new(const char *, insns->len);

    for (guint mode = 0; mode < N_MODES; mode++) {
        job.wanted[mode] = g_ptr_array_new();
    }
    for (guint i = 0; i < insns->len; i++) {
        kept[i] = want(&job, insns->pdata[i]);
    }
    for (guint mode = 0; mode < N_MODES; mode++) {
        decode_mode(&job, mode);
        g_ptr_array_unref(job.wanted[mode]);
    }
    FOREACH (File, file, files) {
        if (file->is_wanted && file->image) {
            listing_fill(file->listing, file->image, with_operands, &file->error);
        }
        warn(&job, file->is_wanted ? file->error : NULL);
    }
    for (guint i = 0; i < insns->len; i++) {
        const GuestInsn *insn = insns->pdata[i];
        const char *text = kept[i] ? NULL
                                   : listing_text(file_of(&job, insn->file)->listing, insn->address,
                                                  insn->is_thumb);
        texts[i] = kept[i] ? kept[i]->text : text ? g_string_chunk_insert(strings, text) : NULL;
    }
    return texts;
}
