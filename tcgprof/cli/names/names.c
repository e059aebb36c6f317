/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/names.h"

#include <string.h>

#include "base/error.h"
#include "code/image.h"
#include "code/symbols.h"
#include "names/namesakes.h"

/* The length of ".WORD" or ".WORD.NUMBER" at `p`, if WORD is one that compilers add, else 0. */
static gsize suffix_length(const char *p)
{
    static const char *const words[] = {
        ".isra",     ".constprop", ".part",       ".cold",
        ".lto_priv", ".llvm",      ".localalias", ".specialized",
    };

    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        gsize length = strlen(words[i]);
        if (!g_str_has_prefix(p, words[i]) || g_ascii_isalnum(p[length]) || p[length] == '_') {
            continue;
        }
        if (p[length] == '.' && g_ascii_isdigit(p[length + 1])) {
            length += 1 + strspn(p + length + 1, "0123456789");
        }
        return length;
    }
    return 0;
}

/* The same for what a demangler makes of one: " [clone .isra.0]". */
static gsize clone_length(const char *p)
{
    const char *end = g_str_has_prefix(p, " [clone .") ? strchr(p, ']') : NULL;

    return end ? (gsize)(end + 1 - p) : 0;
}

/* Where Callgrind's mark of recursion starts, as in f'2, or NULL. */
static const char *recursion_mark(const char *name)
{
    const char *mark = strrchr(name, '\'');

    return mark && mark[1] && mark[1 + strspn(mark + 1, "0123456789")] == '\0' ? mark : NULL;
}

char *portable_name(const char *name)
{
    if (!strpbrk(name, ".'")) {
        return g_strdup(name);
    }
    GString *plain = g_string_new(NULL);
    const char *mark = recursion_mark(name);

    for (const char *p = name; *p && p != mark;) {
        gsize skipped = 0;
        if (p > name) {
            skipped = *p == '.' ? suffix_length(p) : clone_length(p);
        }
        if (skipped == 0) {
            g_string_append_c(plain, *p++);
        }
        p += skipped;
    }
    return g_string_free(plain, FALSE);
}

gboolean function_is_unnamed(const Function *function)
{
    return !function->is_jit &&
           (g_str_has_prefix(function->name, "0x") || strstr(function->name, "+0x"));
}

static gboolean is_exactly(const Function *function, const char *name)
{
    return strcmp(function->name, name) == 0;
}

static gboolean is_with_suffix(const Function *function, const char *name)
{
    g_autofree char *plain = portable_name(function->name);

    return strcmp(plain, name) == 0;
}

/* FILE, a source or an object, may be any number of whole components from the end of the path. */
static gboolean is_in_file(const Function *function, const char *name)
{
    g_autofree char *in_source = g_strconcat("/", function->file, ":", function->name, NULL);
    g_autofree char *in_object = g_strconcat("/", function->object, ":", function->name, NULL);
    g_autofree char *tail = g_strconcat(*name == '/' ? "" : "/", name, NULL);

    return g_str_has_suffix(in_source, tail) || g_str_has_suffix(in_object, tail);
}

/* A symbol's version, NAME@@GLIBC_2.34; or under --jit-detail=block, the TBs jit:NAME@0xADDRESS. */
static gboolean is_before_at(const Function *function, const char *name)
{
    return g_str_has_prefix(function->name, name) && function->name[strlen(name)] == '@';
}

static gboolean is_in_guest(const Function *function, const char *name)
{
    g_autofree char *guest_name = g_strconcat(NAME_JIT_PREFIX, name, NULL);

    return is_with_suffix(function, guest_name) || is_before_at(function, guest_name);
}

static int compare_costliest(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Function *a = *(Function *const *)a_pointer;
    const Function *b = *(Function *const *)b_pointer;
    int order = count_order(b->inclusive[0], a->inclusive[0]);

    return order ? order : count_order(a->index, b->index);
}

