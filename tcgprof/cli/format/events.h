/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every event that the tool can count, in the order of a baseline's columns. */
#ifndef TCGPROF_FORMAT_EVENTS_H
#define TCGPROF_FORMAT_EVENTS_H

#define EVENT_COUNT 14
#define EVENT_IR 0

/* This one is not the tool's: perf samples it in a native run. It is CPU time, in nanoseconds. */
#define EVENT_TIME "Time"

typedef struct EventKind {
    const char *name;
    const char *meaning;
    const char *base;        /* its rate is its percentage of this event; or NULL */
    const char *tool_option; /* that turns it on, or NULL if it needs none */
} EventKind;

extern const EventKind event_kinds[EVENT_COUNT];

/* An event of another tool's has only its name, and "" for a meaning. */
EventKind event_kind(const char *name);

#endif
