/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/explain.h"

#include "count/causes/causes.h"
#include "count/observer.h"
#include "count/ops/ops.h"
#include "count/thread.h"
#include "host/host.h"
#include "qemu/guest-bytes.h"
#include "qemu/program.h"
#include "symbols/objects.h"

static Bool finds_ram(const Function *function)
{
    return program_names(function->name, "qemu_ram_addr_from_host");
}

static void note_ram(Thread *thread, Context *context)
{
    if (context->phase == PHASE_TRANSLATE) {
        guest_bytes_note_page(host_argument(thread->tid, 1));
    }
}

static void start_observers(void)
{
    if (options.causes) {
        causes_start();
    }
    if (options.dump_ops && (program.mode != QEMU_NONE || program.library)) {
        ops_start();
    }
}

static void read_library(const HChar *path, Elf *elf)
{
    static const Observer ram_finder = {.watches = finds_ram, .entered = note_ram};

    if (program_read_library(path, elf)) {
        start_observers();
        if (options.dump_instr) {
            observer_add(&ram_finder);
        }
    }
}

void explain_start(void)
{
    start_observers();
    objects_reading = read_library;
}
