/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/ids.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_threadstate.h"

#include "qemu/program.h"
#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/id-table.h"
#include "valgrind/threads.h"

enum {
    FIRST_PROCESS = 5000000,
    ITS_PARENT = FIRST_PROCESS - 1,
    ITS_GROUP = FIRST_PROCESS - 2,
    ITS_SESSION = FIRST_PROCESS - 3,
    LOWEST_ID = ITS_SESSION,
    ID_COUNT = (1 << 28) - FIRST_PROCESS - 1, /* the id of a CPU clock has 28 bits for its owner */
    SENT_BY_TIMER = -2,                       /* SI_TIMER */
};

static XArray *processes; /* pairs; a later one overrides an earlier */
static IdPair *threads;   /* by ThreadId; all zero where there is none */
static UInt thread_limit; /* above the highest ThreadId so far */
static Bool are_virtual;
static Int own_id;
static Int parent_id;
static ULong ids_made;

/* The process or thread that is being made. */
static Int new_id;
static ThreadId new_thread;

static const IdPair *find(Int id, Bool is_real)
{
    for (UInt tid = 1; tid < thread_limit; tid++) {
        if (id == (is_real ? threads[tid].real : threads[tid].virtual)) {
            return &threads[tid];
        }
    }
    for (Word i = array_size(processes) - 1; i >= 0; i--) {
        const IdPair *pair = VG_(indexXA)(processes, i);

        if (id == (is_real ? pair->real : pair->virtual)) {
            return pair;
        }
    }
    return NULL;
}

static Int translate(Int id, Bool is_real)
{
    const IdPair *known = find(id, is_real);
    IdPair pair = known ? *known : (IdPair){id, id};

    if (!known) {
        id_table_find(id, is_real, &pair);
    }
    return is_real ? pair.virtual : pair.real;
}

Int ids_to_real(Int id)
{
    Int sign = id < 0 ? -1 : 1;

    return id >= LOWEST_ID || id <= -LOWEST_ID ? translate(id * sign, False) * sign : id;
}

Int ids_to_virtual(Int id)
{
    return id > 0 ? translate(id, True) : id;
}

static void add_process(Int virtual, Long real)
{
    VG_(addToXA)(processes, &(IdPair){virtual, (Int)real});
    id_table_add((IdPair){virtual, (Int)real});
}

static void set_thread(ThreadId tid, Int virtual, Int real)
{
    tl_assert(!are_virtual || (virtual >= LOWEST_ID && real < LOWEST_ID));
    threads[tid] = (IdPair){virtual, real};
    thread_limit = MAX(thread_limit, tid + 1);
}

/* glibc's own handlers ignore a signal whose sender is not what getpid() gave. */
void ids_translate_sender(vki_siginfo_t *info)
{
    Bool sent = info->si_code <= VKI_SI_USER && info->si_code != SENT_BY_TIMER;

    if (sent || info->si_signo == VKI_SIGCHLD) {
        info->_sifields._kill._pid = ids_to_virtual(info->_sifields._kill._pid);
    }
    if (!sent && info->si_signo == VKI_SIGCHLD) {
        info->_sifields._sigchld._utime = 0;
        info->_sifields._sigchld._stime = 0;
    }
}

void ids_start(void)
{
    const Inherited *inherited = &options.inherited;

    processes = array_new("tcgprof.ids", sizeof(IdPair));
    threads = VG_(calloc)("tcgprof.ids", VG_N_THREADS, sizeof *threads);
    are_virtual = options.deterministic == DETERMINISTIC_FULL;
    if (!are_virtual) {
        own_id = VG_(getpid)();
        set_thread(1, own_id, own_id);
        return;
    }
    own_id = inherited->virtual_pid ? (Int)inherited->virtual_pid : FIRST_PROCESS;
    parent_id = inherited->virtual_pid ? (Int)inherited->virtual_parent : ITS_PARENT;
    if (!id_table_inherit(inherited)) {
        add_process(ITS_SESSION, core_syscall(__NR_getsid, 0, 0, 0, 0, 0, 0));
        add_process(ITS_GROUP, VG_(getpgrp)());
        add_process(parent_id, VG_(getppid)());
        add_process(own_id, VG_(getpid)());
    }
    set_thread(1, own_id, VG_(getpid)());
}

