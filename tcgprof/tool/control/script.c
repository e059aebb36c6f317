/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/script.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "base/notes.h"
#include "count/count.h"
#include "count/drain.h"
#include "count/thread.h"
#include "count/timeline.h"
#include "output/channel.h"
#include "qemu/program.h"
#include "repeat/audit/descriptors.h"
#include "symbols/memo.h"
#include "valgrind/core.h"
#include "valgrind/threads.h"

enum {
    KEPT_LINES = 8,
    KEPT_LINE_BYTES = 120,
    /* An echo may hold this many bytes of the terminal's own in a row. */
    MOST_STRAY_BYTES = 16,
};

typedef struct {
    UInt step; /* the next of options.script */
    UInt mark; /* the last of options.marks that was read, from 1; or 0 */
    Bool has_begun;
    Bool is_over;
    UInt line_count;
    HChar lines[KEPT_LINES][KEPT_LINE_BYTES];
} Progress;

static Progress *progress; /* shared; NULL without a script */
static UInt own_mark;
static Bool has_begun;
static Int keyboard = -1;

/* A machine's terminal repeats what is typed. This is the last line, and what is left to repeat. */
static const HChar *typed;
static const HChar *echo = "";
static UInt stray_bytes;

static const ScriptStep *next_step(void)
{
    return progress->step < array_size(options.script)
               ? VG_(indexXA)(options.script, progress->step)
               : NULL;
}

static void type_lines(void)
{
    for (const ScriptStep *step; (step = next_step()) && step->is_typed; progress->step++) {
        const HChar *line = name_printf("%s\n", step->text);

        if (VG_(write)(keyboard, line, (Int)VG_(strlen)(line)) < 0) {
            core_take_signal(VKI_SIGPIPE, NULL);
        }
        typed = step->text;
        echo = program.mode == QEMU_SYSTEM ? typed : "";
        stray_bytes = 0;
    }
}

static void make_keyboard(void)
{
    Int ends[2];

    if (VG_(pipe)(ends) != 0 || (keyboard = core_hide_descriptor(ends[1])) < 0) {
        options_refuse("--send", "Valgrind has no descriptor to spare. Raise ulimit -n.");
    }
    if (ends[0] != 0) {
        VG_(dup2)(ends[0], 0);
        VG_(close)(ends[0]);
    }
    descriptor_is_inside(0);
}

void script_start(void)
{
    Bool types = False;

    if (!options.from && !options.until && !options.marks && !options.script) {
        return;
    }
    memo_make();
    progress = memo_find(hash_bytes(HASH_START, "script", sizeof "script"), sizeof *progress);
    if (!progress) {
        options_refuse("--from, --until, --mark, --expect or --send",
                       "These options keep their progress in a small file in memory, which could "
                       "not be made. Raise ulimit -n and -f.");
    }
    for (Word i = 0; i < array_size(options.script); i++) {
        types |= ((const ScriptStep *)VG_(indexXA)(options.script, i))->is_typed;
    }
    if (options.keyboard >= 0) {
        keyboard = core_hide_descriptor((Int)options.keyboard);
    } else if (types && !options.inherited.exec_count) {
        make_keyboard();
        type_lines();
    }
    has_begun = !options.from || progress->has_begun;
    threads_enable(has_begun && options.instr_atstart);
    script_catch_up();
}

Bool script_is_given(void)
{
    return progress != NULL;
}

void script_catch_up(void)
{
    if (!progress) {
        return;
    }
    if (progress->has_begun && !has_begun) {
        has_begun = True;
        count_zero();
        timeline_start();
        threads_enable(True);
    }
    if (progress->mark != own_mark) {
        own_mark = progress->mark;
        drain_for_timeline();
        timeline_mark(list_at(options.marks, own_mark - 1));
    }
    /* Without --until, the end of its input is what ends a shell. */
    if (keyboard >= 0 && !next_step() && !options.until) {
        VG_(close)(keyboard);
        keyboard = -1;
    }
}

static Bool is_echo(HChar byte)
{
    if (*echo && byte == *echo) {
        echo++;
        stray_bytes = 0;
        return True;
    }
    if (++stray_bytes > MOST_STRAY_BYTES || (byte == '\n' && echo == typed)) {
        echo = "";
    }
    return False;
}

static Bool has_appeared(const HChar *text, const HChar *tail, UInt length)
{
    SizeT size = text ? VG_(strlen)(text) : 0;

    return size && size <= length && text[size - 1] == tail[length - 1] &&
           VG_(memcmp)(tail + length - size, text, size) == 0;
}

/* Text that is only the echo of what was typed is no answer to it. */
static Bool is_answered(const HChar *text, const HChar *tail, UInt length, Bool is_in_echo)
{
    return has_appeared(text, tail, length) && !(is_in_echo && VG_(strstr)(typed, text));
}

void script_read(const HChar *tail, UInt length)
{
    if (!progress) {
        return;
    }

    Bool is_in_echo = is_echo(tail[length - 1]);
    const ScriptStep *step = next_step();

    if (has_begun && !step && is_answered(options.until, tail, length, is_in_echo)) {
        progress->is_over = True;
    }
    progress->has_begun |= has_appeared(options.from, tail, length);
    for (Word i = 0; i < array_size(options.marks); i++) {
        if (has_appeared(list_at(options.marks, i), tail, length)) {
            progress->mark = i + 1;
            own_mark = 0;
        }
    }
    if (step && is_answered(step->text, tail, length, is_in_echo)) {
        progress->step++;
        type_lines();
    }
    script_catch_up();
}

void script_note_line(const HChar *line)
{
    if (progress) {
        VG_(strncpy)
        (progress->lines[progress->line_count++ % KEPT_LINES], line, KEPT_LINE_BYTES - 1);
    }
}

Bool script_is_over(void)
{
    return progress && progress->is_over;
}

static const HChar *missing_text(void)
{
    if (next_step()) {
        return name_printf("--expect '%s'", next_step()->text);
    }
    if (options.from && !progress->has_begun) {
        return name_printf("--from '%s'", options.from);
    }
    return options.until && !progress->is_over ? name_printf("--until '%s'", options.until) : NULL;
}

/* The lines may hold secrets, so the profile does not get them. */
Bool script_check(void)
{
    const HChar *missing = progress ? missing_text() : NULL;

    if (!missing) {
        return True;
    }

    const HChar *message =
        name_printf("the text of %s never appeared. %s", missing,
                    progress->line_count ? "The last lines were:"
                                         : "The program wrote nothing to its console.");

    for (UInt i = progress->line_count - MIN(progress->line_count, KEPT_LINES);
         i < progress->line_count; i++) {
        message = name_printf("%s\n    %s", message, progress->lines[i % KEPT_LINES]);
    }
    note_incomplete("the text of %s never appeared.", missing);
    if (channel_is_open()) {
        channel_send("unseen", message, VG_(strlen)(message));
    } else {
        VG_(umsg)("tcgprof: error: %s\n", message);
    }
    return False;
}

void script_hand_down(void)
{
    if (keyboard >= 0) {
        core_keep_across_exec(keyboard);
        options_pass_on(name_printf("--tcgprof-keyboard=%d", keyboard));
    }
}
