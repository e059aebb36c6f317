/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/write.h"

#include <string.h>

#include "format/write-records.h"

/* Most records are of the whole run, so a part of it is written as a plain Callgrind file. */
static gboolean has_records(const Profile *profile)
{
    return profile->format && !profile->selection;
}

static void put_position(Writer *writer, guint64 address, guint64 line)
{
    if (writer->profile->has_addresses) {
        PUT(writer, "0x%" PRIx64 " ", address);
    }
    PUT(writer, "%" PRIu64, line);
}

static void put_header(Writer *writer)
{
    const Profile *profile = writer->profile;

    PUT(writer, "# callgrind format\nversion: 1\ncreator: %s\n", profile->creator);
    if (has_records(profile)) {
        RECORD(writer, "format %u\n", profile->format);
    }
    PUT(writer, "cmd: %s\npart: 1\n", profile->command);
    for (guint i = 0; i < profile->descriptions->len; i++) {
        PUT(writer, "desc: %s\n", (const char *)profile->descriptions->pdata[i]);
    }
    PUT(writer, "positions: %sline\nevents:", profile->has_addresses ? "instr " : "");
    for (guint i = 0; i < profile->n_events; i++) {
        PUT(writer, " %s", profile->events[i]);
    }
    PUT(writer, "\nsummary:");
    put_costs(writer, profile->totals, "\n");
}

static void put_site(Writer *writer, const FunctionFile *portion, const Site *site)
{
    const Function *callee = site->callee;

    if (callee) {
        /* callgrind_annotate takes the cost of calls=0 for self cost. */
        if (site->calls == 0 && has_records(writer->profile)) {
            PUT(writer, "# tcgprof: continued\n");
        }
        put_name(writer, "cob", writer->objects, callee->object, callee->object);
        if (callee->file != portion->file || portion->file != portion->function->file) {
            put_file(writer, "cfi", callee->file);
        }
        put_name(writer, "cfn", writer->functions, callee, callee->name);
        PUT(writer, "calls=%" PRIu64 " ", MAX(site->calls, 1));
        put_position(writer, callee->entry_address, callee->entry_line);
        PUT(writer, "\n");
    }
    put_position(writer, site->address, site->line);
    put_costs(writer, site->costs, "\n");
}

static void put_jump(Writer *writer, const FunctionFile *portion, const Jump *jump)
{
    if (jump->target_file != portion->file) {
        put_file(writer, "jfi", jump->target_file);
    }
    if (jump->is_conditional) {
        PUT(writer, "jcnd=%" PRIu64 "/%" PRIu64 " ", jump->taken, jump->executed);
    } else {
        PUT(writer, "jump=%" PRIu64 " ", jump->taken);
    }
    put_position(writer, jump->target_address, jump->target_line);
    PUT(writer, "\n");
    put_position(writer, jump->address, jump->line);
    PUT(writer, "\n");
}

static void put_function(Writer *writer, const Function *function)
{
    const char *file = function->file;

    PUT(writer, "\n");
    put_name(writer, "ob", writer->objects, function->object, function->object);
    put_file(writer, "fl", file);
    put_name(writer, "fn", writer->functions, function, function->name);
    FOREACH (const FunctionFile, portion, function->files) {
        if (portion->file != file) {
            file = portion->file;
            put_file(writer, file == function->file ? "fe" : "fi", file);
        }
        for (guint j = 0; j < portion->sites->len; j++) {
            put_site(writer, portion, &g_array_index(portion->sites, Site, j));
        }
        FOREACH_ITEM (const Jump, jump, portion->jumps) {
            put_jump(writer, portion, jump);
        }
    }
}

/* (root) first, then by name: the order does not depend on how the profile was put together. */
static int compare_functions(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Function *a = *(Function *const *)a_pointer;
    const Function *b = *(Function *const *)b_pointer;
    int order = g_str_equal(b->name, NAME_ROOT) - g_str_equal(a->name, NAME_ROOT);

    order = order ? order : strcmp(a->object, b->object);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : strcmp(a->name, b->name);
}

GString *profile_to_text(const Profile *profile)
{
    g_autoptr(GHashTable) object_ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) file_ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) function_ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) guest_paths = g_hash_table_new(NULL, NULL);
    Writer writer = {.profile = profile,
                     .out = g_string_new(NULL),
                     .objects = object_ids,
                     .files = file_ids,
                     .functions = function_ids,
                     .guest_paths = guest_paths};
    g_autoptr(GPtrArray) functions = g_ptr_array_new();

    for (guint i = 0; i < profile->guest_files->len; i++) {
        g_hash_table_add(guest_paths,
                         (gpointer)g_array_index(profile->guest_files, GuestFile, i).path);
    }
    FOREACH (Function, function, profile->functions) {
        if (!function->is_left_out) {
            g_ptr_array_add(functions, function);
        }
    }
    g_ptr_array_sort(functions, compare_functions);
    put_header(&writer);
    for (guint i = 0; i < functions->len; i++) {
        put_function(&writer, functions->pdata[i]);
    }
    PUT(&writer, "\n");
    if (has_records(profile)) {
        put_records(&writer, functions);
    }
    PUT(&writer, "totals:");
    put_costs(&writer, profile->totals, "\n");
    return writer.out;
}
