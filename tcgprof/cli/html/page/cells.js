/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cells of tables. */
/* exported shareCell, makeCell, headingRow, cellRow, plainTable, isTextColumn, sortValue,
   fitTables */
"use strict";

const SHOWN_PATH_PARTS = 2;

/**
 * @typedef {object} CellContext
 * @property {ReportIndex | null} report Whose functions the names lead to.
 * @property {number} whole What a share is a share of.
 */

/**
 * A figure with its percentage, over a bar.
 * @param {string} text
 * @param {number} cost
 * @param {number} whole
 */
function shareCell(text, cost, whole) {
    const share = element("span", "bar faint", formatShare(cost, whole));
    share.style.setProperty("--share", formatShare(cost, whole));
    return element("td", "share", text, text && " ", share);
}

/** @type {Record<NumberType, (value: number) => string>} */
const NUMBER_FORMATS = {
    count: formatCount,
    share: formatCount,
    ratio: formatRatio,
    portion: (value) => `${formatRatio(value)}%`,
    change: formatChange,
    percent: formatPercentChange,
};

/** @param {Column} column */
function isTextColumn({ type }) {
    return !(type in NUMBER_FORMATS);
}

/** @param {Cell} cell */
function sortValue(cell) {
    return cell && typeof cell === "object" ? cell.value ?? cell.text : cell;
}

/**
 * @param {Column} column
 * @param {Cell} value
 * @param {number} whole
 */
function numberCell({ title, type }, value, whole) {
    const number = sortValue(value);
    const text = typeof value === "number"
        ? NUMBER_FORMATS[/** @type {NumberType} */ (type)](value) : textOf(value);
    if (typeof number !== "number" || !text) {
        return element("td", title === "pace" ? text : "", text);
    }
    return type === "share" ? shareCell(text, number, whole)
        : element("td", type === "change" || type === "percent" ? changeClass(number) : "", text);
}

/**
 * @param {Column} column
 * @param {Cell} value
 * @param {CellContext} context
 */
function makeCell(column, value, { report, whole }) {
    if (!isTextColumn(column)) {
        return numberCell(column, value, whole);
    }
    const text = textOf(value);
    const isPath = column.type === "path";
    const label = isPath ? text.split("/").slice(-SHOWN_PATH_PARTS).join("/") : text;
    const name = typeof value === "object" ? value?.function !== undefined && value
        : column.type === "function" && text;
    const cell = element("td", isPath ? "text path" : "text",
        name && report ? report.nameLink(name, label) : label);
    if (isPath) {
        cell.title = text;
    }
    return cell;
}

/**
 * @param {Column[]} columns
 * @param {Cell[]} values
 * @param {CellContext} context
 */
function cellRow(columns, values, context) {
    return element("tr", "", ...columns.map((column, index) => {
        const cell = makeCell(column, values[index] ?? null, context);
        cell.dataset.title = column.title; // a wrapped table shows it beside the value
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
 * @param {Row[]} rows
 * @param {CellContext} context
 */
function plainTable(columns, rows, context) {
    return element("table", "rows plain", element("thead", "", headingRow(columns)),
        element("tbody", "", ...rows.map(({ cells }) => cellRow(columns, cells, context))));
}

/** A table that is too wide gets less padding. If that is not enough, each of its rows wraps. */
function fitTables() {
    for (const holder of document.querySelectorAll(".fitted")) {
        const sizes = ["tight", "wrapped"];
        holder.classList.remove(...sizes);
        sizes.forEach((size) =>
            holder.classList.toggle(size, holder.scrollWidth > holder.clientWidth));
    }
}
