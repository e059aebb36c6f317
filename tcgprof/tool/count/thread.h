/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each thread's stack, and the part of the running thread's that the engines keep. */
#ifndef TCGPROF_COUNT_THREAD_H
#define TCGPROF_COUNT_THREAD_H

#include "count/stack.h"
#include "host/host.h"

typedef struct {
    ULong *slots; /* always those of a context of the function that is running */
    Frame *top;
    const Superblock *block; /* the one that a fault would be in, if the engine has said */
    ULong steps;             /* host instructions completed in all threads, counted or not */
    ULong last_guest;        /* the id of the guest function that last left generated code, or 0 */
    Int guest_transfer;      /* see guest-stack.h */

    /*
     * Guest instructions begun in all threads, or host instructions if the program is not QEMU.
     * It grows whether or not events are being collected, if count_keeps_progress().
     */
    ULong progress;

    /* Unless threads take turns, turn_ends_in_loop() has nothing to do before `steps` reaches this.
     */
    ULong look_due;
} ThreadRegs;

extern ThreadRegs thread_regs;

/* Threads are numbered from 1, in order of birth. All after these share the next number. */
#define THREADS_APART 64

typedef struct Thread {
    ThreadId tid;
    UShort number;
    Stack *stack;       /* NULL if there is no such thread */
    Stack *guest_stack; /* NULL without --guest-stacks=yes, and until it runs guest code */
    Int guest_transfer;
    Bool in_guest_stub;
    Bool collects;
    Bool enters_handler;
    ULong last_guest;
    ULong translation_ir;    /* spent since its last TB was made */
    UChar vcpu;              /* the one that it runs, or ran last; or 0 */
    const Label *aftermath;  /* the labels of its roots; see COVERS_AFTERMATH */
    Context *provisional[8]; /* see causes/relabel.h; the latest is last */
    UInt provisional_count;
} Thread;

/* The one in the program's code, or NULL. */
extern Thread *thread_running;

/* The first call for a thread gives it its number. */
Thread *thread_get(ThreadId tid);
Bool thread_exists(ThreadId tid);
void thread_end(ThreadId tid);

/* In a forked child, which has this thread alone. */
void threads_forked(ThreadId tid);

/* How many there have been. */
UInt threads_born(void);

void thread_set_name(ThreadId tid, const HChar *name);

/* The name that the program gave it, or else its number. */
const HChar *thread_name(UInt number);

/* Keeps the contexts that threads refer to through the next sweep. */
void threads_pin(void);

/* The mode of the thread's roots; and the same without the aftermath, which is the main loop's. */
Mode thread_mode(const Thread *thread);
Mode thread_base_mode(const Thread *thread);
void threads_enable(Bool enabled);
Bool threads_enabled(void);

static inline Addr thread_sp(const Thread *thread)
{
    return VG_(get_SP)(thread->tid);
}

/* A frame is being left without a return. */
void guest_frame_left(Thread *thread, const Frame *frame);

/*
 * The guest function on whose behalf the running thread works: the one that called the helper, or
 * else the last that ran. NULL if none has. The thread's stack must be loaded.
 */
Function *guest_responsible(const Thread *thread);

#endif
