/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/guest-symbols.h"

#include <string.h>

#include "code/image.h"
#include "code/symbols.h"
#include "format/build.h"
#include "format/sum.h"
#include "names/guest-pages.h"

/* Under nokaslr, Linux on x86-64 has its code here, and at this much less in physical memory. */
#define X86_LINUX_TEXT 0xffffffff81000000
#define X86_LINUX_MAP 0xffffffff80000000

typedef struct SymbolFile {
    char *path;
    Symbols *symbols;
    FilePages *pages;     /* NULL for a list of symbols */
    gboolean has_address; /* the user has said where it lay */
    gboolean is_kernel;   /* in the profile at hand: it names code that is in no process */
    guint64 bias;         /* where it is loaded, less where it was linked */
} SymbolFile;

/* Where a TB's function has gone. */
typedef struct Move {
    const SymbolFile *file; /* NULL if it keeps its name */
    const Symbol *symbol;
    guint64 shift; /* its address in the run, less its address in the file */
} Move;

static void symbol_file_free(gpointer data)
{
    SymbolFile *file = data;

    g_clear_pointer(&file->symbols, symbols_free);
    g_clear_pointer(&file->pages, file_pages_free);
    g_free(file->path);
    g_free(file);
}

static gboolean parse_address(const char *text, guint64 *address)
{
    return g_str_has_prefix(text, "0x") &&
           g_ascii_string_to_unsigned(text + 2, 16, 0, G_MAXUINT64, address, NULL);
}

GPtrArray *guest_symbols_open(const char *const *options, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(symbol_file_free);

    for (; *options; options++) {
        const char *at = strrchr(*options, '@');
        guint64 address;
        gboolean has_address =
            at && parse_address(at + 1, &address) && !g_file_test(*options, G_FILE_TEST_EXISTS);
        g_autofree char *path =
            g_strndup(*options, has_address ? (gsize)(at - *options) : strlen(*options));
        SymbolFile *file = g_new0(SymbolFile, 1);

        g_ptr_array_add(files, file);
        file->path = g_canonicalize_filename(path, NULL);
        file->symbols = symbols_open(path, NULL, error);
        if (!file->symbols) {
            return NULL;
        }
        file->pages = file_pages_open(file->path);
        file->has_address = has_address;
        file->bias = has_address ? address - file->symbols->code_start : 0;
    }
    return g_steal_pointer(&files);
}

static Move find_in(const SymbolFile *file, const Function *function, guint64 address)
{
    guint64 shift;

    if (file->pages && file_pages_hold(file->pages, function, &shift) &&
        (!file->has_address || shift == file->bias)) {
        return (Move){file, symbols_find(file->symbols, address - shift), shift};
    }
    /* A kernel's file can hold user code too, which a loader may have changed. */
    if (file->pages && function_is_in_page(function) && !file->is_kernel) {
        return (Move){0};
    }

    Move move = {file, symbols_find(file->symbols, address - file->bias), file->bias};

    /*
     * QEMU reuses a TB wherever its code is mapped, so one made early in a boot runs all through.
     */
    if (!move.symbol && file->symbols->code_start + file->bias == X86_LINUX_TEXT &&
        function->privilege != PRIVILEGE_USER && address < -X86_LINUX_MAP) {
        move.shift -= X86_LINUX_MAP;
        move.symbol = symbols_find(file->symbols, address - move.shift);
    }
    return move;
}

/* The symbol that begins nearest wins, since text gives the last of a kernel's too great a size. */
static Move find(const GPtrArray *files, const Function *function)
{
    Move best = {0};
    guint64 address;

    if (!(g_str_equal(function->file, NAME_UNKNOWN) || function_is_in_page(function)) ||
        !function_guest_address(function, &address)) {
        return best;
    }
    FOREACH (const SymbolFile, file, files) {
        Move move = find_in(file, function, address);
        if (move.symbol &&
            (!best.file || move.symbol->start + move.shift > best.symbol->start + best.shift)) {
            best = move;
        }
    }
    return best;
}

