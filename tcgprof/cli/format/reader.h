/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the parts of the reader share. read.c takes lines and the header, and calls read-body.c for
 * names and costs, and read-records.c for the `# tcgprof:` records. That hands some kinds on to
 * read-tables.c, read-stacks.c, read-code.c and migrate.c. All take fields with read-fields.c.
 *
 * The first failure is kept in `error`. After it the take_ functions return zeros, so a line can
 * be taken apart with one check at its end.
 */
#ifndef TCGPROF_FORMAT_READER_H
#define TCGPROF_FORMAT_READER_H

#include "format/build.h"

#define MAX_POSITIONS 3
#define NAMES_IN_PAGE 32 /* ids are dense, so this keeps their table in the cache */

typedef enum NameSpace {
    SPACE_OBJECT,
    SPACE_FILE,
    SPACE_FUNCTION,
    SPACE_COUNT,
} NameSpace;

typedef struct Name {
    const char *text;   /* NULL while the id is not defined */
    Function *function; /* what a function's id last stood for */
} Name;

/* A path of calls that the file names once. The contexts are those that it last stood for. */
typedef struct CallPath {
    struct CallPath *parent;
    Function *function;
    Phase phase;
    const Label *labels;
    const Label *counted;
    Context *contexts[2]; /* below (root), and below the context of an `under` record */
    guint scopes[2];      /* the value of Reader.scopes when each was made */
} CallPath;

typedef struct Reader {
    Profile *profile;
    ReadFlags flags;
    GError *error;
    guint64 line_number;
    char *cursor; /* the rest of the line */

    gboolean is_callgrind;                    /* not Cachegrind's simpler dialect */
    gboolean is_closed;                       /* the totals have been read, and nothing since */
    Count earlier_totals[PROFILE_MAX_EVENTS]; /* of the parts before this one */
    guint n_positions;
    int address_position; /* these two are -1 if absent */
    int line_position;

    GHashTable *names[SPACE_COUNT]; /* id / NAMES_IN_PAGE -> so many of Name */
    Name uncompressed;
    GHashTable *functions_by_name; /* Cachegrind only, whose fl= splits a function */
    guint64 position[MAX_POSITIONS];
    const char *object;
    const char *function_file; /* fl= */
    const char *file;          /* fl=, fi= or fe= */
    Function *function;
    FunctionFile *portion; /* of `function` and `file`; NULL until it is needed */

    const char *callee_object; /* these two are NULL unless given for the next cfn= */
    const char *callee_file;
    Function *callee;
    gboolean in_call; /* the next line has the cost of `calls` calls */
    Count calls;
    gboolean is_continued; /* the next calls= stands for none */

    const char *jump_file; /* NULL unless given for the next jump */
    gboolean jump_leaves;  /* for another function */
    gboolean in_jump;      /* the next line says where `jump` starts */
    Jump jump;

    guint format;      /* the file's, or 0 if it has not said */
    Dimensions scope;  /* from the last `program`, `process`, `thread` and `guest-` records */
    GPtrArray *labels; /* Label, by id */
    GPtrArray *paths;  /* CallPath, by id */
    void (*read_row)(struct Reader *reader); /* of the table that is open */
    const Label *cause;                      /* these three are what its rows have in common */
    Privilege privilege;
    Context *under;  /* what rows hang from, or NULL for (root) */
    guint scopes[2]; /* how many `thread` and `under` records have opened one */
    Count stack_totals[PROFILE_MAX_EVENTS];
    GPtrArray *translator; /* Context: for migrate.c */
} Reader;

/* A table of these ends with a zeroed one. `read` starts with the cursor after the kind. */
typedef struct RecordReader {
    const char *kind;
    void (*read)(Reader *reader);
} RecordReader;

void reader_fail(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Skips blanks, and says whether anything is left. */
gboolean reader_has_more(Reader *reader);

/* Decimal, or hexadecimal after 0x. */
guint64 take_number(Reader *reader);
Count take_count(Reader *reader);

/* Up to one count per event, to the end of the line; the missing ones are zero. */
void take_costs(Reader *reader, Count *costs);

/* The next word, which lasts as long as the line; "" if there is none. */
const char *take_word(Reader *reader);

/* The rest of the line, interned. */
const char *take_text(Reader *reader);

/* An empty Name, for an id that is being defined. */
Name *reader_define(Reader *reader, NameSpace space, guint64 id);

/* What an id was defined as, or NULL after a failure. */
Name *reader_name(Reader *reader, NameSpace space, guint64 id);

/* The fields of records. The pointers are NULL after a failure. */
guint take_choice(Reader *reader, Choices choices);
const char *take_interned_word(Reader *reader);
Function *take_function(Reader *reader);
Function *take_optional_function(Reader *reader); /* 0 stands for none */
const char *take_file(Reader *reader);

/* Unlike a cost line, a record has every count. */
void take_all_costs(Reader *reader, Count *costs);

/* The item with an id, counted from 1, or NULL after a failure. */
gpointer reader_item(Reader *reader, const GPtrArray *items, guint64 id, const char *kind);

/* Fails unless the id is that of the next of `items`. */
void take_next_id(Reader *reader, const GPtrArray *items, const char *kind);

void read_cost_line(Reader *reader);

/* `key=`, with the cursor after it. FALSE if the format has no such key. */
gboolean read_assignment(Reader *reader, const char *key);

/* With the cursor at the record's kind. */
void read_record(Reader *reader);

extern const RecordReader timeline_records[], table_records[], stack_records[], code_records[],
    format_1_records[];

/* With the cursor after the "#+" that declares a stack, or the "#=" that begins a row. */
void read_stack(Reader *reader);
void read_translated_row(Reader *reader);

/* Fails unless `sum`, with `costs` added to it, is within the profile's totals. */
void reader_check_costs(Reader *reader, Count *sum, const Count *costs);

/* Adds a record that has only Ir, which must be within the profile's total. */
void reader_add_ir(Reader *reader, RecordKind kind, const Dimensions *at, Count calls, Count ir);

/* The last Process, or NULL after a failure. */
Process *reader_last_process(Reader *reader);

/* The last GuestInsn, or NULL after a failure. */
GuestInsn *reader_last_insn(Reader *reader);

/* From env, which may be negative. */
gint32 take_offset(Reader *reader);

/* "exit 3", "signal 9", "exec"...; `code` gets the number. */
Ending take_ending(Reader *reader, guint *code);

/* Completes a profile that was read from a file of format 1. */
void migrate_finish(Reader *reader);

#endif
