/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cells of tables. */
/* exported shareCell, headingRow, cellRow, plainTable, isTextColumn */
"use strict";

const SHOWN_PATH_PARTS = 2;

/**
 * A count with its percentage, over a bar.
 * @param {number} cost
 * @param {number} total
 */
function shareCell(cost, total) {
    const share = element("span", "bar faint", formatShare(cost, total));
    share.style.setProperty("--share", formatShare(cost, total));
    return element("td", "share", formatCount(cost), " ", share);
}

/** @type {Record<NumberType, (value: number, total: number) => HTMLElement>} */
const NUMBER_CELLS = {
    count: (value) => element("td", "", formatCount(value)),
    share: shareCell,
    ratio: (value) => element("td", "", formatRatio(value)),
    portion: (value) => element("td", "", formatShare(value, 100)),
    change: (value) => element("td", changeClass(value), formatChange(value)),
    percent: (value) => element("td", changeClass(value), formatPercentChange(value)),
};

/** @param {Column} column */
function isTextColumn({ type }) {
    return !(type in NUMBER_CELLS);
}

/**
 * @param {Column} column
 * @param {Cell} value
 * @param {ReportIndex | null} report
 */
function makeCell(column, value, report) {
    if (typeof value === "number" && !isTextColumn(column)) {
        return NUMBER_CELLS[/** @type {NumberType} */ (column.type)](value, report?.total ?? 0);
    }
    const text = String(value ?? "");
    const cell = element("td", isTextColumn(column) ? "text" : "", text);
    if (column.type === "function" && report) {
        cell.replaceChildren(report.functionLink(text));
    } else if (column.type === "path") {
        cell.textContent = text.split("/").slice(-SHOWN_PATH_PARTS).join("/");
        cell.title = text;
        cell.classList.add("path");
    }
    return cell;
}

/**
 * @param {Column[]} columns
 * @param {Cell[]} values
 * @param {ReportIndex | null} report Whose functions the names lead to.
 */
function cellRow(columns, values, report) {
    return element("tr", "", ...columns.map((column, index) => {
        const cell = makeCell(column, values[index], report);
        cell.dataset.title = column.title; // a narrow window shows it beside the value
        return cell;
    }));
}

/** @param {Column[]} columns */
function headingRow(columns) {
    return element("tr", "", ...columns.map((column) =>
        element("th", isTextColumn(column) ? "text" : "", column.title)));
}

/**
 * @param {Column[]} columns
 * @param {Cell[][]} rows
 * @param {ReportIndex | null} report
 */
function plainTable(columns, rows, report) {
    return element("table", "rows plain", element("thead", "", headingRow(columns)),
        element("tbody", "", ...rows.map((row) => cellRow(columns, row, report))));
}
