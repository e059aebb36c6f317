/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/events.h"

#include "base/choice.h"

const EventKind event_kinds[EVENT_COUNT] = {
    {"Ir", "host instructions", NULL, NULL},
    {"Bc", "conditional branches", "Ir", NULL},
    {"Bi", "indirect branches", "Ir", NULL},
    {"Gi", "guest instructions", NULL, NULL},
    {"Bcm", "conditional, mispredicted", "Bc", "--branch-sim=yes"},
    {"Bim", "indirect, mispredicted", "Bi", "--branch-sim=yes"},
    {"Dr", "data reads", "Ir", "--cache-sim=yes"},
    {"Dw", "data writes", "Ir", "--cache-sim=yes"},
    {"I1mr", "first-level fetch misses", "Ir", "--cache-sim=yes"},
    {"D1mr", "first-level read misses", "Dr", "--cache-sim=yes"},
    {"D1mw", "first-level write misses", "Dw", "--cache-sim=yes"},
    {"ILmr", "last-level fetch misses", "Ir", "--cache-sim=yes"},
    {"DLmr", "last-level read misses", "Dr", "--cache-sim=yes"},
    {"DLmw", "last-level write misses", "Dw", "--cache-sim=yes"},
};

EventKind event_kind(const char *name)
{
    int event = choice_find(name, CHOICES(event_kinds));

    const char *meaning = g_str_equal(name, EVENT_TIME) ? "CPU time of a native run" : "";

    return event < 0 ? (EventKind){name, meaning, NULL, NULL} : event_kinds[event];
}
