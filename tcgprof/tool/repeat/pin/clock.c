/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/clock.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_threadstate.h"

#include "base/options.h"
#include "count/progress.h"
#include "qemu/program.h"
#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/id-table.h"
#include "repeat/pin/ids.h"

#define STEP_NS 10000ULL
#define TICK_NS (10 * NS_PER_MS) /* the unit of times() */
#define DATE_AT_START (SECONDS_AT_START * NS_PER_SECOND)
#define UPTIME_AT_START (1000 * NS_PER_SECOND)
#define LONGEST_SECONDS 7000000000LL /* anything later is never */

/*
 * A program that keeps reading the clock between waits for an external event may be looping until
 * time is up. After this many such readings its waits are counted, or it might never finish.
 */
#define PATIENT_READINGS 32

typedef enum {
    COUNTS_NOTHING,
    COUNTS_DATE,
    COUNTS_UPTIME,
    COUNTS_CPU_TIME
} ClockKind;

static void (*report_step)(ULong ns);
static ULong skipped_ns; /* the clock, less thread_regs.progress and the steps */
static ULong stepped_ns;
static ULong cpu_origin;
static ULong uncounted_ns;
static ULong readings_after_waits;
static Bool follows_real_time;

static ClockKind kind_of(Int clock)
{
    static const ClockKind kinds[] = {
        COUNTS_DATE,   COUNTS_UPTIME, COUNTS_CPU_TIME, COUNTS_CPU_TIME, COUNTS_UPTIME,  COUNTS_DATE,
        COUNTS_UPTIME, COUNTS_UPTIME, COUNTS_DATE,     COUNTS_UPTIME,   COUNTS_NOTHING, COUNTS_DATE,
    };

    /* A negative id holds the id of a process or thread, or, if it ends in 3, a descriptor. */
    if (clock < 0) {
        return (clock & 7) == 3 ? COUNTS_NOTHING : COUNTS_CPU_TIME;
    }
    return (UInt)clock < COUNT_OF(kinds) ? kinds[clock] : COUNTS_NOTHING;
}

Bool clock_is_virtual(void)
{
    return options.deterministic == DETERMINISTIC_FULL;
}

ULong clock_now(void)
{
    return thread_regs.progress + stepped_ns + skipped_ns;
}

static ULong shown_by(ClockKind kind)
{
    if (kind == COUNTS_CPU_TIME) {
        return thread_regs.progress + stepped_ns - cpu_origin;
    }
    return clock_now() + (kind == COUNTS_DATE ? DATE_AT_START : UPTIME_AT_START);
}