static void move_function(Profile *profile, Function *function, const Move *move)
{
    g_autofree char *name =
        g_strconcat(NAME_JIT_PREFIX, move->symbol->name, move->symbol->suffix, NULL);

    function->name = profile_intern(profile, name);
    function->file = profile_intern(profile, move->file->path);
    FOREACH (FunctionFile, portion, function->files) {
        portion->file = function->file;
        FOREACH_ITEM (Site, site, portion->sites) {
            site->address -= profile->has_addresses ? move->shift : 0;
        }
    }
}

static void move_records(Profile *profile, const Move *moves)
{
    FOREACH_ITEM (GuestInsn, insn, profile->guest_insns) {
        const Move *move = &moves[insn->function->index];
        insn->file = move->file ? insn->function->file : insn->file;
        insn->address -= move->shift;
    }
    FOREACH (Tb, tb, profile->tbs) {
        const Move *move = &moves[tb->function->index];
        tb->file = move->file ? tb->function->file : tb->file;
        tb->address -= move->shift;
    }
    FOREACH (HostCode, code, profile->host_code) {
        FOREACH_ITEM (HostRow, row, code->rows) {
            row->address -= row->is_end ? 0 : moves[code->tb->function->index].shift;
        }
    }
}

/* As when it was the run's --guest-image. */
static gboolean has_named_code(const Profile *profile, const SymbolFile *file)
{
    FOREACH (const Function, function, profile->functions) {
        if (function->is_jit && g_str_equal(function->file, file->path)) {
            return TRUE;
        }
    }
    return FALSE;
}

/* An ELF file that named some code becomes one of the guest's, and so gives lines too. */
static void note_file(Profile *profile, const SymbolFile *file, gboolean is_used)
{
    g_autoptr(Image) image = is_used && file->symbols->is_elf ? image_open(file->path, NULL) : NULL;

    if (image && !image_is_guest_file(profile, file->path)) {
        GuestFile guest = image_describe(image);
        guest.path = profile_intern(profile, file->path);
        g_array_append_val(profile->guest_files, guest);
    }
    if (!is_used && !has_named_code(profile, file)) {
        profile_warn(profile, "%s has no symbol for any of the unnamed guest code in %s: %s",
                     file->path, profile->path,
                     g_strcmp0(profile->qemu, "system") == 0
                         ? "boot a kernel with nokaslr, give the exact program that ran, or say "
                           "where its code was loaded with FILE@0xADDRESS"
                         : "--guest-symbols is for QEMU's system mode");
    }
}

static gboolean names_kernel_code(const SymbolFile *file, const Profile *profile)
{
    guint64 address;

    FOREACH (const Function, function, profile->functions) {
        if (function->privilege == PRIVILEGE_KERNEL && function_guest_address(function, &address) &&
            symbols_find(file->symbols, address - file->bias)) {
            return TRUE;
        }
    }
    return FALSE;
}

Profile *guest_symbols_apply(const GPtrArray *files, Profile *profile)
{
    g_autofree Move *moves = g_new0(Move, profile->functions->len);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);

    FOREACH (SymbolFile, file, files) {
        file->is_kernel = names_kernel_code(file, profile);
        if (file->pages) {
            file_pages_name_processes(file->pages, profile);
        }
    }
    FOREACH (Function, function, profile->functions) {
        Move *move = &moves[function->index];
        *move = find(files, function);
        if (move->file) {
            move_function(profile, function, move);
            g_hash_table_add(used, (gpointer)move->file);
        }
    }
    move_records(profile, moves);
    FOREACH (const SymbolFile, file, files) {
        note_file(profile, file, g_hash_table_contains(used, file));
    }
    return g_hash_table_size(used) > 0 ? profile_join_renamed(profile) : profile;
}
