/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Gives rows that have only names and counts the columns of `top` or `diff`, for the runs that are
 * shown. Each row's `cost` must be there. Its `calls` are needed if the table has a title for them.
 */
/* exported withFigures, shownCosts */
"use strict";

/**
 * The part of a change that comes from the number of calls, at the old cost of each.
 * @param {number[]} costs
 * @param {number[]} calls Both have the old and the new.
 */
function changeFromCalls([oldCost, newCost], [oldCalls, newCalls]) {
    if (!oldCalls) {
        return newCalls ? newCost - oldCost : 0;
    }
    const [cost, before, after] = [oldCost, oldCalls, newCalls].map(BigInt);
    return Number((cost * after + before / 2n) / before) - oldCost;
}

/**
 * @param {number[]} costs
 * @param {number[]} calls
 * @returns {Cell[]} More calls, costlier calls, and the cost of each, which sorts by its latest.
 */
function splitCells(costs, calls) {
    const each = costs.map((cost, run) => (calls[run] ? cost / calls[run] : null));
    const fromCalls = changeFromCalls(costs, calls);
    const text = each.map((cost) => (cost === null ? "-" : formatFixed(cost, 1))).join(" → ");
    return [fromCalls, costs[1] - costs[0] - fromCalls,
        calls.some(Boolean) ? { text, value: each[1] ?? each[0] ?? 0 } : null];
}

/**
 * @param {ReportIndex} report
 * @param {Row} row
 * @returns {(number | null)[]} Null where it is not known.
 */
function shownCosts(report, { cost = [], unknownIn }) {
    return report.shown.map((run) => (unknownIn?.includes(run) ? null : cost[run]));
}

/** @param {(number | null)[]} costs */
function knownOf(costs) {
    return costs.flatMap((cost) => cost ?? []);
}

/** @param {(number | null)[]} costs */
function spreadOf(costs) {
    const known = knownOf(costs);
    return known.length ? Math.max(...known) - Math.min(...known) : 0;
}

/**
 * @param {Sampling} sampling
 * @param {number} before
 * @param {number} after
 * @returns {Cell}
 */
function percentCell(sampling, before, after) {
    if (Math.abs(after - before) < samplingMargin(sampling, before + after)) {
        return null;
    }
    return before ? (100 * (after - before)) / before
        : after ? { text: "new", value: Infinity } : null;
}

/** @typedef {{columns: Column[], cells: (row: Row) => Cell[]}} Figures */

/**
 * @param {ReportIndex} report
 * @param {Table} table
 * @param {boolean} isTimed
 * @returns {Figures}
 */
function changeFigures(report, { costTitle, callsTitle }, isTimed) {
    const { runs, sampling, timeSampling } = report;
    const isSeries = runs.length > 2;
    const isSplit = callsTitle && !isSeries && !sampling.period;
    const column =
        (/** @type {string} */ title, /** @type {NumberType} */ type) => ({ title, type });
    const columns = [
        column(`change in ${costTitle}`, "change"),
        ...(isTimed ? [column("Time", "count")] : []),
        column("%", "percent"),
        ...(isSeries ? [column("spread", "count")] : []),
        ...runs.map(({ label }) => column(label, "count")),
        ...(isSplit ? [column(`more ${callsTitle}`, "change"),
            column(`costlier ${callsTitle}`, "change"), column("cost of each", "ratio")] : []),
    ];
    const cells = (/** @type {Row} */ row) => {
        const costs = shownCosts(report, row);
        const known = knownOf(costs);
        const times = report.pick(row.time ?? []);
        const ends = /** @type {const} */ ([known[0], lastOf(known)]);
        const isKnown = known.length > 1;
        return [
            isKnown ? changeCell(sampling, ...ends) : "?",
            ...(isTimed ? [changeCell(timeSampling, times[0], lastOf(times))] : []),
            isKnown && !row.isIncomparable ? percentCell(sampling, ...ends) : null,
            ...(isSeries ? [isKnown ? costCell(sampling, spreadOf(costs)) : "?"] : []),
            ...costs.map((cost) => (cost === null ? "?" : costCell(sampling, cost))),
            ...(isSplit && isKnown && row.calls ? splitCells(known, report.pick(row.calls)) : []),
        ];
    };
    return { columns, cells };
}

/**
 * @param {ReportIndex} report
 * @param {Table} table
 * @param {Timed | null} whole What shares of time are shares of, if the rows have times.
 * @returns {Figures}
 */
function costFigures({ sampling, timeSampling }, { costTitle = "", callsTitle }, whole) {
    /** @type {Column[]} */
    const callColumns = callsTitle ? [{ title: callsTitle, type: "count" },
        { title: callsTitle === "Gi" ? "per Gi" : "per call", type: "ratio" }] : [];
    const noCalls = callsTitle === "Gi" ? 0 : null;
    return {
        columns: [{ title: costTitle, type: "share" }, ...(whole ? TIME_COLUMNS : []),
            ...callColumns],
        cells: ({ cells, cost: [cost] = [], time: [time] = [], calls: [calls] = [] }) => [
            costCell(sampling, cost),
            ...(whole ? timeCells(timeSampling, { cost, time, names: cells.map(textOf) }, whole)
                : []),
            ...(callsTitle ? [calls || noCalls, calls ? cost / calls : null] : []),
        ],
    };
}

/**
 * As `diff` has them: by spread, and a row that cannot be compared after the others that moved.
 * Then come the rows that did not move, which `diff` leaves out.
 * @param {ReportIndex} report
 * @param {Row[]} rows
 */
function rankRows(report, rows) {
    const ranked = rows.map((row) => {
        const costs = shownCosts(report, row);
        const spread = spreadOf(costs);
        return { row, spread: row.isIncomparable ? Math.min(spread, 0.5) : spread, costs };
    }).filter(({ row, costs }) => report.isWhole || costs.some((cost) => cost !== 0) ||
        report.pick(row.time ?? []).some(Boolean));
    ranked.sort((a, b) =>
        (a.spread || b.spread ? b.spread - a.spread : (b.costs[0] ?? 0) - (a.costs[0] ?? 0)));
    return ranked.map(({ row }) => row);
}

/**
 * @param {ReportIndex} report
 * @param {Table} table The figures go after its names, of which a row has one for each key.
 * @param {Timed} whole For one run, what shares are shares of.
 * @returns {Table}
 */
function withFigures(report, table, whole) {
    const isTimed = table.rows.some(({ time }) => time);
    const { columns, cells } = report.runs.length > 1
        ? changeFigures(report, table, isTimed)
        : costFigures(report, table, isTimed ? whole : null);
    const place = table.key.split(",").length;
    const fill = (/** @type {Row} */ row) => ({ ...row, cells: [
        ...Array.from({ length: place }, (_, index) => row.cells[index] ?? null),
        ...Object.assign(columns.map(() => null), cells(row)), ...row.cells.slice(place)] });
    return {
        ...table,
        columns: [...table.columns.slice(0, place), ...columns, ...table.columns.slice(place)],
        rows: rankRows(report, table.rows).map(fill),
        total: table.total && fill(table.total),
    };
}
