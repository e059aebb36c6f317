/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "listing/host-listing.h"

#include <string.h>

#include "base/tuple-table.h"
#include "code/objdump.h"

#define ENV_OPERAND "(%rbp)"
#define SEVERAL_INSTRUCTIONS "(one of several instructions that were here)"

const char *const level_names[LEVEL_COUNT] = {"guest", "op", "host"};

/* The state of listing one translation. */
typedef struct Lister {
    GStringChunk *strings;
    GHashTable *guest_texts; /* file, address -> text */
    const HostCode *code;
    GArray *lines;
    guint next_row;
    guint next_op;
    guint next_insn;
    guint first_uncounted; /* of the lines */
    gboolean after_entry;  /* the last host instruction was part of the entry check */
    const HostRow *row;    /* NULL before the first */
} Lister;

static const HostOp *op_at(const HostCode *code, guint index)
{
    return index < code->ops->len ? &g_array_index(code->ops, HostOp, index) : NULL;
}

static void add_guest_line(Lister *lister)
{
    const char *text = g_hash_table_lookup(
        lister->guest_texts, TUPLE(lister->code->tb->function->file, lister->row->address, 0));
    ListedLine line = {
        .level = LEVEL_GUEST,
        .row = lister->row,
        .address = lister->row->address,
        .text = text,
        .shown = text ? text : "(a guest instruction)",
        .has_count = TRUE,
    };

    g_array_append_val(lister->lines, line);
}

static void add_op_line(Lister *lister, const HostOp *op)
{
    ListedLine line = {
        .level = LEVEL_OP,
        .row = lister->row,
        .text = op->text,
        .shown = op->text,
        .has_count =
            !g_str_has_prefix(op->text, "set_label") && !g_str_has_prefix(op->text, "discard"),
    };

    g_array_append_val(lister->lines, line);
}

/* Adds the guest instructions and ops whose code starts at or before `offset`. */
static void advance_to(Lister *lister, guint64 offset)
{
    const GArray *rows = lister->code->rows;

    for (;;) {
        const HostOp *op = op_at(lister->code, lister->next_op);

        if (op && op->row < lister->next_row && op->offset <= offset) {
            add_op_line(lister, op);
            lister->next_op++;
        } else if (lister->next_row < rows->len &&
                   g_array_index(rows, HostRow, lister->next_row).offset <= offset) {
            lister->row = &g_array_index(rows, HostRow, lister->next_row++);
            if (!lister->row->is_end) {
                add_guest_line(lister);
            }
        } else {
            return;
        }
    }
}

/* What has no code of its own runs with what follows. The guest's starts after the entry check. */
static void count_lines_above(Lister *lister, const ListedLine *host)
{
    gboolean is_entry = host->ran && host->ran->part == PART_ENTRY;

    for (guint i = lister->first_uncounted; i < lister->lines->len; i++) {
        ListedLine *line = &g_array_index(lister->lines, ListedLine, i);
        line->count = line->has_count ? host->count : 0;
    }
    lister->first_uncounted = lister->lines->len + 1;
    if (lister->after_entry && !is_entry) {
        g_array_index(lister->lines, ListedLine, 0).count = host->count;
    }
    lister->after_entry = is_entry;
}

/* Without debug info, a field of the CPU's state is called "env+0x40". */
static gboolean is_bare_offset(const char *field)
{
    return g_str_has_prefix(field, "env+") || g_str_has_prefix(field, "env-");
}

static const char *shown_text(const Lister *lister, const ListedLine *line)
{
    const char *operand = line->field ? strstr(line->text, ENV_OPERAND) : NULL;
    g_autofree char *text = NULL;

    if (line->ran && line->ran->callee) {
        text = g_strconcat("call ", line->ran->callee->name, NULL);
    } else if (operand && !is_bare_offset(line->field)) {
        const char *start = operand;
        while (start > line->text && !strchr(" ,", start[-1])) {
            start--;
        }
        text = g_strdup_printf("%.*s%s%s", (int)(start - line->text), line->text, line->field,
                               operand);
    }
    return text ? g_string_chunk_insert(lister->strings, text) : line->text;
}

/* Says how the instruction at this offset was used, if it ran. */
static void find_run(Lister *lister, guint64 offset, ListedLine *line)
{
    const GArray *insns = lister->code->insns;

    for (; lister->next_insn < insns->len; lister->next_insn++) {
        const HostInsn *insn = &g_array_index(insns, HostInsn, lister->next_insn);

        if (insn->offset > offset) {
            return;
        }
        if (insn->offset == offset) {
            line->ran = insn;
            line->count = insn->count;
            line->field = insn->field;
            line->role = insn->op ? role_names[insn->role] : NULL;
            line->op = insn->op ? op_at(lister->code, insn->op - 1)->text : NULL;
        }
    }
}