static ULong real_time(Int clock)
{
    struct vki_timespec time = {0};

    core_syscall(__NR_clock_gettime, clock, (UWord)&time, 0, 0, 0, 0);
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

ULong clock_real_now(void)
{
    return real_time(VKI_CLOCK_MONOTONIC);
}

void clock_start(void (*stepped)(ULong ns))
{
    report_step = stepped;
    skipped_ns = options.inherited.clock_ns;
}

void clock_before_exec(Inherited *inherited)
{
    inherited->clock_ns = clock_now();
}

void clock_first_translation(void)
{
    /* How often QEMU read the clock while it started depends on its build. */
    if (program.mode == QEMU_USER) {
        clock_jump_to(options.inherited.clock_ns + NS_PER_SECOND);
        cpu_origin = thread_regs.progress + stepped_ns;
    }
}

void clock_forked_child(void)
{
    cpu_origin = thread_regs.progress + stepped_ns;
}

void clock_step(void)
{
    if (report_step) {
        stepped_ns += STEP_NS;
        report_step(STEP_NS);
    }
}

void clock_jump_to(ULong time)
{
    skipped_ns += clock_until(time);
}

void clock_follow_real_time(ULong ns)
{
    skipped_ns += ns;
    follows_real_time = True;
}

void clock_waited_outside(ULong ns)
{
    uncounted_ns += ns;
}

static ULong take_reading(ClockKind kind)
{
    if (uncounted_ns >= NS_PER_MS && ++readings_after_waits > PATIENT_READINGS) {
        clock_follow_real_time(uncounted_ns);
    }
    uncounted_ns = 0;

    /* A process that has heard from a relative may have been told the time. */
    ULong latest = id_table_share_clock(clock_now() + STEP_NS);
    if (noise_seen(NOISE_INPUT) || noise_seen(NOISE_SIGNAL) || noise_seen(NOISE_OUTSIDE) ||
        noise_seen(NOISE_FORK)) {
        clock_jump_to(latest - STEP_NS);
    }
    if (follows_real_time && kind != COUNTS_CPU_TIME) {
        noise_add(NOISE_CLOCK);
    }
    clock_step();
    return shown_by(kind);
}

ULong clock_read(void)
{
    return take_reading(COUNTS_UPTIME);
}

static Bool deadline_from(ULong origin, const struct vki_timespec *time, ULong *deadline)
{
    if (!time || time->tv_sec < 0 || (ULong)time->tv_nsec >= NS_PER_SECOND) {
        return False;
    }

    ULong ns = time->tv_sec * NS_PER_SECOND + time->tv_nsec;

    *deadline = clock_now() + (ns - MIN(ns, origin));
    if (time->tv_sec > LONGEST_SECONDS || *deadline > LONGEST_SECONDS * NS_PER_SECOND) {
        *deadline = NEVER;
    }
    return True;
}

Bool clock_deadline_after(const struct vki_timespec *duration, ULong *deadline)
{
    return deadline_from(0, duration, deadline);
}

Bool clock_deadline_at(Int clock, const struct vki_timespec *time, ULong *deadline)
{
    return kind_of(clock) != COUNTS_NOTHING &&
           deadline_from(clock_is_virtual() ? shown_by(kind_of(clock)) : real_time(clock), time,
                         deadline);
}

ULong clock_until(ULong deadline)
{
    return deadline - MIN(deadline, clock_now());
}

struct vki_timespec clock_real_time_at(Int clock, ULong deadline)
{
    return timespec_of(deadline == NEVER ? NEVER : real_time(clock) + clock_until(deadline));
}

Bool clock_counts_cpu_time(Int clock)
{
    return kind_of(clock) == COUNTS_CPU_TIME;
}

Bool clock_is_date(const struct vki_timespec *time)
{
    return time->tv_sec > SECONDS_AT_START / 2;
}

void clock_process_ends(void)
{
    id_table_note_end((IdPair){(Int)ids_process(), VG_(getpid)()}, MAX(clock_now(), 1));
}

void clock_child_ended(Int id)
{
    ULong end = id_table_end_of(id);

    /* It was killed or stopped, or it went on without the tool. */
    if (!end) {
        noise_add(NOISE_OUTSIDE);
        return;
    }
    clock_jump_to(end);
    uncounted_ns = 0;
}

/* A negative id of a CPU clock holds its owner's id, inverted, above three bits. */
static Bool is_anothers(Int clock)
{
    UInt owner = ~(clock >> 3);

    return clock < 0 && owner && owner != ids_process() &&
           ids_find_thread(owner) == VG_INVALID_THREADID;
}

static struct vki_timeval timeval_of(ULong ns)
{
    return (struct vki_timeval){(Long)(ns / NS_PER_SECOND), (Long)(ns % NS_PER_SECOND / 1000)};
}

static Bool get_time(Syscall *call)
{
    ClockKind kind = kind_of((Int)call->args[0]);
    struct vki_timespec *time = call_output(call, 1, sizeof *time);

    if (time && kind == COUNTS_CPU_TIME && is_anothers((Int)call->args[0])) {
        noise_add(NOISE_CLOCK);
        return False;
    }
    if (!time || kind == COUNTS_NOTHING) {
        return False;
    }
    *time = timespec_of(take_reading(kind));
    return call_answer(call, 0);
}

Bool clock_before_syscall(Syscall *call)
{
    return call->number == __NR_clock_gettime && get_time(call);
}

/* These follow a call that succeeded, so a pointer that is not null is good. */
static void replace(UWord address, const void *value, SizeT size)
{
    if (address) {
        VG_(memcpy)((void *)address, value, size);
    }
}

static void replace_usage(UWord address, ULong cpu_ns)
{
    replace(address, &(struct vki_rusage){.ru_utime = timeval_of(cpu_ns)},
            sizeof(struct vki_rusage));
}

/* A clock that is in step, and that nothing has ever adjusted. */
static void replace_timex(Syscall *call)
{
    struct vki_timex *state = (struct vki_timex *)call_value(call, ARG_TIMEX);

    *state = (struct vki_timex){.modes = state->modes,
                                .precision = state->precision,
                                .tolerance = state->tolerance,
                                .time = timeval_of(take_reading(COUNTS_DATE)),
                                .tick = TICK_NS / 1000};
    call->result = 0;
}

void clock_after_syscall(Syscall *call)
{
    if (call->result < 0) {
        return;
    }
    if (call_value(call, ARG_TIMEX)) {
        replace_timex(call);
    }
    switch (call->number) {
    case __NR_gettimeofday: {
        struct vki_timeval time = timeval_of(take_reading(COUNTS_DATE));

        replace(call->args[0], &time, sizeof time);
        break;
    }
    case __NR_time:
        call->result = (Long)(take_reading(COUNTS_DATE) / NS_PER_SECOND);
        replace(call->args[0], &call->result, sizeof call->result);
        break;
    case __NR_times:
        call->result = (Long)(take_reading(COUNTS_UPTIME) / TICK_NS);
        replace(call->args[0],
                &(struct vki_tms){.tms_utime = (Long)(shown_by(COUNTS_CPU_TIME) / TICK_NS)},
                sizeof(struct vki_tms));
        break;
    case __NR_getrusage:
        replace_usage(call->args[1], (Int)call->args[0] == VKI_RUSAGE_CHILDREN
                                         ? 0
                                         : take_reading(COUNTS_CPU_TIME));
        break;
    case __NR_wait4:
        replace_usage(call->result ? call->args[3] : 0, 0);
        break;
    case __NR_waitid:
        replace_usage(call_output(call, 4, sizeof(struct vki_rusage)) ? call->args[4] : 0, 0);
        break;
    case __NR_sysinfo:
        ((struct vki_sysinfo *)call->args[0])->uptime =
            (Long)(shown_by(COUNTS_UPTIME) / NS_PER_SECOND);
        break;
    default:
        break;
    }
}
