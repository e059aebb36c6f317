/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "commands/unused.h"

#include <string.h>

#include "query/unused.h"
#include "code/image.h"

static gboolean matches(char **patterns, const char *path)
{
    return patterns &&
           filter_passes(&(Filter){.keep = patterns}, &(Group){.name = path, .where = ""});
}

/* Summed profiles can have several guests. */
static gboolean is_program(const Profile *profile, const char *path, gboolean is_guest)
{
    return is_guest ? !g_regex_match_simple("\\.so(\\.[0-9.]+)?$", path, 0, 0)
                    : path == profile->program_object;
}

/* Those that --keep names; else the program; else all. */
static GPtrArray *choose_objects(const Profile *profile, gboolean is_guest, const Filter *filter)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    FOREACH (const Function, function, profile->functions) {
        char *path = (char *)(is_guest ? function->file : function->object);
        if (function->is_jit != is_guest || *path != '/' || !g_hash_table_add(seen, path) ||
            matches(filter->drop, path)) {
            continue;
        }
        g_ptr_array_add(all, path);
        if (matches(filter->keep, path)) {
            g_ptr_array_add(kept, path);
        }
        if (is_program(profile, path, is_guest)) {
            g_ptr_array_add(programs, path);
        }
    }
    return g_ptr_array_ref(kept->len ? kept : programs->len ? programs : all);
}

/* ObjectFunction. One object that cannot be read among several is only a warning. */
static GPtrArray *survey(const Profile *profile, gboolean is_guest, const Filter *filter,
                         GError **error)
{
    g_autoptr(GPtrArray) objects = choose_objects(profile, is_guest, filter);
    g_autoptr(GPtrArray) functions = g_ptr_array_new_with_free_func(object_function_free);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    FOREACH (const char, object, objects) {
        g_autoptr(GError) trouble = NULL;
        if (is_guest && !image_is_guest_file(profile, object)) {
            g_ptr_array_add(warnings, g_strdup_printf("%s is only a list of names; --unused needs "
                                                      "the guest's ELF file, such as vmlinux",
                                                      object));
        } else if (!unused_survey(profile, object, is_guest, functions, warnings, &trouble)) {
            g_ptr_array_add(warnings, g_strdup(trouble->message));
        }
    }
    if (functions->len == 0 && warnings->len > 0) {
        fail(error, "%s", (const char *)warnings->pdata[0]);
        return NULL;
    }
    if (functions->len == 0) {
        fail(error, "%s names no %s", profile->path,
             is_guest ? "guest file; in system mode, give one to --guest-symbols" : "object");
        return NULL;
    }
    print_warnings(warnings);
    return g_steal_pointer(&functions);
}

static int compare_functions(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const ObjectFunction *a = *(ObjectFunction *const *)a_pointer;
    const ObjectFunction *b = *(ObjectFunction *const *)b_pointer;
    int order = count_order(b->bytes, a->bytes);

    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : g_strcmp0(a->file, b->file);
    order = order ? order : count_order(a->line, b->line);
    return order ? order : strcmp(a->object, b->object);
}

static gboolean is_asked_for(const ObjectFunction *function, const Key *by, const Filter *filter)
{
    Group group = {.name = function->name,
                   .where = function->file ? function->file : "",
                   .function = &(Function){.object = function->object}};

    return (by != BY_HELPER ||
            (function->is_external && g_str_has_prefix(function->name, "helper_"))) &&
           filter_passes(filter, &group);
}

static void add_row(Table *table, const ObjectFunction *function)
{
    table_add_count(table, function->bytes);
    table_add_text(table, function->name);
    table_add_text(table, function->file);
    if (function->line) {
        table_add_line_number(table, function->line);
        table_add_textf(table, "%s:%" G_GUINT64_FORMAT, function->file, function->line);
    } else {
        table_add_empty(table);
        table_add_text(table, function->file ? function->file : function->object);
    }
    table_add_text(table, function->object);
}

static void print(const GPtrArray *functions, const Key *by, const Filter *filter, guint limit,
                  Format format)
{
    g_autoptr(Table) table = table_new();
    Count n_functions = 0;
    Count n_unused = 0;

    table_add_column(table, "bytes", "bytes", COLUMN_NUMBER);
    table_add_column(table, "function", "function", COLUMN_TEXT);
    table_add_keys(table, "file line");
    table_add_column(table, NULL, "file", COLUMN_PATH);
    table_add_keys(table, "object");
    FOREACH (const ObjectFunction, function, functions) {
        gboolean counts = is_asked_for(function, by, filter);
        n_functions += counts;
        if (counts && !function->ran && (++n_unused <= limit || limit == 0)) {
            add_row(table, function);
        }
    }
    if (n_functions == 0 && filter_is_set(filter)) {
        print_note(FILTER_CURE);
    }
    if (format == FORMAT_JSON) {
        json_t *document = document_new();
        json_object_update_new(
            document, json_pack("{sI sI so}", "functions", (json_int_t)n_functions, "unused",
                                (json_int_t)n_unused, "rows", table_to_json(table)));
        document_write(document, stdout);
        return;
    }
    g_autofree char *unused = count_to_text(n_unused);
    g_autofree char *all = count_to_text(n_functions);
    table_write(table, format, stdout);
    write_gap(format, stdout);
    write_prose(format, stdout, "%s of %s %s never ran%s", unused, all,
                by == BY_HELPER ? "helpers" : "functions",
                n_unused > table_n_rows(table) ? "; -n 0 lists them all." : ".");
}

int top_unused(Arguments *arguments, const Key *by, const Filter *filter, guint limit)
{
    g_autoptr(GError) error = NULL;
    gboolean is_guest = by == BY_GUEST;

    if (!is_guest && by != BY_HELPER && by != BY_FUNCTION && by != BY_FILE_FUNCTION) {
        return report_usage(arguments, "--unused goes with --by function, helper or guest");
    }
    g_autoptr(Profile) profile =
        arguments_load(arguments, 0, READ_SITES, is_guest ? "--dump-instr=yes" : NULL);
    if (!profile) {
        return arguments->status;
    }
    g_autoptr(GPtrArray) functions = survey(profile, is_guest, filter, &error);
    if (!functions) {
        return report_error(error);
    }
    g_ptr_array_sort(functions, compare_functions);
    print(functions, by, filter, limit, arguments->format);
    return arguments->status;
}
