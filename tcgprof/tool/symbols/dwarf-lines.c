/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/dwarf-lines.h"

#include "base/names.h"
#include "symbols/dwarf-inlines.h"

/* DW_LNS_*, DW_LNE_* and DW_LNCT_*. */
enum {
    OP_EXTENDED = 0,
    OP_COPY = 1,
    OP_ADVANCE_PC = 2,
    OP_ADVANCE_LINE = 3,
    OP_SET_FILE = 4,
    OP_CONST_ADD_PC = 8,
    OP_FIXED_ADVANCE_PC = 9,
    EXTENDED_END_SEQUENCE = 1,
    EXTENDED_SET_ADDRESS = 2,
    CONTENT_PATH = 1,
    CONTENT_DIRECTORY_INDEX = 2,
};

/* A folder or a file. */
typedef struct {
    const HChar *name;
    ULong folder;
    const HChar *path; /* of a file, once it is asked for */
} TableEntry;

typedef struct {
    ULong offset;
    DwarfFormat format;
    DwarfCursor names;
    const UChar *operand_counts; /* by opcode, from 1 */
    UChar insn_bytes;
    UChar line_range;
    UChar opcode_base;
    Int line_base;
    DwarfUnit *unit;
    XArray *folders;
    XArray *files;
} LineTable;

/* It lasts up to the next row. */
typedef struct {
    ULong address;
    UInt line;
    UInt file;
} Row;

typedef struct {
    Range bounds;
    LineTable *table;
    DwarfCursor program;
    XArray *rows;
} Sequence;

/* As in Callgrind, a row that repeats the line number before it stays in that row's file. */
static void add_row(XArray *rows, const Row *row)
{
    Word count = array_size(rows);

    if (count > 0 && ((const Row *)VG_(indexXA)(rows, count - 1))->address >= row->address) {
        VG_(dropTailXA)(rows, 1);
        count--;
    }
    if (count == 0 || ((const Row *)VG_(indexXA)(rows, count - 1))->line != row->line) {
        VG_(addToXA)(rows, row);
    }
}

/* True at the end of a sequence. */
static Bool run_extended(DwarfCursor *cursor, Row *row)
{
    ULong size = dwarf_take_uleb128(cursor);
    ULong opcode = size ? dwarf_take(cursor, 1) : 0;

    if (opcode == EXTENDED_SET_ADDRESS && size == 1 + DWARF_ADDRESS_BYTES) {
        row->address = dwarf_take(cursor, DWARF_ADDRESS_BYTES);
    } else if (size) {
        dwarf_skip(cursor, size - 1);
    }
    return opcode == EXTENDED_END_SEQUENCE;
}

static void run_standard(const LineTable *table, DwarfCursor *cursor, UInt opcode, Row *row)
{
    switch (opcode) {
    case OP_ADVANCE_PC:
        row->address += dwarf_take_uleb128(cursor) * table->insn_bytes;
        break;
    case OP_ADVANCE_LINE:
        row->line += dwarf_take_sleb128(cursor);
        break;
    case OP_SET_FILE:
        row->file = dwarf_take_uleb128(cursor);
        break;
    case OP_CONST_ADD_PC:
        row->address += (ULong)((255 - table->opcode_base) / table->line_range) * table->insn_bytes;
        break;
    case OP_FIXED_ADVANCE_PC:
        row->address += dwarf_take(cursor, 2);
        break;
    default:
        for (UInt i = table->operand_counts[opcode - 1]; i > 0; i--) {
            dwarf_take_uleb128(cursor);
        }
    }
}

/* Returns its bounds, and adds its rows to `rows` if that is given. */
static Range run_sequence(const LineTable *table, DwarfCursor *cursor, XArray *rows)
{
    Row row = {0, 1, 1};
    ULong start = ~0ULL;

    while (dwarf_has_more(cursor)) {
        UInt opcode = *cursor->at++;

        if (opcode >= table->opcode_base) {
            UInt step = opcode - table->opcode_base;

            row.address += (ULong)(step / table->line_range) * table->insn_bytes;
            row.line += table->line_base + step % table->line_range;
        } else if (opcode == OP_EXTENDED && run_extended(cursor, &row)) {
            return (Range){start, row.address};
        } else if (opcode != OP_COPY) {
            if (opcode != OP_EXTENDED) {
                run_standard(table, cursor, opcode, &row);
            }
            continue;
        }
        start = MIN(start, row.address);
        if (rows) {
            add_row(rows, &row);
        }
    }
    return (Range){0, 0};
}

