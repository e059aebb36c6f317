/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One profile on its way to a file: its events, and the ids of its names.
 *
 * Functions are numbered in order of their names, so nothing written depends on the order in which
 * things ran. All that the profile will mention must be declared before the first is written.
 */
#ifndef TCGPROF_OUTPUT_WRITER_H
#define TCGPROF_OUTPUT_WRITER_H

#include "base/arena.h"
#include "base/table.h"
#include "count/context.h"
#include "output/file.h"
#include "symbols/place.h"

#define RECORD_START "# tcgprof: "

typedef struct {
    OutputFile *file;
    UInt thread;        /* whose costs it holds, as in PlaceKey */
    Bool holds_process; /* it also holds what is not counted by thread */
    XArray *functions;  /* by id, from 1 */
    Bool *defined;      /* by function id */
    VgHashTable *objects;
    VgHashTable *files;
    VgHashTable *labels;
    VgHashTable *guest_insns; /* the numbers of their records, by place */
    VgHashTable *paths;       /* these three are for stacks.c */
    const struct Path *under;
    Arena arena;
    Table timed; /* for timeline.c */
} Writer;

void writer_declare(Writer *writer, Function *function);
void writer_number_functions(Writer *writer);
void writer_free(Writer *writer);

/* Each writes a line such as "fn=(3) main", with the name only the first time. */
void writer_function(Writer *writer, const HChar *key, const Function *function);
void writer_object(Writer *writer, const HChar *key, const HChar *name);
void writer_source(Writer *writer, const HChar *key, const HChar *name);

/* Zero if it has not been written. */
UInt writer_source_id(const Writer *writer, const HChar *name);

/* Numbers the `guest-insn` records as they are written. The second is 0 for a place without one. */
void writer_add_guest_insn(Writer *writer, const Place *place);
UInt writer_guest_insn_id(const Writer *writer, const Place *place);

/* Defines the label's kind and text if they are new, so it must not be called within a line. */
UInt writer_label_id(Writer *writer, const Label *label);

/* "-" if the program is not QEMU. */
const HChar *writer_phase_name(Phase phase);

Bool writer_has_event(Event event);
void writer_event_names(Writer *writer);

/* Each number after a space. */
void writer_costs(Writer *writer, const ULong *cost);

/* A space, and the number. */
void writer_number(Writer *writer, ULong number);
void writer_word(Writer *writer, const HChar *word);
void writer_address(Writer *writer, ULong address);

/* These two start one of our own records. The first is the quicker. */
void writer_start(Writer *writer, const HChar *kind);
void writer_record(Writer *writer, const HChar *format, ...) PRINTF_CHECK(2, 3);

/* Ends a line with a space and this text. */
void writer_end_text(Writer *writer, const HChar *text);

#endif
