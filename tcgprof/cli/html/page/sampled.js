/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Figures that were sampled, each with its 95% margin. The rules are those of report/sampled.c. */
/* exported EXACT, TIME_COLUMNS, samplingMargin, costCell, changeCell, costText, changeText,
   sampledGrowth, timeCells, samplingNote */
"use strict";

const FEWEST_SAMPLES = 10;
const DEVIATIONS_FOR_95_PERCENT = 1.96;
const MARKED_RATIO = 1.5;
const MARKED_SHARE = 0.01;

/** @type {Sampling} */
const EXACT = { period: 0, isTime: false };

/** @type {Column[]} */
const TIME_COLUMNS = [
    { title: "% time", type: "portion" },
    { title: "Time", type: "count" },
    { title: "ns/Ir", type: "ratio" },
    { title: "pace", type: "count" },
];

/**
 * @param {Sampling} sampling
 * @param {number} cost
 */
function samplingMargin({ period }, cost) {
    return DEVIATIONS_FOR_95_PERCENT * Math.sqrt(cost * period);
}

/**
 * @param {Sampling} sampling
 * @param {number} cost
 */
function hasEnoughSamples({ period }, cost) {
    return cost >= FEWEST_SAMPLES * period;
}

/**
 * Its text is empty if there are too few samples.
 * @param {Sampling} sampling
 * @param {number} value
 * @param {number} sampled The cost that it was worked out from.
 * @param {string} sign What goes before a value that is not negative.
 * @returns {RichCell}
 */
function sampledCell(sampling, value, sampled, sign) {
    const unit = sampling.isTime ? 1e6 : 1;
    const margin = samplingMargin(sampling, sampled) / unit;
    const decimals = Number(sampling.isTime && margin < 10);
    const text = `${value < 0 ? "" : sign}${formatFixed(value / unit, decimals)} ` +
        `±${formatFixed(margin, decimals)}${sampling.isTime ? " ms" : ""}`;
    return { value, text: hasEnoughSamples(sampling, sampled) ? text : "" };
}

/**
 * @param {Sampling} sampling
 * @param {number} cost
 */
function costCell(sampling, cost) {
    return sampling.period ? sampledCell(sampling, cost, cost, "") : cost;
}

/**
 * @param {Sampling} sampling
 * @param {number} before
 * @param {number} after
 */
function changeCell(sampling, before, after) {
    const change = after - before;
    return sampling.period ? sampledCell(sampling, change, before + after, "+") : change;
}

/**
 * @param {Sampling} sampling
 * @param {number} cost
 */
function costText(sampling, cost) {
    const cell = costCell(sampling, cost);
    return typeof cell === "number" ? formatCount(cell) : cell.text || "too few samples";
}

/**
 * @param {Sampling} sampling
 * @param {number} before
 * @param {number} after
 */
function changeText(sampling, before, after) {
    const cell = changeCell(sampling, before, after);
    return typeof cell === "number" ? formatChange(cell) : cell.text || "too few samples";
}

/**
 * @param {Sampling} sampling
 * @param {number} before
 * @param {number} after
 */
function sampledGrowth(sampling, before, after) {
    return Math.abs(after - before) < samplingMargin(sampling, before + after)
        ? "within the margin" : formatGrowth(before, after);
}

/**
 * @typedef {object} Timed So many instructions, and their nanoseconds.
 * @property {number} cost
 * @property {number} time
 * @property {string[]} [names] The row's. A TB's entry and exit have no samples of their own.
 */

/**
 * The margin counts against a mark.
 * @param {Sampling} sampling
 * @param {Timed} row
 * @param {Timed} whole
 */
function paceOf(sampling, row, whole) {
    if (row.names?.some((name) => name === "(TB entry)" || name === "(TB exit)")) {
        return null;
    }
    const share = row.cost / Math.max(whole.cost, 1);
    const margin = samplingMargin(sampling, Math.max(row.time, FEWEST_SAMPLES * sampling.period));
    const [least, most] = [-margin, margin].map((by) => (row.time + by) / Math.max(whole.time, 1));
    if (row.cost > 0 && least > Math.max(MARKED_RATIO * share, MARKED_SHARE)) {
        return "slow";
    }
    return share > Math.max(MARKED_RATIO * most, MARKED_SHARE) ? "fast" : null;
}

/**
 * A cell for each of TIME_COLUMNS.
 * @param {Sampling} sampling
 * @param {Timed} row
 * @param {Timed} whole
 * @returns {Cell[]}
 */
function timeCells(sampling, row, whole) {
    const isKnown = hasEnoughSamples(sampling, row.time);
    return [
        isKnown && whole.time ? (100 * row.time) / whole.time : null,
        costCell(sampling, row.time),
        isKnown && row.cost ? row.time / row.cost : null,
        paceOf(sampling, row, whole),
    ];
}

/**
 * How to read a report's sampled figures; or "" if it shows none.
 * @param {ReportIndex} report
 */
function samplingNote({ data, runs, sampling }) {
    if (!data.isTimed && !sampling.period) {
        return "";
    }
    return [
        `${data.isTimed ? "Time" : data.event} is sampled: ± is its 95% margin, and fewer than ` +
            `${FEWEST_SAMPLES} samples give no figure.`,
        "Ir" in runs[0].events && "A function's own is measured; its split among callers, phases " +
            "and programs follows the counts.",
        runs.length > 1 && "One run differs from the next by more than that margin: " +
            "`tcgprof check --against OLD --time` tells whether a build is faster.",
        runs.length === 1 && data.isTimed && "A slow row has a much larger share of the time " +
            "than of Ir, and a fast one the reverse.",
    ].filter(Boolean).join(" ");
}
