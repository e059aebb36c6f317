/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables from a report's crossings: by two keys, or by one and narrowed by the other. */
/* exported crossedKeys, findCrossing, wholeOf, crossedTable, narrowedTable, valueLabels */
"use strict";

/**
 * @param {ReportIndex} report
 * @param {string} key
 * @returns {string[]} The keys that go with it, in the order of the tabs.
 */
function crossedKeys(report, key) {
    return report.data.tables.map((table) => table.key)
        .filter((other) => findCrossing(report, key, other));
}

/**
 * @param {ReportIndex} report
 * @param {string} key
 * @param {string} other
 */
function findCrossing({ data }, key, other) {
    return data.crossings.find(({ keys }) =>
        key !== other && keys.includes(key) && keys.includes(other));
}

/**
 * @param {ReportIndex} report
 * @returns {Timed} The whole of the last run that is shown.
 */
function wholeOf({ runs, total }) {
    return { cost: total, time: lastOf(runs).events.Time ?? 0 };
}

/**
 * @param {ReportIndex} report
 * @param {Crossing} crossing
 * @param {Cell[]} cells
 * @param {number[]} counts
 * @returns {Row}
 */
function countedRow({ data }, { isTimed }, cells, counts) {
    const [cost, calls, time] = [0, 1, 2]
        .map((kind) => counts.slice(kind * data.runs.length, (kind + 1) * data.runs.length));
    const index = cells.map((cell) => (typeof cell === "object" ? cell?.function : undefined));
    const unknownIn = index.flatMap((each) => data.functions[each ?? -1]?.unknownIn ?? []);
    return { cells, cost, calls, time: isTimed ? time : undefined, unknownIn };
}

/** @param {number[][]} lists */
function addLists(lists) {
    return lists[0].map((_, index) => sumOf(lists.map((list) => list[index])));
}

/**
 * @param {ReportIndex} report
 * @param {Crossing} crossing
 * @param {string[]} keys Those that name a row.
 */
function crossingLayout(report, { counted, warnings }, keys) {
    const isOwn = !counted || keys.includes(counted);
    return {
        key: keys.join(),
        /** @type {Column[]} */
        columns: keys.map((title) =>
            ({ title, type: report.table(title)?.columns[0].type === "path" ? "path" : "text" })),
        costTitle: (keys.length === 1 && report.table(keys[0])?.costTitle) || report.data.event,
        callsTitle: counted === "Gi" ? counted : counted && `${isOwn ? "" : `${counted} `}calls`,
        warnings,
    };
}

/**
 * Intervals and the like keep the order that they have in their own table, as in `top`.
 * @param {ReportIndex} report
 * @param {Table} table
 */
function inOwnOrder(report, table) {
    const own = report.table(table.key.split(",")[0]);
    if (own?.isInOrder && report.runs.length === 1) {
        const names = own.rows.map(({ cells }) => textOf(cells[0]));
        table.rows.sort((a, b) =>
            names.indexOf(textOf(a.cells[0])) - names.indexOf(textOf(b.cells[0])));
    }
    return table;
}

/**
 * The rows of `top --by KEY,SECOND`.
 * @param {ReportIndex} report
 * @param {Crossing} crossing
 * @param {string} key The one of its two that comes first.
 */
function crossedTable(report, crossing, key) {
    const order = crossing.keys[0] === key ? [0, 1] : [1, 0];
    const rows = (crossing.rows ?? []).map((row) => countedRow(report, crossing,
        order.map((side) => report.values[crossing.sides[side][row[side]][0]]), row.slice(2)));
    const layout = crossingLayout(report, crossing, order.map((side) => crossing.keys[side]));
    return inOwnOrder(report,
        withFigures(report, { ...layout, rows, omitted: crossing.omitted }, wholeOf(report)));
}

/**
 * @param {Crossing} crossing
 * @param {number} side
 * @param {number[]} ids Of some values on that side.
 * @returns {Map<number, number[][]>} For each id on the other side, its counts with each of those.
 */
function countsWith({ rows = [], sides }, side, ids) {
    const wanted = new Set(ids);
    const counts = new Map();
    for (const row of rows.filter((each) => wanted.has(sides[side][each[side]][0]))) {
        const [other] = sides[1 - side][row[1 - side]];
        counts.set(other, [...counts.get(other) ?? [], row.slice(2)]);
    }
    return counts;
}

/**
 * The rows of `top --by KEY --where OTHER=VALUE`, with the sum of those that are left out.
 * @param {ReportIndex} report
 * @param {Crossing} crossing
 * @param {string} key
 * @param {Row[]} values Rows of the other key's table.
 * @returns {{table: Table, rest: Row | null, whole: number} | null} Null for lack of room.
 */
function narrowedTable(report, crossing, key, values) {
    const side = 1 - crossing.keys.indexOf(key);
    const ids = values.flatMap(({ id }) => id ?? []);
    const counts = countsWith(crossing, side, ids);
    if (!crossing.rows || (crossing.omitted && (values.length > 1 || !counts.size))) {
        return null;
    }
    const rowOf = (/** @type {Name} */ name, /** @type {number[][]} */ lists) =>
        countedRow(report, crossing, [name], addLists(lists));
    const isNamed = (/** @type {number} */ id) => !Object(report.values[id]).isNone;
    const named = [...counts].filter(([id]) => isNamed(id));
    const [, omitted, ...omittedCounts] = crossing.sides[side].find(([id]) => id === ids[0]) ?? [];
    const lists = [...named.flatMap(([, each]) => each), ...(omitted ? [omittedCounts] : [])];
    const total = lists.length ? rowOf("total", lists) : undefined;
    const [cost, time] = /** @type {const} */ (["cost", "time"]).map((kind) =>
        Math.max(sumOf(values.map((row) => row[kind]?.[0] ?? 0)), total?.[kind]?.[0] ?? 0));
    const layout = crossingLayout(report, crossing, [key]);
    const tableOf = (/** @type {Row[]} */ rows) =>
        inOwnOrder(report, withFigures(report,
            { ...layout, rows, total, omitted }, { cost, time }));
    return {
        table: tableOf(named.map(([id, each]) => rowOf(report.values[id], each))),
        rest: tableOf(omitted ? [rowOf("(left out)", [omittedCounts])] : []).rows[0] ?? null,
        whole: cost,
    };
}

/**
 * What the rows of a table are called in the address and in a menu. Namesakes get a number.
 * @param {Table | undefined} table
 * @returns {Map<string, Row>} Only the rows that some crossing has.
 */
function valueLabels(table) {
    const labels = new Map();
    for (const row of table?.rows.filter(({ id }) => id !== undefined) ?? []) {
        let label = textOf(row.cells[0]);
        for (let number = 2; labels.has(label); number++) {
            label = `${textOf(row.cells[0])} (${number})`;
        }
        labels.set(label, row);
    }
    return labels;
}
