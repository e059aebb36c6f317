/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/direct.h"

#include "host/host.h"

const HChar *direct_start(void)
{
    return "there is no direct engine for " HOST_NAME;
}

void direct_thread_starts(ThreadId tid)
{
    (void)tid;
}

Bool direct_accepts(const Origin *origin)
{
    (void)origin;
    return False;
}

Addr direct_run(void)
{
    VG_(tool_panic)(direct_start());
}
