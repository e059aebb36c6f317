/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For RISC-V's virt machine, with no firmware. The supervisor goes round a loop of two instructions
 * 30,000 times in one address space and 10,000 times in another, and then powers the machine off.
 */
#define SV39 (8 << 60)
#define FINISHER 0x100000

.macro  work root, passes
        la      t0, \root
        srli    t0, t0, 12
        li      t1, SV39
        or      t0, t0, t1
        csrw    satp, t0
        sfence.vma
        li      t0, \passes
1:      addi    t0, t0, -1
        bnez    t0, 1b
.endm

/* Maps the first and the third gigabyte to themselves. */
.macro  table name
        .balign 4096
\name:  .dword  0xcf, 0, 0x200000cf
.endm

        .text
        .option norelax
        .globl  _start
_start: li      t0, -1
        csrw    pmpaddr0, t0
        csrwi   pmpcfg0, 0x1f
        li      t0, 1 << 11
        csrw    mstatus, t0
        la      t0, supervisor
        csrw    mepc, t0
        mret
supervisor:
        work    first, 30000
        work    second, 10000
        li      t0, FINISHER
        li      t1, 0x5555
        sw      t1, (t0)
1:      wfi
        j       1b
        table   first
        table   second
