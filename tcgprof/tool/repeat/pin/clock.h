/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The virtual clock of --deterministic=full, in nanoseconds since the first process began.
 *
 * It gains one for each instruction in thread_regs.progress and a fixed step at each reading, and
 * it jumps when every thread waits, or to where a child's was at its end. It never goes back.
 *
 * Where the scheduler runs at a lower level, its deadlines are on this clock too, though the
 * program reads the real one.
 */
#ifndef TCGPROF_REPEAT_PIN_CLOCK_H
#define TCGPROF_REPEAT_PIN_CLOCK_H

#include "base/options.h"
#include "host/syscall.h"
#include "valgrind/threads.h"

#define NEVER (~0ULL)
#define SECONDS_AT_START 1700000000 /* 14 November 2023 */

/* `stepped` is told of each step. */
void clock_start(void (*stepped)(ULong ns));
Bool clock_is_virtual(void);
void clock_first_translation(void);
void clock_forked_child(void);
void clock_before_exec(Inherited *inherited);

ULong clock_now(void);
ULong clock_real_now(void);

/* A reading by the program, as its monotonic clock shows it. */
ULong clock_read(void);

/* The step alone, for a call that the program may repeat until time has passed. */
void clock_step(void);

void clock_jump_to(ULong time);

/* Lets real time in, after which readings no longer repeat. */
void clock_follow_real_time(ULong ns);

/* The process has waited this long for an external event. The clock follows only if it has to. */
void clock_waited_outside(ULong ns);

/* Each is False if the time is malformed. `clock` is the id of one of the kernel's clocks. */
Bool clock_deadline_after(const struct vki_timespec *duration, ULong *deadline);
Bool clock_deadline_at(Int clock, const struct vki_timespec *time, ULong *deadline);

ULong clock_until(ULong deadline);

/* What the real `clock` will show after as long as there is to go until `deadline`. */
struct vki_timespec clock_real_time_at(Int clock, ULong deadline);

Bool clock_counts_cpu_time(Int clock);

/* Whether a time is more likely to be a date than a time since the machine started. */
Bool clock_is_date(const struct vki_timespec *time);

/* The process is ending; and it has waited for the child with this virtual id. */
void clock_process_ends(void);
void clock_child_ended(Int id);

Bool clock_before_syscall(Syscall *call);
void clock_after_syscall(Syscall *call);

#endif
