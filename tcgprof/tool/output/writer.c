/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/writer.h"

#include "base/options.h"
#include "qemu/layout.h"
#include "qemu/program.h"

typedef struct {
    VgHashNode node; /* keyed by the interned name */
    UInt id;
} NameId;

void writer_declare(Writer *writer, Function *function)
{
    tl_assert(!writer->defined);
    if (!function->output_id) {
        function->output_id = 1;
        list_add(&writer->functions, function);
    }
}

static Int order_functions(const void *a, const void *b)
{
    return function_order(*(Function *const *)a, *(Function *const *)b);
}

void writer_number_functions(Writer *writer)
{
    array_sort(writer->functions, order_functions);
    for (Word i = 0; i < array_size(writer->functions); i++) {
        ((Function *)list_at(writer->functions, i))->output_id = i + 1;
    }
    writer->defined =
        VG_(calloc)("tcgprof.defined", array_size(writer->functions) + 1, sizeof(Bool));
    writer->objects = VG_(HT_construct)("tcgprof.object-ids");
    writer->files = VG_(HT_construct)("tcgprof.file-ids");
    writer->labels = VG_(HT_construct)("tcgprof.label-ids");
    writer->guest_insns = VG_(HT_construct)("tcgprof.guest-insn-ids");
    writer->paths = VG_(HT_construct)("tcgprof.paths");
}

void writer_free(Writer *writer)
{
    for (Word i = 0; i < array_size(writer->functions); i++) {
        ((Function *)list_at(writer->functions, i))->output_id = 0;
    }
    array_free(writer->functions);
    VG_(free)(writer->defined);
    table_forget(&writer->objects);
    table_forget(&writer->files);
    table_forget(&writer->labels);
    table_forget(&writer->guest_insns);
    table_forget(&writer->paths);
    arena_clear(&writer->arena);
    table_clear(&writer->timed);
}

void writer_end_text(Writer *writer, const HChar *text)
{
    file_put(writer->file, " ");
    file_text(writer->file, text[0] ? text : "-");
    file_put(writer->file, "\n");
}

static void write_name(Writer *writer, const HChar *key, UInt id, const HChar *definition)
{
    file_put(writer->file, key);
    file_put(writer->file, "=(");
    file_number(writer->file, id);
    file_put(writer->file, definition ? ")" : ")\n");
    if (definition) {
        writer_end_text(writer, definition);
    }
}

void writer_function(Writer *writer, const HChar *key, const Function *function)
{
    UInt id = function->output_id;

    tl_assert(id > 0);
    write_name(writer, key, id, writer->defined[id] ? NULL : function->name);
    writer->defined[id] = True;
}

/* Gives an id to what has none yet. */
static UInt id_in(Writer *writer, VgHashTable *table, const void *item, Bool *is_new)
{
    NameId *known = VG_(HT_lookup)(table, (UWord)item);

    *is_new = !known;
    if (!known) {
        known = arena_take(&writer->arena, sizeof *known);
        *known = (NameId){{NULL, (UWord)item}, VG_(HT_count_nodes)(table) + 1};
        VG_(HT_add_node)(table, known);
    }
    return known->id;
}

static void write_from(Writer *writer, VgHashTable *table, const HChar *key, const HChar *name)
{
    Bool is_new;
    UInt id = id_in(writer, table, name, &is_new);

    write_name(writer, key, id, is_new ? name : NULL);
}

UInt writer_label_id(Writer *writer, const Label *label)
{
    Bool is_new;
    UInt id = id_in(writer, writer->labels,
                    label_intern(&(Label){.kind = label->kind, .text = label->text}), &is_new);

    if (is_new) {
        writer_record(writer, "label %u %s", id, label->kind->name);
        writer_end_text(writer, label->text);
    }
    return id;
}

const HChar *writer_phase_name(Phase phase)
{
    return program_has_tcg() ? phase_name(phase) : "-";
}

void writer_object(Writer *writer, const HChar *key, const HChar *name)
{
    write_from(writer, writer->objects, key, name);
}

void writer_source(Writer *writer, const HChar *key, const HChar *name)
{
    write_from(writer, writer->files, key, name);
}

static UInt known_id(const VgHashTable *table, const void *item)
{
    const NameId *known = VG_(HT_lookup)(table, (UWord)item);

    return known ? known->id : 0;
}

UInt writer_source_id(const Writer *writer, const HChar *name)
{
    return known_id(writer->files, name);
}

void writer_add_guest_insn(Writer *writer, const Place *place)
{
    Bool is_new;

    id_in(writer, writer->guest_insns, place, &is_new);
    tl_assert(is_new);
}

UInt writer_guest_insn_id(const Writer *writer, const Place *place)
{
    return known_id(writer->guest_insns, place);
}

Bool writer_has_event(Event event)
{
    if (event >= EVENT_DR) {
        return options.cache_sim;
    }
    if (event >= EVENT_BCM) {
        return options.branch_sim != BRANCH_SIM_NO;
    }
    return event != EVENT_GI || layout_known();
}

void writer_event_names(Writer *writer)
{
    for (Event event = 0; event < EVENT_KINDS; event++) {
        if (writer_has_event(event)) {
            file_printf(writer->file, " %s", event_name(event));
        }
    }
}

void writer_number(Writer *writer, ULong number)
{
    file_put(writer->file, " ");
    file_number(writer->file, number);
}

void writer_start(Writer *writer, const HChar *kind)
{
    file_put(writer->file, RECORD_START);
    file_put(writer->file, kind);
}

void writer_costs(Writer *writer, const ULong *cost)
{
    for (Event event = 0; event < event_count(); event++) {
        if (writer_has_event(event)) {
            writer_number(writer, cost[event]);
        }
    }
}

void writer_record(Writer *writer, const HChar *format, ...)
{
    va_list arguments;

    writer_start(writer, "");
    va_start(arguments, format);
    file_vprintf(writer->file, format, arguments);
    va_end(arguments);
}

void writer_word(Writer *writer, const HChar *word)
{
    file_put(writer->file, " ");
    file_put(writer->file, word);
}

void writer_address(Writer *writer, ULong address)
{
    file_put(writer->file, " 0x");
    file_hex(writer->file, address, 1);
}
