/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that TCG generated, under the ops and guest instructions that it stands for. */
#include "report/annotate.h"

#include <inttypes.h>

#include "listing/host-listing.h"
#include "base/error.h"

/* For programs `count` is of host instructions alone, so that it adds up to Ir. */
static void begin_table(Annotator *annotator, gboolean has_ops)
{
    if (annotator->table) {
        return;
    }
    Table *table = annotator->table = table_new();
    table_add_keys(table, "kind block guest_address count");
    table_add_column(table, NULL, "count", COLUMN_NUMBER);
    table_add_column(table, "address", "address", COLUMN_NUMBER);
    table_add_keys(table, "text part callee bytes executions");
    table_add_column(table, "role", has_ops ? "role" : NULL, COLUMN_TEXT);
    table_add_keys(table, "field op");
    table_add_column(table, NULL, "", COLUMN_TEXT);
}

static void add_count_if(Table *table, gboolean is_wanted, Count count)
{
    if (is_wanted) {
        table_add_count(table, count);
    } else {
        table_add_empty(table);
    }
}

static void add_address_if(Table *table, gboolean is_wanted, guint64 address)
{
    if (is_wanted) {
        table_add_textf(table, "0x%" PRIx64, address);
    } else {
        table_add_empty(table);
    }
}

static void add_bytes(Table *table, const HostCode *code, const ListedLine *line)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < line->length; i++) {
        g_string_append_printf(text, "%s%02x", i ? " " : "",
                               code->bytes->data[line->address - code->host_address + i]);
    }
    table_add_text(table, line->length ? text->str : NULL);
}

/* Without roles, the code that is not the guest instruction's own has a remark. */
static void add_shown(Table *table, const ListedLine *line)
{
    const char *remark = "";

    if (line->ran && !line->role && !line->ran->callee) {
        remark = line->row && line->row->is_end && line->ran->part == PART_BODY
                     ? "(slow path)"
                     : part_titles[line->ran->part];
    }
    table_add_textf(table, "%*s%-*s%s%s", 2 * (int)line->level, "", *remark ? 32 : 0, line->shown,
                    *remark ? " " : "", remark);
}

static void add_line(Table *table, const HostCode *code, const ListedLine *line)
{
    const HostInsn *ran = line->ran;
    gboolean has_guest = line->row && !line->row->is_end;

    table_add_text(table, level_names[line->level]);
    add_address_if(table, TRUE, code->tb->address);
    add_address_if(table, has_guest, has_guest ? line->row->address : 0);
    add_count_if(table, line->level == LEVEL_HOST, line->count);
    add_count_if(table, line->has_count, line->count);
    add_address_if(table, line->level != LEVEL_OP, line->address);
    table_add_text(table, line->text);
    table_add_text(table, ran ? part_names[ran->part] : NULL);
    table_add_text(table, ran && ran->callee ? ran->callee->name : NULL);
    add_bytes(table, code, line);
    add_count_if(table, line->has_count, line->count);
    table_add_text(table, line->role);
    table_add_text(table, line->field);
    table_add_text(table, line->op);
    add_shown(table, line);
}

static void write_heading_of(Annotator *annotator, const Tb *tb)
{
    g_autofree char *executions = count_to_text(tb->executions);
    g_autofree char *ir = count_to_text(tb->ir);

    write_gap(annotator->format, annotator->out);
    write_heading(annotator->format, annotator->out,
                  "TB 0x%" PRIx64 ": %s executions, %s Ir of own code%s", tb->address, executions,
                  ir, tb->translations > 1 ? "; this is one of its translations" : "");
}

gboolean annotator_write_host_code(Annotator *annotator, const Profile *profile,
                                   const GPtrArray *tbs, GError **error)
{
    g_autoptr(GPtrArray) annotations = g_ptr_array_new();

    g_ptr_array_add(annotations, (gpointer)annotator->annotation);
    g_autoptr(HostListing) listing = host_listing_new(profile, tbs, annotations, error);
    if (!listing) {
        return FALSE;
    }
    if (listing->codes->len == 0) {
        return fail(error, "the profile has no host code for this function%s",
                    profile->host_code_dropped ? ": it came after the tool's bound of 16 MiB" : "");
    }
    FOREACH (const ListedCode, listed, listing->codes) {
        write_heading_of(annotator, listed->code->tb);
        begin_table(annotator, profile_has_ops(profile));
        FOREACH_ITEM (const ListedLine, line, listed->lines) {
            add_line(annotator->table, listed->code, line);
        }
        if (format_is_for_people(annotator->format)) {
            annotator_end(annotator);
        }
    }
    return TRUE;
}
