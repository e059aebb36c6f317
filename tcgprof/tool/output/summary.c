/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/summary.h"

#include "base/options.h"
#include "output/writer.h"
#include "qemu/program.h"
#include "repeat/audit/verdict.h"

#define MOST_PATHS_SHOWN 4

static ULong tenths(ULong part, ULong whole)
{
    return whole ? part / whole * 10 + (part % whole * 10 + whole / 2) / whole : 0;
}

void summary_print_totals(Printer *print, const Totals *totals)
{
    ULong total = totals->all[EVENT_IR];

    for (Event event = 0; event < event_count(); event++) {
        if (writer_has_event(event)) {
            print("%-10s %'18llu  %s\n", event_name(event), totals->all[event],
                  event_description(event));
        }
    }
    if (!program_has_tcg()) {
        return;
    }
    print("\n");
    for (Phase phase = 0; phase < PHASE_KINDS; phase++) {
        ULong cost = totals->phases[phase][EVENT_IR];
        ULong share = tenths(100 * cost, total);

        print("%-10s %'18llu  %3llu.%llu%%\n", phase_name(phase), cost, share / 10, share % 10);
    }
    if (totals->all[EVENT_GI]) {
        ULong ratio = tenths(total, totals->all[EVENT_GI]);

        print("%'llu.%llu host instructions per guest instruction\n", ratio / 10, ratio % 10);
    }
}

static void print_noise(void *data, const HChar *kind, ULong count, const HChar *text)
{
    (void)data;
    (void)kind;
    (void)count;
    VG_(umsg)("  %s\n", text);
}

void summary_print(const Totals *totals, const XArray *paths)
{
    Word count = array_size(paths);

    summary_print_totals(VG_(umsg), totals);
    VG_(umsg)("\n");
    VG_(umsg)
    ("Reproducible: %s (--deterministic=%s)\n", verdict_reproducible() ? "yes" : "no",
     options_deterministic_name());
    verdict_each_noise(print_noise, NULL);
    if (options.vex_reason) {
        VG_(umsg)("Run on VEX, which is slower, because %s.\n", options.vex_reason);
    }
    if (program.started && !program.library && !program.has_debug_info) {
        VG_(umsg)
        ("QEMU has no debug info, so no source lines or inlined functions: install its -dbgsym "
         "package, or "
         "build it with --enable-debug-info.\n");
    }
    for (Word i = MAX(0, count - MOST_PATHS_SHOWN); i < count; i++) {
        VG_(umsg)("Profile written to %s\n", (const HChar *)list_at(paths, i));
    }
    if (count > MOST_PATHS_SHOWN) {
        VG_(umsg)("with %ld more beside it\n", count - MOST_PATHS_SHOWN);
    }
}
