/* What the writers of a table share: table-text.c, table-markdown.c and table-data.c. */
#ifndef TCGPROF_TABLE_TABLE_FORMATS_H
#define TCGPROF_TABLE_TABLE_FORMATS_H

#include "table/table.h"

/* With the footer. */
guint table_n_all_rows(const Table *table);

static inline const Column *table_column(const Table *table, guint column)
{
    return &g_array_index(table->columns, Column, column);
}

static inline const Cell *table_cell(const Table *table, guint row, guint column)
{
    return &g_array_index(table->cells, Cell, row * table->columns->len + column);
}

/* As people read it. The caller frees it. */
char *cell_to_text(const Cell *cell);

void table_write_text(const Table *table, FILE *out);
void table_write_markdown(const Table *table, FILE *out);
void table_write_csv(const Table *table, FILE *out);
void table_write_json(const Table *table, FILE *out);

#endif
