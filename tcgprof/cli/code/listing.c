/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/listing.h"

#include <string.h>

#include "code/objdump.h"

#define MAX_INSTRUCTION_BYTES 16

/* Gaps up to this are disassembled through, since a section costs objdump more than they do. */
#define MAX_GAP_BYTES 64

struct Listing {
    GHashTable *texts[2]; /* by is_thumb: address -> text, which is NULL until it is known */
};

Listing *listing_new(void)
{
    Listing *listing = g_new(Listing, 1);

    for (guint i = 0; i < G_N_ELEMENTS(listing->texts); i++) {
        listing->texts[i] = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    }
    return listing;
}

void listing_free(Listing *listing)
{
    g_hash_table_unref(listing->texts[FALSE]);
    g_hash_table_unref(listing->texts[TRUE]);
    g_free(listing);
}

void listing_want(Listing *listing, guint64 address, gboolean is_thumb)
{
    g_hash_table_insert(listing->texts[is_thumb], g_memdup2(&address, sizeof(address)), NULL);
}

const char *listing_text(const Listing *listing, guint64 address, gboolean is_thumb)
{
    return g_hash_table_lookup(listing->texts[is_thumb], &address);
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return count_order(*(const guint64 *)a, *(const guint64 *)b);
}

/* The wanted addresses that have no text yet, in chunks that bridge gaps of up to `max_gap`. */
static GArray *missing_chunks(GHashTable *texts, const Image *image, guint64 max_gap)
{
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    GHashTableIter iterator;
    gpointer key, text;

    g_hash_table_iter_init(&iterator, texts);
    while (g_hash_table_iter_next(&iterator, &key, &text)) {
        if (!text) {
            g_array_append_vals(addresses, key, 1);
        }
    }
    g_array_sort(addresses, compare_addresses);

    const guint64 *address = (const guint64 *)addresses->data;
    for (guint first = 0, last = 0; first < addresses->len; first = ++last) {
        while (last + 1 < addresses->len && address[last + 1] - address[last] <= max_gap) {
            last++;
        }
        Chunk chunk = {address[first], NULL,
                       address[last] - address[first] + MAX_INSTRUCTION_BYTES};
        chunk.bytes = image_code(image, chunk.address, &chunk.length);
        if (chunk.bytes) {
            g_array_append_val(chunks, chunk);
        }
    }
    return chunks;
}

/* Where chunks overlap, only the first instruction of each is sure to be whole. */
static void keep_wanted(GHashTable *texts, GArray *instructions, const Chunk *only_first_of)
{
    FOREACH_ITEM (Instruction, instruction, instructions) {
        gpointer text;
        if (only_first_of && only_first_of[instruction->chunk].address != instruction->address) {
            continue;
        }
        if (g_hash_table_lookup_extended(texts, &instruction->address, NULL, &text) && !text) {
            g_hash_table_insert(texts, g_memdup2(&instruction->address, sizeof(guint64)),
                                g_steal_pointer(&instruction->text));
        }
    }
}

static gboolean fill_from_file(GHashTable *texts, const Image *image, gboolean is_thumb,
                               GError **error)
{
    g_autoptr(GArray) chunks = missing_chunks(texts, image, G_MAXUINT64);
    if (chunks->len == 0) {
        return TRUE;
    }

    const Chunk *all = &g_array_index(chunks, Chunk, 0);
    g_autoptr(GArray) instructions =
        objdump_range(image, all->address, all->address + all->length, is_thumb, error);
    if (instructions) {
        keep_wanted(texts, instructions, NULL);
    }
    return instructions != NULL;
}

static gboolean fill_from_excerpt(GHashTable *texts, const Image *image, gboolean is_thumb,
                                  guint64 max_gap, GError **error)
{
    g_autoptr(GArray) chunks = missing_chunks(texts, image, max_gap);

    for (guint done = 0; done < chunks->len; done += OBJDUMP_MAX_CHUNKS) {
        const Chunk *batch = &g_array_index(chunks, Chunk, done);
        g_autoptr(GArray) instructions = objdump_chunks(
            image, batch, MIN(chunks->len - done, OBJDUMP_MAX_CHUNKS), is_thumb, error);
        if (!instructions) {
            return FALSE;
        }
        keep_wanted(texts, instructions, max_gap == 0 ? batch : NULL);
    }
    return TRUE;
}

gboolean listing_fill(Listing *listing, const Image *image, gboolean with_symbols, GError **error)
{
    for (gboolean is_thumb = FALSE; is_thumb <= TRUE; is_thumb++) {
        GHashTable *texts = listing->texts[is_thumb];
        gboolean is_done = with_symbols
                               ? fill_from_file(texts, image, is_thumb, error)
                               : fill_from_excerpt(texts, image, is_thumb, MAX_GAP_BYTES, error);
        /* Whatever objdump stepped over, having gone astray, it is now given one by one. */
        if (!is_done || !fill_from_excerpt(texts, image, is_thumb, 0, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

char *instruction_mnemonic(const char *text)
{
    /* x86's prefixes: those that change the translation, and those that do not. */
    static const char *const kept[] = {"lock", "rep", "repz", "repnz", NULL};
    static const char *const dropped[] = {"notrack", "bnd", "data16", "data32", "addr16",
                                          "addr32",  "cs",  "ds",     "es",     "fs",
                                          "gs",      "ss",  NULL};
    char *mnemonic = g_strdup(text);
    char *end = mnemonic;

    for (char *rest = mnemonic, *word; (word = strsep(&rest, " "));) {
        gsize length = strlen(word);
        if (rest && (g_strv_contains(dropped, word) || g_str_has_prefix(word, "rex"))) {
            continue;
        }
        gboolean goes_on = rest && g_strv_contains(kept, word);
        end = (char *)memmove(end, word, length + 1) + length;
        if (!goes_on) {
            break;
        }
        *end++ = ' ';
    }
    return mnemonic;
}
