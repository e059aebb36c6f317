/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables that sort and filter, with rows that open into their pieces. */
/* exported SortableTable, TABLE_KEYS */
"use strict";

const FIRST_ROWS = 25;
const MORE_ROWS = 200;
const TABLE_KEYS = ["sort", "open", "rows"];
const UNKNOWN_NOTE = "? is a function that could not be matched in a stripped build. Its cost " +
    "there is in (no symbol, in the program), so that row cannot be compared.";

/**
 * @typedef {object} Opener What rows open into.
 * @property {string} key
 * @property {(row: Row) => boolean} opens
 * @property {(row: Row) => HTMLElement[]} pieces
 */

/**
 * Empty cells come first, and then text.
 * @param {Cell} first
 * @param {Cell} second
 */
function compareCells(first, second) {
    const [a, b] = [first, second].map(sortValue);
    const [rankA, rankB] = [a, b].map((cell) => ["string", "number"].indexOf(typeof cell));
    return rankA - rankB || Number((a ?? 0) > (b ?? 0)) - Number((a ?? 0) < (b ?? 0));
}

/**
 * Which rows a table lacks; or "" if it has all.
 * @param {Table} table
 */
function omissionText({ omitted, room, rows }) {
    const [first, largest] = (room ?? [rows.length]).map(formatCount);
    const kept = first + (largest ? `, and the ${largest} largest by each column` : "");
    return omitted
        ? `; ${formatCount(omitted)} more are left out. The page keeps the first ${kept}. ` +
            "The command above has them all, with -n 0."
        : "";
}

class SortableTable {
    /**
     * @param {Table} table
     * @param {CellContext} context
     * @param {string} prefix Of its keys in the address.
     * @param {{opener?: Opener | null, rest?: Row | null}} extras `rest` sums the rows left out.
     */
    constructor(table, context, prefix, { opener = null, rest = null } = {}) {
        this.table = table;
        this.context = context;
        this.prefix = prefix;
        this.opener = opener;
        this.keys = [...TABLE_KEYS, "filter"].map((key) => prefix + key);
        this.head = headingRow(table.columns);
        [...this.head.children].forEach((heading, index) => {
            const { title } = table.columns[index];
            heading.replaceChildren(title && button("", title, () => this.sortBy(index)));
        });
        this.body = element("tbody");
        this.foot = element("tfoot", "", ...[rest, table.total].flatMap((row) =>
            (row ? cellRow(table.columns, row.cells, { ...context, report: null }) : [])));
        this.count = element("span", "row-count faint");
        this.more = button("control", "Show more",
            () => choose({ [`${prefix}rows`]: String(this.limit() + MORE_ROWS) }));
        this.view = element("div", "", ...warningList(table.warnings ?? []),
            element("div", "fitted", element("table", opener ? "rows openable" : "rows",
                element("thead", "", this.head), this.body, this.foot)),
            element("div", "toolbar more", this.more, this.count),
            remark(table.rows.some(({ cells, isIncomparable }) =>
                isIncomparable || cells.includes("?")) ? UNKNOWN_NOTE : ""));
    }

    limit() {
        return Math.max(Number(chosen(`${this.prefix}rows`)) || 0, FIRST_ROWS);
    }

    /** A column's number, from 1; negative for the largest first; 0 for the command's order. */
    order() {
        const order = Number(chosen(`${this.prefix}sort`));
        return this.table.columns[Math.abs(order) - 1] ? order : 0;
    }

    /** @param {number} index */
    sortBy(index) {
        const first = isTextColumn(this.table.columns[index]) ? index + 1 : -index - 1;
        choose({ [`${this.prefix}sort`]: String(this.order() === first ? -first : first) });
    }

    /** Draws, now and whenever the address changes, for a table that is always in view. */
    followed() {
        follow(this.keys, () => this.draw());
        return this.view;
    }

    query() {
        return chosen(`${this.prefix}filter`).trim();
    }

    keptRows() {
        const order = this.order();
        const column = Math.abs(order) - 1;
        const matches = textMatcher(this.query());
        const kept = this.table.rows.filter(({ cells }) => cells.some((cell) =>
            typeof sortValue(cell) === "string" && matches(textOf(cell))));
        return order
            ? kept.sort((a, b) => Math.sign(order) * compareCells(a.cells[column], b.cells[column]))
            : kept;
    }

    draw() {
        const order = this.order();
        const kept = this.keptRows();
        const shown = kept.slice(0, this.limit());
        [...this.head.children].forEach((heading, index) => heading.setAttribute("aria-sort",
            { [index + 1]: "ascending", [-index - 1]: "descending" }[order] ?? "none"));
        this.body.replaceChildren(...shown.flatMap((row) => this.lines(row)));
        this.foot.hidden = this.query() !== "";
        this.more.hidden = shown.length === kept.length;
        this.count.hidden =
            shown.length > 0 && shown.length === this.table.rows.length && !this.table.omitted;
        this.count.textContent = `${formatCount(shown.length)} of ${formatCount(kept.length)} ` +
            `rows${omissionText(this.table)}`;
    }

    /**
     * @param {Row} row
     * @returns {HTMLElement[]} Its own line, and its pieces if it is open.
     */
    lines(row) {
        const line = cellRow(this.table.columns, row.cells, this.context);
        if (row.isInferred) {
            line.cells[0].append(element("span", "faint", " (inferred)"));
        }
        if (!this.opener?.opens(row)) {
            return [line];
        }
        const key = `${this.prefix}open`;
        const id = String(row.id);
        const others = chosenList(key).filter((other) => other !== id);
        const isOpen = chosenList(key).includes(id);
        const opener =
            button("opener", "", () => choose({ [key]: isOpen ? others : [...others, id] }));
        opener.setAttribute("aria-label", `${textOf(row.cells[0])} by ${this.opener.key}`);
        opener.setAttribute("aria-expanded", String(isOpen));
        line.cells[0].prepend(opener);
        if (!isOpen) {
            return [line];
        }
        const pieces = element("td", "", ...this.opener.pieces(row));
        pieces.colSpan = this.table.columns.length;
        return [line, element("tr", "pieces", pieces)];
    }
}
