/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the command writes into the page (html/page*.c), and how the page reads it. The scripts
 * are joined in the order of html.am, and share one scope. A cost is of the report's event, but
 * those of the timeline and of generated code are Ir.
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
 * @property {Record<string, number>} phases The cost of each; empty if the program is not QEMU.
 * @property {boolean} isReproducible
 */

/** @typedef {{period: number, isTime: boolean}} Sampling A period of 0 is for an exact count. */

/**
 * @typedef {object} Stacks Call stacks as parallel arrays, parents first.
 * @property {string[]} otherNames They are numbered on from the report's functions.
 * @property {string[]} phases
 * @property {number[]} parent An index into these arrays, or -1.
 * @property {number[]} function The number of a function, or of one of the other names.
 * @property {number[]} phase An index into `phases`, or -1.
 * @property {number[][]} self One array per run.
 * @property {number[][]} time Likewise; they are empty unless the report is timed.
 * @property {number[][]} calls Likewise.
 */

/**
 * @typedef {object} StackSet
 * @property {Stacks} kept The stacks that the page has no room for are in frames of smaller calls.
 * @property {Stacks} rest Those frames again, merged, over the functions that spent their cost.
 */

/**
 * @typedef {object} RichCell
 * @property {string} text
 * @property {number} [value] What it is sorted by.
 * @property {number} [function] An index into the report's functions: it is a link to that.
 * @property {string} [line] FILE:LINE, in that function.
 * @property {string} [tb] The id of one of that function's blocks.
 * @property {boolean} [isNone] It stands for the cost of which a key says nothing.
 */

/**
 * @typedef {string | RichCell} Name
 * @typedef {Name | number | null} Cell
 * @typedef {"text" | "path" | "function"} TextType
 * @typedef {"count" | "share" | "ratio" | "portion" | "change" | "percent"} NumberType
 * @typedef {{title: string, type: TextType | NumberType}} Column
 */

/**
 * @typedef {object} Row
 * @property {Cell[]} cells
 * @property {PerRun} [cost]
 * @property {PerRun} [calls]
 * @property {PerRun} [time]
 * @property {number} [id] Its index in the report's values, if a crossing has it.
 * @property {number[]} [unknownIn] As for a function.
 * @property {boolean} [isInferred]
 * @property {boolean} [isIncomparable] It holds other functions in each run.
 */

/**
 * @typedef {object} Table The first column names a row. In a report of several runs, a table has
 *     only columns of text until tallies.js adds its figures.
 * @property {string} key As in `top --by`.
 * @property {Column[]} columns
 * @property {Row[]} rows
 * @property {Row} [total] Of all rows, on the page or not.
 * @property {string} [help] What a row is.
 * @property {string} [costTitle] What a row's cost holds.
 * @property {string} [callsTitle] What its calls are, if they are known.
 * @property {number} [omitted] How many more rows there are.
 * @property {[number, number]} [room] How many first rows it keeps, and how many by each column.
 * @property {string[]} [warnings]
 * @property {boolean} [isCause]
 * @property {boolean} [isInOrder] Whether one run has its rows in their own order, not by cost.
 */

/**
 * @typedef {object} Crossing The rows of `top --by A,B`. Counts are a cost for each run, then the
 *     calls of each and, if it is timed, the time of each.
 * @property {[string, string]} keys
 * @property {number[][]} [rows] An index into each side, then counts. Absent for lack of room.
 * @property {number[][][]} sides For each key, its values: an index into the report's and, if the
 *     value has rows that are left out, their number and their counts.
 * @property {number} [omitted] How many more rows there are.
 * @property {string} [counted] The key whose calls it has, or "Gi" for guest instructions.
 * @property {boolean} [isTimed]
 * @property {string[]} [warnings]
 */

/**
 * @typedef {object} Listing A function's part of one source file, or its instructions.
 * @property {string} title
 * @property {boolean} isSource
 * @property {[string, number, number, number, string, [Name, number?][]?][]} lines The number or
 *     the address, self cost, the cost of calls, the time of both, the text, and each callee with
 *     its count. A gap has no number.
 */

/**
 * @typedef {object} CodeLine
 * @property {"guest" | "op" | "host"} level Each line stands for those of lower levels after it.
 * @property {string} text
 * @property {string} [address]
 * @property {number} [count]
 * @property {string} [role]
 * @property {Name} [callee]
 */

/**
 * @typedef {object} Block One TB. The lines are of one translation, and the figures of all.
 * @property {string} id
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
 * @property {PerRun} [selfTime]
 * @property {PerRun} [inclusiveTime]
 * @property {number[]} [unknownIn] The runs that may have it among the functions without a name.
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
 */

/**
 * @typedef {object} ProfileReport One profile, two, or a series.
 * @property {Run[]} runs
 * @property {string} event
 * @property {Record<string, Sampling>} samplings Of each event that was sampled, and not counted.
 * @property {boolean} isTimed Whether Time is shown beside Ir.
 * @property {string} selection The options --where and --within, or "".
 * @property {boolean} spansBuilds
 * @property {boolean} hasGuestStacks
 * @property {string[]} warnings
 * @property {string[]} omissions What was left out to keep the page small.
 * @property {Record<string, string[]>} refusals A reason, and the keys that it rules out.
 * @property {{text: string, functions: Name[]} | null} explanation
 * @property {Timeline | null} timeline
 * @property {StackSet | null} stacks
 * @property {StackSet | null} phaseStacks Each begins where its phase does.
 * @property {Table[]} tables
 * @property {Crossing[]} crossings
 * @property {(Name | number)[]} values The names of their rows; a number is one of `functions`.
 * @property {FunctionInfo[]} functions
 * @property {[number, number, PerRun, PerRun, PerRun?][]} calls Caller and callee, as indexes into
 *     `functions`; the count; the inclusive cost; its time.
 */

/** @typedef {{emulator: string | null, failure: string | null}} Build */

/**
 * @typedef {object} Benchmark
 * @property {string} name
 * @property {string} target
 * @property {string} label
 * @property {string | null} command
 * @property {string} verdict
 * @property {string} cell What the table of benchmarks by target shows.
 * @property {string} headline
 * @property {string} event What the check counts: "Ir", or "Ir per unit".
 * @property {number} count Of that, on the new build.
 * @property {Build} oldBuild
 * @property {Build} newBuild
 * @property {string | null} explanation
 * @property {string[]} notes
 * @property {Table | null} causes
 * @property {ProfileReport | null} report
 */

/**
 * @typedef {object} Suite
 * @property {string} title
 * @property {string} summary
 * @property {string[]} notes
 * @property {Benchmark[]} benchmarks
 * @property {number[]} problems Indexes of those that keep the check from passing, worst first.
 * @property {Table | null} times
 */

/** @typedef {{report: ProfileReport} | {suite: Suite}} PageData */

/** @returns {PageData} */
function readPageData() {
    return JSON.parse(document.getElementById("data")?.textContent ?? "");
}