GPtrArray *functions_by_cost(const Profile *profile, gboolean (*is_wanted)(const Function *))
{
    GPtrArray *functions = g_ptr_array_new();

    FOREACH (Function, function, profile->functions) {
        if (!function->is_left_out && (!is_wanted || is_wanted(function))) {
            g_ptr_array_add(functions, function);
        }
    }
    g_ptr_array_sort(functions, compare_costliest);
    return functions;
}

static void fail_to_find(const Profile *profile, const char *name, GError **error)
{
    g_autoptr(GPtrArray) costliest = functions_by_cost(profile, NULL);
    g_autofree const char **names = g_new(const char *, profile->functions->len);

    for (guint i = 0; i < costliest->len; i++) {
        names[i] = ((const Function *)costliest->pdata[i])->name;
    }
    g_autofree char *hint = suggestion(name, CHOICES_N(names, costliest->len));
    FOREACH_ITEM (const Record, record, profile->records[RECORD_INLINE]) {
        if (strcmp(record->at.inlined, name) == 0) {
            fail(error, "'%s' was inlined, for example into %s; `top --by inline` gives its cost",
                 name, record->at.function->name);
            return;
        }
    }
    const char *options = profile_setting(profile, "options");
    if (g_str_has_prefix(name, NAME_JIT_PREFIX) && options &&
        strstr(options, "--jit-detail=buffer")) {
        profile_fail_for_lack(profile, "names of guest functions", "--jit-detail=function", error);
        return;
    }
    if (profile->selection) {
        fail(error, "no function '%s' ran in the part of %s that %s selects%s", name, profile->path,
             profile->selection, hint);
        return;
    }
    fail(error, "no function '%s' ran in %s%s", name, profile->path,
         *hint ? hint : "; `top --by function` lists those that did");
}

/* The profile has only one of the names of a guest's function: libc's strchr is jit:index. */
static GPtrArray *names_for_alias(const Profile *profile, const char *name)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const char *alias =
        name + (g_str_has_prefix(name, NAME_JIT_PREFIX) ? strlen(NAME_JIT_PREFIX) : 0);

    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        g_autofree char *path = image_locate_guest(profile, file->path);
        g_autoptr(Symbols) symbols = symbols_open(path, profile->guest_debug_dir, NULL);
        for (guint i = 0; symbols && i < symbols->list->len; i++) {
            const Symbol *symbol = &g_array_index(symbols->list, Symbol, i);
            if (g_slist_find_custom(symbol->aliases, alias, (GCompareFunc)strcmp)) {
                g_ptr_array_add(names, g_strconcat(file->path, ":" NAME_JIT_PREFIX, symbol->name,
                                                   symbol->suffix, NULL));
            }
        }
    }
    return names;
}

static void find_by_name(GPtrArray *found, const Profile *profile, const char *name)
{
    static gboolean (*const rules[])(const Function *, const char *) = {
        is_exactly, is_with_suffix, is_in_file, is_before_at, is_in_guest,
    };

    for (guint rule = 0; rule < G_N_ELEMENTS(rules) && found->len == 0; rule++) {
        FOREACH (Function, function, profile->functions) {
            g_autofree char *bare = rule > 0 ? name_without_source(function->name) : NULL;
            Function plain = {.name = bare, .file = function->file, .object = function->object};
            if (!function->is_left_out &&
                (rules[rule](function, name) || (bare && rules[rule](&plain, name)))) {
                g_ptr_array_add(found, function);
            }
        }
    }
}

GPtrArray *profile_find_functions(const Profile *profile, const char *name, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    find_by_name(found, profile, name);
    if (found->len == 0) {
        g_autoptr(GPtrArray) others = names_for_alias(profile, name);
        FOREACH (const char, other, others) {
            find_by_name(found, profile, other);
        }
    }
    if (found->len == 0) {
        fail_to_find(profile, name, error);
        return NULL;
    }
    g_ptr_array_sort(found, compare_costliest);
    return g_steal_pointer(&found);
}