/* Leaves the cursor at the table's program. False if that cannot be read. */
static Bool read_header(LineTable *table, DwarfCursor *cursor)
{
    ULong version = dwarf_take(cursor, 2);

    table->format.version = version;
    dwarf_skip(cursor, version >= 5 ? 2 : 0); /* the sizes of addresses and segments */

    ULong header_bytes = dwarf_take(cursor, table->format.offset_bytes);
    DwarfCursor header = *cursor;

    dwarf_skip(cursor, header_bytes);
    table->insn_bytes = dwarf_take(&header, 1);
    dwarf_skip(&header, version >= 4 ? 2 : 1); /* operations per instruction, and is_stmt */
    table->line_base = (Int)(dwarf_take(&header, 1) ^ 0x80) - 0x80;
    table->line_range = dwarf_take(&header, 1);
    table->opcode_base = dwarf_take(&header, 1);
    table->operand_counts = header.at;
    if (version < 2 || version > 5 || !table->line_range ||
        !dwarf_skip(&header, table->opcode_base - 1ULL)) {
        dwarf_fail(cursor);
        return False;
    }
    table->names = header;
    return True;
}

static void list_sequences(DwarfFile *file)
{
    DwarfCursor tables = dwarf_cursor(file, DEBUG_LINE, 0);
    const UChar *section = tables.at;

    file->sequences = array_new("tcgprof.sequences", sizeof(Sequence));
    while (dwarf_has_more(&tables)) {
        LineTable *table = VG_(perm_malloc)(sizeof *table, vg_alignof(LineTable));

        *table = (LineTable){.offset = tables.at - section, .format.file = file};

        DwarfCursor cursor = dwarf_take_block(&tables, &table->format.offset_bytes);
        Bool is_readable = read_header(table, &cursor);

        while (is_readable && dwarf_has_more(&cursor)) {
            Sequence sequence = {.table = table, .program = cursor};

            sequence.bounds = run_sequence(table, &cursor, NULL);
            /* The linker leaves code that it dropped at zero. */
            if (sequence.bounds.start && sequence.bounds.start < sequence.bounds.end) {
                VG_(addToXA)(file->sequences, &sequence);
            }
        }
    }
    array_sort(file->sequences, range_order);
}

/* From DWARF 5 on, a list says how its entries are laid out. */
static void take_entries(const LineTable *table, DwarfCursor *cursor, XArray *entries)
{
    ULong field_count = dwarf_take(cursor, 1);
    DwarfCursor layout = *cursor;

    for (ULong i = 0; i < 2 * field_count; i++) {
        dwarf_take_uleb128(cursor);
    }
    for (ULong count = dwarf_take_uleb128(cursor); count > 0; count--) {
        TableEntry entry = {"", 0, NULL};
        DwarfCursor fields = layout;
        const UChar *start = cursor->at;

        for (ULong i = 0; i < field_count; i++) {
            ULong content = dwarf_take_uleb128(&fields);
            DwarfValue value =
                dwarf_take_value(cursor, &table->format, dwarf_take_uleb128(&fields));

            if (content == CONTENT_PATH) {
                entry.name = dwarf_string(&table->format, value);
            } else if (content == CONTENT_DIRECTORY_INDEX) {
                entry.folder = value.number;
            }
        }
        if (cursor->at == start) {
            return;
        }
        VG_(addToXA)(entries, &entry);
    }
}

