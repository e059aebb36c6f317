/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the command writes into the page (html/page*.c), and how the page reads it. The scripts
 * are joined in the order of html.am, and share one scope. Every cost is Ir.
 */
/* exported readPageData */
"use strict";

/** @typedef {number[]} PerRun One count for each of a report's runs. */

/**
 * @typedef {object} Run One profile's totals.
 * @property {string} label "old", "new", "[3]", or "" if it is alone.
 * @property {string} path
 * @property {string} command
 * @property {string} program The build of QEMU, or "".
 * @property {Record<string, number>} events
 * @property {Record<string, number>} phases Ir per phase; empty if the program is not QEMU.
 * @property {boolean} isReproducible
 */

/**
 * @typedef {object} Stacks Call stacks as parallel arrays, parents first.
 * @property {string[]} names
 * @property {string[]} phases
 * @property {number[]} parent An index into these arrays, or -1.
 * @property {number[]} name An index into `names`.
 * @property {number[]} phase An index into `phases`, or -1.
 * @property {number[][]} self One array per run.
 * @property {number[][]} calls Likewise.
 */

/**
 * @typedef {string | number | null} Cell
 * @typedef {"text" | "path" | "function"} TextType
 * @typedef {"count" | "share" | "ratio" | "portion" | "change" | "percent"} NumberType
 * @typedef {{title: string, type: TextType | NumberType}} Column
 * @typedef {{cells: Cell[], pieces?: Cell[][], isInferred?: boolean}} Row
 */

/**
 * @typedef {object} Table The first column names a row, and the second is what it is ranked by.
 * @property {string} key As in `top --by`.
 * @property {Column[]} columns
 * @property {Row[]} rows
 * @property {string} [help] What a row is.
 * @property {Column[]} [pieceColumns] Of what a row opens into.
 * @property {number} [omitted] How many more rows there are.
 * @property {string[]} [warnings]
 * @property {boolean} [isCause]
 */

/**
 * @typedef {object} Listing A function's part of one source file, or its instructions.
 * @property {string} title
 * @property {boolean} isSource
 * @property {[string, number, number, string, [string, number?][]?][]} lines The number or the
 *     address, self cost, the cost of calls, the text, and each callee with its count. A gap has
 *     no number.
 */

/**
 * @typedef {object} CodeLine
 * @property {"guest" | "op" | "host"} level Each line stands for those of lower levels after it.
 * @property {string} text
 * @property {string} [address]
 * @property {number} [count]
 * @property {string} [role]
 * @property {string} [callee]
 */

/**
 * @typedef {object} Block One TB. The lines are of one translation, and the figures of all.
 * @property {string} address
 * @property {number} executions
 * @property {number} cost
 * @property {number} translations
 * @property {CodeLine[]} lines
 */

/**
 * @typedef {object} FunctionInfo Several can have one name.
 * @property {string} name
 * @property {string} file
 * @property {PerRun} self
 * @property {PerRun | null} inclusive Null for many functions in one, which may call each other.
 * @property {PerRun} calls
 * @property {string[]} [warnings]
 * @property {(string | null)[]} [inferredFrom] Its name in each run, if it was matched.
 * @property {Listing[]} [listings] These two are of the last run.
 * @property {Block[]} [blocks]
 * @property {string[]} [notes] What the two lack, and why.
 */

/**
 * @typedef {{name: string, start: number, end: number, cost: number}} Span
 * @typedef {{key: string, name: string, cost: number, spans: Span[]}} Lane
 */

/**
 * @typedef {object} Timeline
 * @property {"Gi" | "Ir"} clock What positions count.
 * @property {number} duration
 * @property {(Span & {phases: Record<string, number>})[]} intervals
 * @property {Lane[]} lanes
 * @property {{position: number, isMark: boolean, text: string}[]} moments
 * @property {Record<string, [number, string, number][]>} crossings For each key that a range can
 *     filter: an interval's start, a row's name, and its cost there.
 */

/**
 * @typedef {object} ProfileReport One profile, two, or a series.
 * @property {Run[]} runs
 * @property {boolean} spansBuilds
 * @property {boolean} hasGuestStacks
 * @property {string[]} warnings
 * @property {string[]} omissions What was left out to keep the page small.
 * @property {Record<string, string[]>} refusals A reason, and the keys that it rules out.
 * @property {{text: string, functions: string[]} | null} explanation
 * @property {Timeline | null} timeline
 * @property {Stacks | null} stacks
 * @property {Stacks | null} phaseStacks Each begins where its phase does.
 * @property {Table[]} tables
 * @property {FunctionInfo[]} functions
 * @property {[number, number, PerRun, PerRun][]} calls Caller and callee, as indexes into
 *     `functions`; the count; the inclusive cost.
 */

/**
 * @typedef {object} Benchmark
 * @property {string} name
 * @property {string} target
 * @property {string} label
 * @property {string | null} command
 * @property {string} verdict
 * @property {string} cell What the table of benchmarks by target shows.
 * @property {string} headline
 * @property {string | null} explanation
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