static void add_host_line(Lister *lister, const Instruction *instruction, guint64 next_address)
{
    const HostCode *code = lister->code;
    guint64 offset = instruction->address - code->host_address;
    guint64 end = MIN(next_address - code->host_address, code->bytes->len);
    ListedLine line = {
        .level = LEVEL_HOST,
        .address = instruction->address,
        .has_count = TRUE,
        .length = end - MIN(offset, end),
    };

    advance_to(lister, offset);
    find_run(lister, offset, &line);
    /* After the guest's instructions, slow paths and constants are mixed: only what ran is code. */
    if (line.ran || !lister->row || !lister->row->is_end) {
        line.row = lister->row;
        line.text = g_string_chunk_insert(lister->strings, instruction->text);
        line.shown = shown_text(lister, &line);
        count_lines_above(lister, &line);
        g_array_append_val(lister->lines, line);
    }
}

static void list_code(HostListing *listing, GHashTable *guest_texts, const HostCode *code,
                      const Instruction *instructions, guint count)
{
    ListedCode listed = {code, g_array_new(FALSE, FALSE, sizeof(ListedLine))};
    Lister lister = {.strings = listing->strings,
                     .guest_texts = guest_texts,
                     .code = code,
                     .lines = listed.lines};

    for (guint i = 0; i < count; i++) {
        add_host_line(&lister, &instructions[i],
                      i + 1 < count ? instructions[i + 1].address : G_MAXUINT64);
    }
    advance_to(&lister, G_MAXUINT64);
    g_ptr_array_add(listing->codes, g_memdup2(&listed, sizeof listed));
}

static GPtrArray *translations_of(const Profile *profile, const GPtrArray *tbs)
{
    GPtrArray *codes = g_ptr_array_new();

    FOREACH (const Tb, tb, tbs) {
        FOREACH (HostCode, code, profile->host_code) {
            if (code->tb == tb && code->bytes->len > 0 && codes->len < OBJDUMP_MAX_CHUNKS) {
                g_ptr_array_add(codes, code);
            }
        }
    }
    return codes;
}

static GHashTable *guest_texts_of(const GPtrArray *annotations)
{
    GHashTable *texts = tuple_table_new(NULL);

    FOREACH (const Annotation, annotation, annotations) {
        FOREACH (const AnnotatedLine, row, annotation->instructions) {
            const Tuple *key = TUPLE(annotation->binary, row->address, 0);
            /* The profile does not say which of them each translation was made from. */
            const char *text = g_hash_table_contains(texts, key) ? SEVERAL_INSTRUCTIONS : row->text;
            if (row->text) {
                tuple_table_insert(texts, key, (gpointer)text);
            }
        }
    }
    return texts;
}

static void listed_code_free(gpointer data)
{
    g_array_unref(((ListedCode *)data)->lines);
    g_free(data);
}

HostListing *host_listing_new(const Profile *profile, const GPtrArray *tbs,
                              const GPtrArray *annotations, GError **error)
{
    g_autoptr(GPtrArray) codes = translations_of(profile, tbs);
    g_autoptr(GHashTable) guest_texts = guest_texts_of(annotations);
    g_autofree Chunk *chunks = g_new(Chunk, codes->len);
    g_autoptr(HostListing) listing = g_new(HostListing, 1);

    *listing =
        (HostListing){g_ptr_array_new_with_free_func(listed_code_free), g_string_chunk_new(4096)};
    if (codes->len == 0) {
        return g_steal_pointer(&listing);
    }
    for (guint i = 0; i < codes->len; i++) {
        const HostCode *code = codes->pdata[i];
        chunks[i] = (Chunk){code->host_address, code->bytes->data, code->bytes->len};
    }
    g_autoptr(Image) host = image_of_machine(image_machine_of_host(profile_host(profile)), NULL);
    g_autoptr(GArray) instructions = objdump_chunks(host, chunks, codes->len, FALSE, error);
    if (!instructions) {
        return NULL;
    }

    const Instruction *all = (const Instruction *)instructions->data;
    for (guint first = 0, end = 0; first < instructions->len && all[first].chunk < codes->len;
         first = end) {
        while (end < instructions->len && all[end].chunk == all[first].chunk) {
            end++;
        }
        list_code(listing, guest_texts, codes->pdata[all[first].chunk], all + first, end - first);
    }
    return g_steal_pointer(&listing);
}

void host_listing_free(HostListing *listing)
{
    g_ptr_array_unref(listing->codes);
    g_string_chunk_free(listing->strings);
    g_free(listing);
}
