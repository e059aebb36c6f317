/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/verdict.h"

#include "base/names.h"
#include "base/options.h"
#include "qemu/program.h"
#include "repeat/audit/noise.h"

#define TRY_FULL "try --deterministic=full"

typedef struct {
    const HChar *name;
    const HChar *deed;
    const HChar *cure;
    const HChar *cure_when_full; /* NULL if it is the same */
} NoiseText;

static const NoiseText kinds[NOISE_KINDS] = {
    [NOISE_CLOCK] =
        {"clock", "read the clock", TRY_FULL,
         "it saw real time after a wait for input or a timer; use a file, and no timer"},
    [NOISE_RANDOM] =
        {"random", "asked for random bytes", TRY_FULL,
         "only those that it reads into its own memory are pinned; use read or getrandom"},
    [NOISE_PID] = {"pid", "read a process or thread id", TRY_FULL},
    [NOISE_FORK] = {"fork", "started a process", TRY_FULL,
                    "processes that share memory run in no fixed order; use threads"},
    [NOISE_THREADS] = {"threads", "started a thread", TRY_FULL},
    [NOISE_SIGNAL] =
        {"signal", "got a signal from a timer or another process",
         "no level pins when such a signal arrives; see whether it matters with tcgprof stability"},
    [NOISE_INPUT] = {"input", "read or polled a pipe, socket, terminal or device",
                     "give it its input from a file"},
    [NOISE_MACHINE] = {"machine", "read the machine's state, as in /proc or /sys",
                       "give it fixed values, or " TRY_FULL, "give it fixed values"},
    [NOISE_OUTSIDE] = {"outside", "depended on the timing of another process or a blocked call",
                       "wait for one child at a time, without polling and with no thread running"},
    [NOISE_SYSCALL] = {"syscall", "made a system call that is not known to repeat",
                       "see whether it matters with tcgprof stability"},
    [NOISE_FILE_TIME] = {"file-time", "read the time of a file that changed during the run",
                         "no level pins those; see whether it matters with tcgprof stability"},
    [NOISE_UNCOUNTED] =
        {"uncounted", "ran another program without the tool",
         "nothing in such a program is pinned; let the tool follow it, or leave it out"},
};

static ULong counts[NOISE_KINDS];
static const HChar *culprits[NOISE_KINDS];

Bool qemu_is_starting(void)
{
    return program.mode != QEMU_NONE && !program.started;
}

void noise_add_from(Noise kind, const HChar *culprit)
{
    Bool start_up_input = kind == NOISE_CLOCK || kind == NOISE_RANDOM || kind == NOISE_PID ||
                          kind == NOISE_MACHINE || kind == NOISE_FILE_TIME;

    if (!start_up_input || !qemu_is_starting()) {
        counts[kind]++;
        culprits[kind] = culprits[kind] ? culprits[kind] : culprit;
    }
}

void noise_add(Noise kind)
{
    noise_add_from(kind, NULL);
}

Bool noise_seen(Noise kind)
{
    return counts[kind] > 0;
}

void noise_withdraw(Noise kind, ULong count)
{
    counts[kind] -= MIN(count, counts[kind]);
}

Bool verdict_reproducible(void)
{
    for (Noise kind = 0; kind < NOISE_KINDS; kind++) {
        if (counts[kind]) {
            return False;
        }
    }
    return options.deterministic != DETERMINISTIC_NO;
}

static const HChar *describe(const NoiseText *kind, ULong count, const HChar *culprit)
{
    static const HChar *const subjects[] = {
        [QEMU_NONE] = "the program", [QEMU_USER] = "the guest", [QEMU_SYSTEM] = "QEMU"};
    Bool full = options.deterministic == DETERMINISTIC_FULL;

    return name_printf("%s %s %s%s: %s", subjects[program.mode], kind->deed,
                       count == 1 ? "once" : name_printf("%llu times", count),
                       culprit ? name_printf(" (%s%s)", count == 1 ? "" : "first ", culprit) : "",
                       full && kind->cure_when_full ? kind->cure_when_full : kind->cure);
}

void verdict_each_noise(NoiseVisitor *visit, void *data)
{
    if (options.deterministic == DETERMINISTIC_NO) {
        visit(data, "level", 1, "nothing was pinned: leave out --deterministic=no");
    }
    for (Noise kind = 0; kind < NOISE_KINDS; kind++) {
        if (counts[kind]) {
            visit(data, kinds[kind].name, counts[kind],
                  describe(&kinds[kind], counts[kind], culprits[kind]));
        }
    }
}
