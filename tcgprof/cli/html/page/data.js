/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the command writes into the page (html/page*.c), and how the page reads it. The scripts
 * are joined in the order of html.am, and share one scope.
 */
/* exported readPageData */
"use strict";

/**
 * @typedef {object} Run One profile's totals.
 * @property {string} command
 * @property {string} program The build of QEMU, or "".
 * @property {Record<string, number>} events
 * @property {Record<string, number>} phases Ir per phase; empty if the program is not QEMU.
 * @property {string} repeatability A sentence, or "".
 */

/**
 * @typedef {object} Stacks The calling contexts as parallel arrays, parents first.
 * @property {string[]} names
 * @property {string[]} phases
 * @property {number[]} parent An index into these arrays, or -1.
 * @property {number[]} name An index into `names`.
 * @property {number[]} phase An index into `phases`, or -1.
 * @property {number[][]} self Ir, one array per run.
 */

/**
 * @typedef {string | number | null} Cell
 * @typedef {"text" | "count" | "share" | "ratio" | "change" | "percent"} ColumnType
 * @typedef {{title: string, type: ColumnType}} Column
 * @typedef {{cells: Cell[], pieces?: Cell[][]}} Row
 * @typedef {{title: string, columns: Column[], rows: Row[], omitted: number, note?: string}} Table
 */

/**
 * @typedef {object} Source One file's part of a function.
 * @property {string} name
 * @property {string} file
 * @property {number} cost
 * @property {[number, number, string][]} lines Number, cost and text.
 */

/**
 * @typedef {object} ProfileReport One profile, or the difference between two.
 * @property {Run[]} runs One, or the old and the new.
 * @property {string[]} warnings
 * @property {Stacks | null} stacks
 * @property {Table[]} tables
 * @property {Source[]} sources
 */

/**
 * @typedef {object} Benchmark
 * @property {string} name
 * @property {string} target
 * @property {string} verdict
 * @property {string} cell What the table of benchmarks by target shows.
 * @property {string} headline
 * @property {string[]} notes
 * @property {Table | null} causes
 * @property {ProfileReport | null} report
 */

/**
 * @typedef {{title: string, summary: string, notes: string[], benchmarks: Benchmark[]}} Suite
 * @typedef {{report: ProfileReport} | {suite: Suite}} PageData
 */

/** @returns {PageData} */
function readPageData() {
    return JSON.parse(document.getElementById("data")?.textContent ?? "");
}
