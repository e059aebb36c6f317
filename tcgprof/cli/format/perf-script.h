/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading a recording of perf's, as `perf script` prints it. Its own file format is not stable. */
#ifndef TCGPROF_FORMAT_PERF_SCRIPT_H
#define TCGPROF_FORMAT_PERF_SCRIPT_H

#include "format/profile.h"

#define PERF_CURE "install it (Debian and Ubuntu: linux-perf or linux-tools; Fedora: perf)"

/* The text in these structures lasts only until the visitor returns. */
typedef struct PerfFrame {
    guint64 address;
    const char *symbol; /* or NULL */
    const char *object; /* a path, a name in brackets such as [vdso], or NAME_JIT_OBJECT */
} PerfFrame;

typedef struct PerfSample {
    const char *thread;
    int pid;
    const char *event; /* as a profile names it: EVENT_TIME, or such as "BranchMisses" */
    gboolean lacks_kernel;
    Count period;
    GArray *frames; /* PerfFrame, the innermost first; at least one */
} PerfSample;

typedef struct PerfMapping {
    int pid;
    guint64 start;
    guint64 bytes;
    guint64 offset; /* in its file */
    const char *path;
} PerfMapping;

typedef struct PerfVisitor {
    void (*sample)(const PerfSample *sample, gpointer data);
    void (*mapping)(const PerfMapping *mapping, gpointer data); /* or NULL */
    gpointer data;
} PerfVisitor;

/* Shows the recording to the visitor, and gives `profile` a warning if perf lost some of it. */
gboolean perf_script(const char *path, const PerfVisitor *visitor, Profile *profile,
                     GError **error);

/* The function of `profile` that perf's own name for a frame of host code stands for. */
Function *perf_frame_function(Profile *profile, const PerfFrame *frame);

#endif
