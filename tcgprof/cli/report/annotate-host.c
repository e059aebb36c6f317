/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The host instructions that TCG generated, under the guest instructions that they stand for. */
#include "report/annotate.h"

#include <inttypes.h>

#include "base/error.h"
#include "code/objdump.h"

/* The state of listing one translation. */
typedef struct Lister {
    Annotator *annotator;
    GHashTable *guest_texts; /* address -> text */
    const HostCode *code;
    GHashTable *ran; /* offset -> HostInsn */
    guint next_row;
    const HostRow *row; /* NULL before the first */
} Lister;

static void begin_table(Annotator *annotator)
{
    if (annotator->table) {
        return;
    }
    Table *table = annotator->table = table_new();
    table_add_keys(table, "kind block guest_address");
    table_add_column(table, "count", "count", COLUMN_NUMBER);
    table_add_column(table, "address", "address", COLUMN_NUMBER);
    table_add_column(table, "text", NULL, COLUMN_TEXT);
    table_add_column(table, NULL, "", COLUMN_TEXT);
    table_add_keys(table, "part callee bytes");
}

static void begin_row(const Lister *lister, const char *kind)
{
    Table *table = lister->annotator->table;

    table_add_text(table, kind);
    table_add_textf(table, "0x%" PRIx64, lister->code->tb->address);
    if (lister->row && !lister->row->is_end) {
        table_add_textf(table, "0x%" PRIx64, lister->row->address);
    } else {
        table_add_empty(table);
    }
}

static void add_guest_row(const Lister *lister)
{
    Table *table = lister->annotator->table;
    const char *text = g_hash_table_lookup(lister->guest_texts, &lister->row->address);

    begin_row(lister, "guest");
    table_add_empty(table);
    table_add_textf(table, "0x%" PRIx64, lister->row->address);
    table_add_text(table, text);
    table_add_text(table, text ? text : "(a guest instruction)");
    table_end_row(table);
}

/* Prints the guest instructions whose code starts at or before `offset`. */
static void advance_to(Lister *lister, guint64 offset)
{
    const GArray *rows = lister->code->rows;

    while (lister->next_row < rows->len &&
           g_array_index(rows, HostRow, lister->next_row).offset <= offset) {
        lister->row = &g_array_index(rows, HostRow, lister->next_row++);
        if (!lister->row->is_end) {
            add_guest_row(lister);
        }
    }
}

static char *text_for_people(const Lister *lister, const char *text, const HostInsn *ran)
{
    if (ran && ran->callee) {
        return g_strdup_printf("    call %s", ran->callee->name);
    }
    const char *remark = ran && ran->part != PART_BODY ? part_titles[ran->part] : "";
    if (!*remark && lister->row && lister->row->is_end) {
        remark = "(slow path)";
    }
    return g_strdup_printf(*remark ? "    %-32s %s" : "    %s%s", text, remark);
}

static void add_host_row(const Lister *lister, const Instruction *instruction, guint64 end,
                         const HostInsn *ran)
{
    Table *table = lister->annotator->table;
    const HostCode *code = lister->code;
    g_autofree char *text = text_for_people(lister, instruction->text, ran);
    g_autoptr(GString) bytes = g_string_new(NULL);

    for (guint64 i = instruction->address - code->host_address; i < end; i++) {
        g_string_append_printf(bytes, "%s%02x", bytes->len ? " " : "", code->bytes->data[i]);
    }
    begin_row(lister, "host");
    table_add_count(table, ran ? ran->count : 0);
    table_add_textf(table, "0x%" PRIx64, instruction->address);
    table_add_text(table, instruction->text);
    table_add_text(table, text);
    table_add_text(table, ran ? part_names[ran->part] : NULL);
    table_add_text(table, ran && ran->callee ? ran->callee->name : NULL);
    table_add_text(table, bytes->str);
}

