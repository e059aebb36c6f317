/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/engine.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_gdbserver.h"
#include "pub_tool_options.h"

#include "valgrind/wraps.h"

/* The core's own declarations are not installed. */
enum {
    CHECK_ALL_CODE = 2,
    CHECK_CODE_IN_NO_FILE = 3,
    ADVICE_HUGE_PAGES = 14,
    VGDB_FULL = 2,
    NO_VGDB_ERROR = 999999999,
    EVENT_COUNTER_OFFSET = 8, /* in VEX's state, on every 64-bit host */
};

extern Addr VG_(redir_do_lookup)(Addr address, Bool *is_wrapper);
extern void VG_(am_set_segment_hasT)(Addr address);
extern Bool VG_(am_notify_mprotect)(Addr start, SizeT size, UInt protection);
extern Bool valgrind_single_stepping(void);
extern Int VG_(clo_smc_check);
extern Int VG_(clo_vgdb);

WRAP(void, discard_translations, Addr start, ULong size, const HChar *who);
WRAP(Bool, gdbserver_point, PointKind kind, Bool inserts, Addr address, Int size);

void (*core_discarding)(Addr start, SizeT size);
Bool (*core_ignores_flush)(Addr line);

static Bool has_breakpoint;

static UInt *jumps_left(ThreadId tid)
{
    return (UInt *)((UChar *)core_registers(tid) + EVENT_COUNTER_OFFSET);
}

void core_end_time_slice(ThreadId tid)
{
    *jumps_left(tid) = 0;
}

void core_shorten_time_slice(ThreadId tid, UInt jumps)
{
    *jumps_left(tid) -= *jumps_left(tid) > jumps ? jumps : 0;
}

void wrap_discard_translations(Addr start, ULong size, const HChar *who)
{
    if (core_ignores_flush && VG_(strstr)(who, "INVALICACHE") && core_ignores_flush(start)) {
        return;
    }
    if (core_discarding) {
        core_discarding(start, size);
    }
    real_discard_translations(start, size, who);
}

void core_note_translation(Addr address)
{
    VG_(am_set_segment_hasT)(address);
}

Bool core_redirects(Addr address)
{
    return VG_(redir_do_lookup)(address, NULL) != address;
}

Bool core_checks_code(Bool is_file)
{
    return VG_(clo_smc_check) == CHECK_ALL_CODE ||
           (VG_(clo_smc_check) == CHECK_CODE_IN_NO_FILE && !is_file);
}

Bool core_make_executable(void *start, SizeT size)
{
    UInt protection = VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC;

    if (core_syscall(__NR_mprotect, (UWord)start, size, protection, 0, 0, 0) < 0) {
        return False;
    }
    VG_(am_notify_mprotect)((Addr)start, size, protection);
    return True;
}

void core_prefer_huge_pages(void *start, SizeT size)
{
    core_syscall(__NR_madvise, (UWord)start, size, ADVICE_HUGE_PAGES, 0, 0, 0);
}

Bool wrap_gdbserver_point(PointKind kind, Bool inserts, Addr address, Int size)
{
    has_breakpoint = True;
    return real_gdbserver_point(kind, inserts, address, size);
}

Bool core_is_debugged(void)
{
    return has_breakpoint || valgrind_single_stepping() || VG_(clo_vgdb) == VGDB_FULL ||
           VG_(clo_vgdb_error) != NO_VGDB_ERROR;
}
