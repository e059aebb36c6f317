/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/timers.h"

#include "pub_tool_vkiscnums.h"

#include "repeat/calls.h"
#include "repeat/pin/clock.h"
#include "valgrind/core.h"
#include "valgrind/threads.h"

enum {
    ITIMER_REAL = 0,
    TIMER_ABSTIME = 1,
    UNKNOWN_CLOCK = 1000,
};

typedef enum {
    TIMER_ALARM, /* the one of alarm() and of setitimer(ITIMER_REAL) */
    TIMER_POSIX,
    TIMER_DESCRIPTOR
} TimerKind;

typedef struct {
    ULong deadline; /* on the virtual clock, or NEVER */
    ULong real_deadline;
    ULong interval;
} Expiry;

typedef struct {
    TimerKind kind;
    Int id;
    Int clock;
    Expiry expiry;
} Timer;

static XArray *timers;
static Expiry wanted; /* by the call that is being made */

static Timer *timer_for(TimerKind kind, Int id)
{
    for (Word i = 0; i < array_size(timers); i++) {
        Timer *timer = VG_(indexXA)(timers, i);

        if (timer->kind == kind && timer->id == id) {
            return timer;
        }
    }
    Timer stopped = {kind, id, UNKNOWN_CLOCK, {.deadline = NEVER}};
    return VG_(indexXA)(timers, VG_(addToXA)(timers, &stopped));
}

/* The one that a call sets or deletes, or NULL. */
static Timer *timer_of(const Syscall *call)
{
    switch (call->number) {
    case __NR_alarm:
        return timer_for(TIMER_ALARM, 0);
    case __NR_setitimer:
        return (Int)call->args[0] == ITIMER_REAL ? timer_for(TIMER_ALARM, 0) : NULL;
    case __NR_timer_settime:
    case __NR_timer_delete:
        return timer_for(TIMER_POSIX, (Int)call->args[0]);
    case __NR_timerfd_settime:
        return timer_for(TIMER_DESCRIPTOR, (Int)call->args[0]);
    default:
        return NULL;
    }
}

static struct vki_itimerspec setting_of(const struct vki_itimerval *timer)
{
    return (struct vki_itimerspec){{timer->it_interval.tv_sec, timer->it_interval.tv_usec * 1000},
                                   {timer->it_value.tv_sec, timer->it_value.tv_usec * 1000}};
}

/* The setting says how long the timer is to run, and zero stops it. */
static Expiry expiry_of(struct vki_itimerspec setting)
{
    Expiry expiry = {.deadline = NEVER};
    ULong again = NEVER;

    if (setting.it_value.tv_sec || setting.it_value.tv_nsec) {
        clock_deadline_after(&setting.it_value, &expiry.deadline);
    }
    clock_deadline_after(&setting.it_interval, &again);
    expiry.interval = again == NEVER ? 0 : clock_until(again);
    expiry.real_deadline =
        expiry.deadline == NEVER ? NEVER : clock_real_now() + clock_until(expiry.deadline);
    return expiry;
}

void timers_start(void)
{
    struct vki_itimerval left = {{0}, {0}};

    timers = array_new("tcgprof.timers", sizeof(Timer));

    /* This timer outlives execve. */
    core_syscall(__NR_getitimer, ITIMER_REAL, (UWord)&left, 0, 0, 0, 0);
    Expiry *expiry = &timer_for(TIMER_ALARM, 0)->expiry;
    *expiry = expiry_of(setting_of(&left));
    if (expiry->deadline != NEVER && options.inherited.exec_count) {
        expiry->deadline = options.inherited.alarm_deadline;
    }
}

void timers_hand_down(Inherited *inherited)
{
    inherited->alarm_deadline = timer_for(TIMER_ALARM, 0)->expiry.deadline;
}

void timers_forked_child(void)
{
    for (Word i = array_size(timers) - 1; i >= 0; i--) {
        if (((const Timer *)VG_(indexXA)(timers, i))->kind != TIMER_DESCRIPTOR) {
            VG_(removeIndexXA)(timers, i);
        }
    }
}

