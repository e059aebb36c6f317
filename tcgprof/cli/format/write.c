/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/write.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"

/* Each table maps an interned name, or a Function, to the id that it was written with. */
typedef struct Writer {
    const Profile *profile;
    GString *out;
    GHashTable *objects;
    GHashTable *files;
    GHashTable *functions;
    GHashTable *guest_paths; /* a set of interned names */
} Writer;

#define PUT(writer, ...) g_string_append_printf((writer)->out, __VA_ARGS__)
#define RECORD(writer, ...) PUT(writer, "# tcgprof: " __VA_ARGS__)

static guint id_of(GHashTable *ids, gconstpointer item)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(ids, item));
}

static void put_name(Writer *writer, const char *key, GHashTable *ids, gconstpointer item,
                     const char *name)
{
    guint id = id_of(ids, item);

    if (id) {
        PUT(writer, "%s=(%u)\n", key, id);
        return;
    }
    id = g_hash_table_size(ids) + 1;
    g_hash_table_insert(ids, (gpointer)item, GUINT_TO_POINTER(id));
    PUT(writer, "%s=(%u) %s\n", key, id, name);
}

static void put_file(Writer *writer, const char *key, const char *file)
{
    g_autofree char *marked = g_hash_table_contains(writer->guest_paths, file)
                                  ? g_strconcat(NAME_GUEST_PREFIX, file, NULL)
                                  : NULL;

    put_name(writer, key, writer->files, file, marked ? marked : file);
}

static void put_costs(Writer *writer, const Count *costs, const char *end)
{
    for (guint i = 0; i < writer->profile->n_events; i++) {
        PUT(writer, " %" PRIu64, costs[i]);
    }
    g_string_append(writer->out, end);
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
    if (profile->format) {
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
        put_name(writer, "cob", writer->objects, callee->object, callee->object);
        if (callee->file != portion->file || portion->file != portion->function->file) {
            put_file(writer, "cfi", callee->file);
        }
        put_name(writer, "cfn", writer->functions, callee, callee->name);
        /* callgrind_annotate takes the cost of calls=0 for self cost. */
        PUT(writer, "calls=%" PRIu64 " ", MAX(site->calls, 1));
        put_position(writer, callee->entry_address, callee->entry_line);
        PUT(writer, "\n");
    }
    put_position(writer, site->address, site->line);
    put_costs(writer, site->costs, "\n");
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

static guint function_id(const Writer *writer, const Function *function)
{
    return id_of(writer->functions, function);
}

/* A guest's file that no function lies in is defined on the spot. */
static guint file_id(Writer *writer, const char *file)
{
    if (!id_of(writer->files, file)) {
        put_file(writer, "fl", file);
    }
    return id_of(writer->files, file);
}

static void put_texts(Writer *writer, const char *kind, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        RECORD(writer, "%s %s\n", kind, (const char *)texts->pdata[i]);
    }
}

static void put_run_records(Writer *writer)
{
    const Profile *profile = writer->profile;

    if (profile->process) {
        RECORD(writer, "process %s\n", profile->process);
    }
    if (profile->ending == ENDING_EXIT || profile->ending == ENDING_SIGNAL) {
        RECORD(writer, "ended %s %u\n", ending_names[profile->ending], profile->ending_code);
    } else if (profile->ending != ENDING_UNKNOWN) {
        RECORD(writer, "ended %s\n", ending_names[profile->ending]);
    }
    put_texts(writer, "incomplete", profile->incomplete);
    put_texts(writer, "warning", profile->warnings);
    if (profile->deterministic) {
        RECORD(writer, "deterministic %s\n", profile->deterministic);
    }
    RECORD(writer, "reproducible %s\n", profile->reproducible ? "yes" : "no");
    FOREACH_ITEM (const Noise, noise, profile->noise) {
        RECORD(writer, "noise %s %" PRIu64 " %s\n", noise->kind, noise->count, noise->text);
    }
    FOREACH_ITEM (const Setting, setting, profile->setup) {
        RECORD(writer, "setup %s %s\n", setting->key, setting->text);
    }
}

static void put_context_records(Writer *writer)
{
    const Profile *profile = writer->profile;

    for (guint i = 0; i < profile->contexts->len; i++) {
        const Context *context = profile->contexts->pdata[i];
        RECORD(writer, "context %u %u %u %s %" PRIu64, i + 1,
               context->parent ? context->parent->index + 1 : 0,
               function_id(writer, context->function), phase_names[context->phase], context->calls);
        put_costs(writer, context->self, "\n");
    }
    if (profile->contexts_merged_at) {
        RECORD(writer, "contexts-merged %" PRIu64 "\n", profile->contexts_merged_at);
    }
    FOREACH_ITEM (const Inlined, inlined, profile->inlined) {
        RECORD(writer, "inline %u", function_id(writer, inlined->function));
        put_costs(writer, inlined->self, " ");
        PUT(writer, "%s\n", inlined->name);
    }
}