UInt ids_process(void)
{
    return own_id;
}

UInt ids_of_thread(ThreadId tid)
{
    return threads[tid].virtual;
}

ThreadId ids_find_thread(UInt id)
{
    for (ThreadId tid = 1; id && tid < thread_limit; tid++) {
        if ((UInt)threads[tid].virtual == id) {
            return tid;
        }
    }
    return VG_INVALID_THREADID;
}

Bool ids_is_descendant(void)
{
    return own_id != FIRST_PROCESS;
}

static Int make_id(void)
{
    Int id;

    do {
        ULong hash = hash_word(hash_word(HASH_START, own_id), options.inherited.exec_count);

        hash = hash_word(hash_word(hash, program.started), ++ids_made);
        id = (Int)(FIRST_PROCESS + 1 + hash % ID_COUNT);
    } while (find(id, False));
    return id;
}

void ids_before_syscall(Syscall *call)
{
    if (syscall_info(call)->returns == RETURNS_THREAD) {
        /* The kernel would write the real id, at a time of its own choosing. */
        call->args[0] &= ~(UWord)VKI_CLONE_CHILD_SETTID;
    } else if (syscall_info(call)->returns == RETURNS_PROCESS) {
        new_id = make_id();
        if (are_virtual) {
            id_table_create(processes);
        }
    }
}

static void store_id(const Syscall *call, UWord flag, Int index, Int id)
{
    Int *place = call_output(call, index, sizeof id);

    if (call->number == __NR_clone && (call->args[0] & flag) && place) {
        *place = id;
    }
}

static void after_clone(Syscall *call)
{
    if (call->result == 0) {
        store_id(call, VKI_CLONE_CHILD_SETTID, HOST_CLONE_CHILD_TID, own_id);
        return;
    }
    new_id = are_virtual ? new_id : (Int)call->result;
    if (syscall_info(call)->returns == RETURNS_THREAD) {
        set_thread(new_thread, new_id, (Int)call->result);
        store_id(call, VKI_CLONE_CHILD_SETTID, HOST_CLONE_CHILD_TID, new_id);
    } else {
        add_process(new_id, call->result);
    }
    store_id(call, VKI_CLONE_PARENT_SETTID, HOST_CLONE_PARENT_TID, new_id);
    call->result = new_id;
}

void ids_after_syscall(Syscall *call)
{
    SyscallResult returns = syscall_info(call)->returns;

    if (call->result >= 0 && (returns == RETURNS_THREAD || returns == RETURNS_PROCESS)) {
        after_clone(call);
    }
    /* Nothing orders the end of a parent with what its child does. */
    if (are_virtual && call->number == __NR_getppid &&
        ids_to_virtual((Int)call->result) != parent_id) {
        noise_add(NOISE_OUTSIDE);
    }
}

void ids_first_translation(void)
{
    ids_made = 0;
}

void ids_thread_created(ThreadId child)
{
    new_thread = child;
    new_id = make_id();
}

void ids_thread_ended(ThreadId tid)
{
    threads[tid] = (IdPair){0};
}

void ids_forked_child(ThreadId tid)
{
    parent_id = own_id;
    own_id = are_virtual ? new_id : VG_(getpid)();
    ids_made = 0;
    VG_(memset)(threads, 0, thread_limit * sizeof *threads);
    add_process(own_id, VG_(getpid)());
    set_thread(tid, own_id, VG_(getpid)());
}

void ids_before_exec(Inherited *inherited)
{
    inherited->virtual_pid = own_id;
    inherited->virtual_parent = parent_id;
    id_table_hand_down(inherited);
}