/* A descriptor may have been closed since its timer was set. */
static Bool is_running(const Timer *timer)
{
    struct vki_itimerspec left;

    return timer->expiry.deadline != NEVER && !clock_counts_cpu_time(timer->clock) &&
           (timer->kind != TIMER_DESCRIPTOR ||
            core_syscall(__NR_timerfd_gettime, timer->id, (UWord)&left, 0, 0, 0, 0) == 0);
}

Bool timers_are_running(void)
{
    for (Word i = 0; i < array_size(timers); i++) {
        if (is_running(VG_(indexXA)(timers, i))) {
            return True;
        }
    }
    return False;
}

Bool timers_catch_up(void)
{
    ULong now = timers ? clock_real_now() : 0;
    Bool any = False;

    for (Word i = 0; i < array_size(timers); i++) {
        Timer *timer = VG_(indexXA)(timers, i);
        Expiry *expiry = &timer->expiry;

        if (expiry->real_deadline > now || !is_running(timer)) {
            continue;
        }
        ULong late = now - expiry->real_deadline;
        ULong passed = expiry->interval ? late - late % expiry->interval : 0;

        clock_follow_real_time(clock_until(expiry->deadline + passed));
        expiry->deadline = expiry->interval ? expiry->deadline + passed + expiry->interval : NEVER;
        expiry->real_deadline += passed + expiry->interval;
        any = True;
    }
    return any;
}

/* The kernel's clocks are not the program's, so a time to expire at becomes a time to run for. */
static void make_relative(Syscall *call, const Timer *timer, struct vki_itimerspec *setting)
{
    /* Of a descriptor that was copied or inherited, only the size of the time tells. */
    Int clock = timer->clock != UNKNOWN_CLOCK       ? timer->clock
                : clock_is_date(&setting->it_value) ? VKI_CLOCK_REALTIME
                                                    : VKI_CLOCK_MONOTONIC;
    ULong deadline;

    if (call->args[1] & TIMER_ABSTIME && (setting->it_value.tv_sec || setting->it_value.tv_nsec) &&
        clock_deadline_at(clock, &setting->it_value, &deadline)) {
        setting->it_value = timespec_of(MAX(clock_until(deadline), 1));
        call->args[1] = 0;
        call_replace(call, 2, setting, sizeof *setting);
    }
}

void timers_before_syscall(Syscall *call)
{
    const Timer *timer = timer_of(call);
    struct vki_itimerspec setting = {{0}, {0}};

    if (!timer) {
        return;
    }
    const struct vki_itimerval *coarse =
        call_input(call, call_index(call, ARG_TIMER), sizeof *coarse);
    const struct vki_itimerspec *exact =
        call_input(call, call_index(call, ARG_SETTING), sizeof *exact);
    if (call->number == __NR_alarm) {
        setting.it_value.tv_sec = (UInt)call->args[0];
    } else if (coarse) {
        setting = setting_of(coarse);
    } else if (exact) {
        setting = *exact;
        make_relative(call, timer, &setting);
    }
    wanted = expiry_of(setting);
}

void timers_after_syscall(Syscall *call)
{
    Timer *timer = call->result >= 0 ? timer_of(call) : NULL;

    if (timer && call->number == __NR_alarm && call->result > 0 &&
        timer->expiry.deadline != NEVER) {
        ULong left = clock_until(timer->expiry.deadline);

        call->result = (Long)MAX((left + NS_PER_SECOND / 2) / NS_PER_SECOND, 1);
    }
    if (timer && call->number == __NR_timer_delete) {
        VG_(removeIndexXA)(timers, timer - (Timer *)VG_(indexXA)(timers, 0));
    } else if (timer) {
        timer->expiry = wanted;
    } else if (call->result >= 0 &&
               (call->number == __NR_timer_create || call->number == __NR_timerfd_create)) {
        timer = call->number == __NR_timer_create
                    ? timer_for(TIMER_POSIX, *(const Int *)call->args[2])
                    : timer_for(TIMER_DESCRIPTOR, (Int)call->result);
        timer->clock = (Int)call->args[0];
        timer->expiry.deadline = NEVER;
    }
}