static void put_qemu_records(Writer *writer, const GPtrArray *functions)
{
    const Profile *profile = writer->profile;

    if (profile->qemu) {
        RECORD(writer, "qemu %s\n", profile->qemu);
        RECORD(writer, "flushes %" PRIu64 "\n", profile->flushes);
    }
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        RECORD(writer, "phase %s", phase_names[phase]);
        put_costs(writer, profile->phases[phase], "\n");
    }
    FOREACH (const Function, function, functions) {
        if (function->is_helper) {
            RECORD(writer, "helper %u\n", function_id(writer, function));
        }
        if (function->translated_tbs || function->translation_ir) {
            RECORD(writer, "translated %u %" PRIu64 " %" PRIu64 "\n", function_id(writer, function),
                   function->translated_tbs, function->translation_ir);
        }
    }
}

static void put_guest_records(Writer *writer)
{
    const Profile *profile = writer->profile;

    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        RECORD(writer, "guest-file %u %" PRIu64 " 0x%" PRIx64 "\n", file_id(writer, file->path),
               file->size, file->digest);
    }
    FOREACH_ITEM (const GuestInsn, insn, profile->guest_insns) {
        RECORD(writer, "guest-insn %u %u 0x%" PRIx64 " %s %s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
               function_id(writer, insn->function), file_id(writer, insn->file), insn->address,
               part_names[insn->part], insn->is_thumb ? "thumb" : "-", insn->executions, insn->ir,
               insn->helper_ir);
    }
    for (guint i = 0; i < profile->tbs->len; i++) {
        const Tb *tb = profile->tbs->pdata[i];
        RECORD(writer, "block %u %u %u 0x%" PRIx64 " %" PRIu64 " %" PRIu64 " %" PRIu64, i + 1,
               function_id(writer, tb->function), file_id(writer, tb->file), tb->address, tb->insns,
               tb->guest_bytes, tb->host_bytes);
        PUT(writer, " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
            tb->translations, tb->executions, tb->chained, tb->lookup, tb->main_loop, tb->ir);
    }
}

static void put_host_code(Writer *writer, const HostCode *code)
{
    RECORD(writer, "host-code %u 0x%" PRIx64 " ", code->tb->index + 1, code->host_address);
    for (guint i = 0; i < code->bytes->len; i++) {
        PUT(writer, "%02x", code->bytes->data[i]);
    }
    PUT(writer, "\n");
    FOREACH_ITEM (const HostRow, row, code->rows) {
        if (row->is_end) {
            RECORD(writer, "host-row %" PRIu64 " -\n", row->offset);
        } else {
            RECORD(writer, "host-row %" PRIu64 " 0x%" PRIx64 "\n", row->offset, row->address);
        }
    }
    FOREACH_ITEM (const HostInsn, insn, code->insns) {
        RECORD(writer, "host-insn %" PRIu64 " %s %" PRIu64 " %u\n", insn->offset,
               part_names[insn->part], insn->count, function_id(writer, insn->callee));
    }
}

static void put_records(Writer *writer, const GPtrArray *functions)
{
    const Profile *profile = writer->profile;

    put_run_records(writer);
    put_context_records(writer);
    put_qemu_records(writer, functions);
    put_guest_records(writer);
    for (guint i = 0; i < profile->host_code->len; i++) {
        put_host_code(writer, profile->host_code->pdata[i]);
    }
    if (profile->host_code_dropped) {
        RECORD(writer, "host-code-dropped %" PRIu64 "\n", profile->host_code_dropped);
    }
}

GString *profile_to_text(const Profile *profile)
{
    g_autoptr(GHashTable) object_ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) file_ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) function_ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) guest_paths = g_hash_table_new(NULL, NULL);
    Writer writer = {profile, g_string_new(NULL), object_ids, file_ids, function_ids, guest_paths};
    g_autoptr(GPtrArray) functions = g_ptr_array_new();

    for (guint i = 0; i < profile->guest_files->len; i++) {
        g_hash_table_add(guest_paths,
                         (gpointer)g_array_index(profile->guest_files, GuestFile, i).path);
    }
    g_ptr_array_extend(functions, profile->functions, NULL, NULL);
    g_ptr_array_sort(functions, compare_functions);
    put_header(&writer);
    for (guint i = 0; i < functions->len; i++) {
        put_function(&writer, functions->pdata[i]);
    }
    PUT(&writer, "\n");
    if (profile->format) {
        put_records(&writer, functions);
    }
    PUT(&writer, "totals:");
    put_costs(&writer, profile->totals, "\n");
    return writer.out;
}

gboolean profile_write(const Profile *profile, const char *path, GError **error)
{
    g_autoptr(GString) text = profile_to_text(profile);

    return file_replace(path, text->str, text->len, error);
}