/* Before that, both lists count from 1, and folder 0 is the compiler's. */
static void take_old_entries(LineTable *table, DwarfCursor *cursor)
{
    const DwarfUnit *unit = dwarf_unit_of_table(table->format.file, table->offset);
    TableEntry entry = {"", 0, NULL};

    VG_(addToXA)(table->files, &entry);
    entry.name = unit ? dwarf_string(&unit->format, unit->top.values[DIE_COMP_DIR]) : "";
    do {
        VG_(addToXA)(table->folders, &entry);
    } while ((entry.name = dwarf_take_string(cursor))[0]);
    while ((entry.name = dwarf_take_string(cursor))[0]) {
        entry.folder = dwarf_take_uleb128(cursor);
        dwarf_take_uleb128(cursor); /* its time */
        dwarf_take_uleb128(cursor); /* its size */
        VG_(addToXA)(table->files, &entry);
    }
}

static const HChar *folder_path(const LineTable *table, ULong index)
{
    if (index >= (ULong)array_size(table->folders)) {
        return "";
    }

    const HChar *base = ((const TableEntry *)VG_(indexXA)(table->folders, 0))->name;
    const HChar *name = ((const TableEntry *)VG_(indexXA)(table->folders, (Word)index))->name;

    return name[0] == '/' || !base[0] || VG_(strcmp)(name, base) == 0
               ? name
               : name_printf("%s/%s", base, name);
}

static const HChar *file_path(LineTable *table, UInt index)
{
    if (!table->files) {
        table->folders = array_new("tcgprof.folders", sizeof(TableEntry));
        table->files = array_new("tcgprof.files", sizeof(TableEntry));
        if (table->format.version >= 5) {
            take_entries(table, &table->names, table->folders);
            take_entries(table, &table->names, table->files);
        } else {
            take_old_entries(table, &table->names);
        }
    }
    if (index >= array_size(table->files)) {
        return name_unknown();
    }

    TableEntry *file = VG_(indexXA)(table->files, index);

    if (!file->path) {
        file->path = file->name[0] ? name_tidy_path(folder_path(table, file->folder), file->name)
                                   : name_unknown();
    }
    return file->path;
}

static Sequence *find_sequence(DwarfFile *file, ULong address)
{
    if (!file->sequences) {
        list_sequences(file);
    }
    return ranges_find(file->sequences, address);
}

static const Row *find_row(Sequence *sequence, ULong address)
{
    if (!sequence->rows) {
        sequence->rows = array_new("tcgprof.rows", sizeof(Row));
        run_sequence(sequence->table, &sequence->program, sequence->rows);
    }
    /* A row starts with its address, which is all that the search reads of a range. */
    return VG_(indexXA)(sequence->rows, MAX(ranges_search(sequence->rows, address), 0));
}

SourcePlace dwarf_source_at(DwarfFile *file, ULong address, Bool with_inlined)
{
    Sequence *sequence =
        file && range_holds(file->text, address) ? find_sequence(file, address) : NULL;

    if (!sequence) {
        return (SourcePlace){name_unknown(), NULL, 0};
    }

    LineTable *table = sequence->table;
    const Row *row = find_row(sequence, address);

    if (with_inlined && !table->unit) {
        table->unit = dwarf_unit_of_table(file, table->offset);
    }
    return (SourcePlace){
        .file = file_path(table, row->file),
        .inlined = with_inlined && table->unit ? dwarf_inlined_at(table->unit, address) : NULL,
        .line = row->line,
    };
}

SourcePlace dwarf_function_source_at(DwarfFile *file, ULong address, Bool with_inlined)
{
    SourcePlace place = dwarf_source_at(file, address, with_inlined);
    LineTable *table = place.inlined ? find_sequence(file, address)->table : NULL;
    InlinedCall call = table ? dwarf_inlined_call_at(table->unit, address) : (InlinedCall){0};

    return call.line ? (SourcePlace){file_path(table, call.file), NULL, call.line} : place;
}

DwarfUnit *dwarf_unit_at(DwarfFile *file, ULong address)
{
    const Sequence *sequence = file ? find_sequence(file, address) : NULL;

    return sequence ? dwarf_unit_of_table(file, sequence->table->offset) : NULL;
}
