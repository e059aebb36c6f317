/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A profile as tables of cost. A row has some dimensions, and counts. Every report chooses a table
 * that has the dimensions it needs, filters its rows, and groups them.
 */
#ifndef TCGPROF_QUERY_ROWS_H
#define TCGPROF_QUERY_ROWS_H

#include "format/profile.h"

/* What a row can say of its cost. A set of these is a guint. */
typedef enum Dimension {
    DIM_PROCESS = 1 << 0,
    DIM_THREAD = 1 << 1,
    DIM_PROGRAM = 1 << 2,
    DIM_PHASE = 1 << 3,
    DIM_FUNCTION = 1 << 4,
    DIM_FILE = 1 << 5,
    DIM_LINE = 1 << 6,
    DIM_INLINED = 1 << 7,
    DIM_HELPER = 1 << 8,
    DIM_GUEST = 1 << 9,
    DIM_CAUSE = 1 << 10,  /* of one kind */
    DIM_LABELS = 1 << 11, /* causes of every kind at once */
    DIM_STACK = 1 << 12,
    DIM_GUEST_ADDRESS = 1 << 13,
    DIM_INSN = 1 << 14,
    DIM_OP = 1 << 15,
    DIM_FIELD = 1 << 16,
    DIM_TB = 1 << 17,
    DIM_TIMELINE = 1 << 18,  /* the interval, the mark, the vCPU and the guest's process */
    DIM_OFF_STACK = 1 << 19, /* a kind of cause that is on no stack */
} Dimension;

/* What a row's calls are a count of. A report of several keys shows the first that one counts. */
typedef enum Counted {
    COUNTS_FUNCTION_CALLS = 1 << 0,
    COUNTS_CAUSES = 1 << 1, /* those in Row.counted_labels */
    COUNTS_OPS = 1 << 2,
    COUNTS_HELPER_CALLS = 1 << 3,
    COUNTS_TB_RUNS = 1 << 4,
    COUNTS_GUEST_CALLS = 1 << 5,
    COUNTS_TRANSLATIONS = 1 << 6,
    COUNTS_GI = 1 << 7, /* for a key: it counts guest instructions instead */
} Counted;

/* Any of its costs can be NULL. */
typedef struct Row {
    Dimensions at;
    const Count *cost;      /* the rows of a table never overlap in this */
    const Count *self;      /* the part of it that is in the row's own code */
    const Count *inclusive; /* with all that this code calls */
    Count calls;
    guint counted;
    const Label *counted_labels;
    const char *file; /* of the source or, with an address, of the guest */
    guint64 line;
    guint64 address;
    const Tb *tb;
    const Context *context;
} Row;

/* One pass over a table. */
typedef struct Scan {
    const Profile *profile;
    guint needs;       /* Dimension */
    const char *cause; /* the kind that DIM_CAUSE is about */
    void (*visit)(const Row *row, gpointer data);
    gpointer data;
} Scan;

typedef enum TableFlags {
    TABLE_HAS_IR_ONLY = 1 << 0,
    TABLE_HAS_NO_GI = 1 << 1,
    TABLE_IS_NARROWED = 1 << 2,     /* by profile_narrow(), so it needs no filter after that */
    TABLE_NEEDS_RECORDS = 1 << 3,   /* which Callgrind's files lack */
    TABLE_IS_OF_WHOLE_RUN = 1 << 4, /* it cannot be filtered at all */
    TABLE_IS_PARTIAL = 1 << 5,      /* its own rows are only a part of each program's cost */
    TABLE_HAS_TIME = 1 << 6,        /* even if it has Ir only */
    TABLE_HAS_NO_SAMPLES = 1 << 7,  /* it has every event that is counted, and no other */
} TableFlags;

typedef struct CostTable {
    void (*scan)(const Scan *scan);
    guint dimensions;
    guint joint_dimensions; /* the further ones that it has, unless has_separate_tables */
    ReadFlags read_flags;
    guint flags; /* TableFlags */
} CostTable;

/*
 * The first table with the dimensions that the `keys` and the `conditions` need, or NULL. With no
 * profile, it is that of one which was recorded with everything.
 */
const CostTable *cost_table_for(const Profile *profile, guint keys, guint conditions);

/* The table of stacks. Its rows are the contexts, in order. */
extern const CostTable *const stacks_table;
/* Shows every row. If programs or threads are needed, the rows add up to the cost of each. */
void cost_table_scan(const CostTable *table, const Scan *scan);

guint cost_table_dimensions(const CostTable *table, const Profile *profile);

gboolean cost_table_has_event(const CostTable *table, const Profile *profile, guint event);

#endif