/* After the guest's instructions, slow paths and constants are mixed: only what ran is code. */
static void add_instructions(Lister *lister, const Instruction *instructions, guint count)
{
    const HostCode *code = lister->code;

    for (guint i = 0; i < count; i++) {
        guint64 offset = instructions[i].address - code->host_address;
        guint64 end =
            i + 1 < count ? instructions[i + 1].address - code->host_address : G_MAXUINT64;
        const HostInsn *ran = g_hash_table_lookup(lister->ran, &offset);

        advance_to(lister, offset);
        if (ran || !lister->row || !lister->row->is_end) {
            add_host_row(lister, &instructions[i], MIN(end, code->bytes->len), ran);
        }
    }
    advance_to(lister, G_MAXUINT64);
}

static void write_heading_of(Annotator *annotator, const HostCode *code)
{
    const Tb *tb = code->tb;
    g_autofree char *executions = count_to_text(tb->executions);
    g_autofree char *ir = count_to_text(tb->ir);

    write_gap(annotator->format, annotator->out);
    write_heading(annotator->format, annotator->out,
                  "TB 0x%" PRIx64 ": %s executions, %s Ir of own code%s", tb->address, executions,
                  ir, tb->translations > 1 ? "; this is one of its translations" : "");
}

static void write_code(Lister *lister, const Instruction *instructions, guint count)
{
    const GArray *insns = lister->code->insns;
    g_autoptr(GHashTable) ran = g_hash_table_new(g_int64_hash, g_int64_equal);

    FOREACH_ITEM (HostInsn, insn, insns) {
        g_hash_table_insert(ran, &insn->offset, insn);
    }
    lister->ran = ran;
    write_heading_of(lister->annotator, lister->code);
    begin_table(lister->annotator);
    add_instructions(lister, instructions, count);
    if (format_is_for_people(lister->annotator->format)) {
        annotator_end(lister->annotator);
    }
}

static GPtrArray *translations_of(const Profile *profile, const GPtrArray *tbs)
{
    GPtrArray *codes = g_ptr_array_new();

    for (guint i = 0; i < tbs->len; i++) {
        for (guint j = 0; j < profile->host_code->len && codes->len < OBJDUMP_MAX_CHUNKS; j++) {
            HostCode *code = profile->host_code->pdata[j];
            if (code->tb == tbs->pdata[i] && code->bytes->len > 0) {
                g_ptr_array_add(codes, code);
            }
        }
    }
    return codes;
}

static GHashTable *guest_texts_of(const Annotation *annotation)
{
    GHashTable *texts = g_hash_table_new(g_int64_hash, g_int64_equal);

    FOREACH (AnnotatedLine, row, annotation->instructions) {
        if (row->text) {
            g_hash_table_insert(texts, &row->address, (gpointer)row->text);
        }
    }
    return texts;
}

gboolean annotator_write_host_code(Annotator *annotator, const Profile *profile,
                                   const GPtrArray *tbs, GError **error)
{
    g_autoptr(GPtrArray) codes = translations_of(profile, tbs);
    g_autoptr(GHashTable) guest_texts = guest_texts_of(annotator->annotation);
    g_autofree Chunk *chunks = g_new(Chunk, codes->len);

    if (codes->len == 0) {
        return fail(error, "the profile has no host code for this function%s",
                    profile->host_code_dropped ? ": it came after the tool's bound of 16 MiB" : "");
    }
    for (guint i = 0; i < codes->len; i++) {
        const HostCode *code = codes->pdata[i];
        chunks[i] = (Chunk){code->host_address, code->bytes->data, code->bytes->len};
    }
    g_autoptr(GArray) listing = objdump_chunks(NULL, chunks, codes->len, FALSE, error);
    if (!listing) {
        return FALSE;
    }

    const Instruction *all = (const Instruction *)listing->data;
    for (guint first = 0, end = 0; first < listing->len && all[first].chunk < codes->len;
         first = end) {
        Lister lister = {annotator, guest_texts, codes->pdata[all[first].chunk], NULL, 0, NULL};
        while (end < listing->len && all[end].chunk == all[first].chunk) {
            end++;
        }
        write_code(&lister, all + first, end - first);
    }
    return TRUE;
}
