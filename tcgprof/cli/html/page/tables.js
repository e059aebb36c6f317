/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables that sort and filter, with rows that open into their pieces. */
/* exported shareCell, tableSection */
"use strict";

const FIRST_ROWS = 25;
const MORE_ROWS = 200;

/**
 * A count with its percentage, over a bar.
 * @param {number} cost
 * @param {number} total
 */
function shareCell(cost, total) {
    const share = formatShare(cost, total);
    const cell = element("td", "share", formatCount(cost), " ", element("span", "faint", share));
    cell.style.setProperty("--share", share);
    return cell;
}

/** @type {Record<Exclude<ColumnType, "text">, (value: number, total: number) => HTMLElement>} */
const NUMBER_CELLS = {
    count: (value) => element("td", "", formatCount(value)),
    share: shareCell,
    ratio: (value) => element("td", "", value.toFixed(1)),
    change: (value) => element("td", changeClass(value), formatChange(value)),
    percent: (value) => element("td", changeClass(value), formatPercentChange(value)),
};

/**
 * Empty cells come before all others.
 * @param {Cell} a
 * @param {Cell} b
 */
function compareCells(a, b) {
    if (a === b) {
        return 0;
    }
    return a === null || (b !== null && a < b) ? -1 : 1;
}

class SortableTable {
    /**
     * @param {Table} table
     * @param {number} total What a share is a share of.
     */
    constructor(table, total) {
        this.table = table;
        this.total = total;
        this.rows = table.rows;
        this.query = "";
        this.shown = FIRST_ROWS;
        this.headings = table.columns.map((column, index) =>
            element("th", column.type, button("", column.title, () => this.sort(index))));
        this.body = element("tbody");
        this.count = element("span", "row-count faint");
        this.more = button("control", "Show more", () => {
            this.shown += MORE_ROWS;
            this.draw();
        });
        const head = element("thead", "", element("tr", "", ...this.headings));
        this.view = element("div", "",
            element("div", "scroll", element("table", "", head, this.body)),
            element("div", "toolbar more", this.more, this.count));
        if (table.note) {
            this.view.prepend(...warningList([table.note]));
        }
    }

    /** @param {number} index */
    sort(index) {
        const current = this.headings[index].getAttribute("aria-sort");
        const ascending =
            current ? current === "descending" : this.table.columns[index].type === "text";
        this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
        this.headings[index].setAttribute("aria-sort", ascending ? "ascending" : "descending");
        this.rows = [...this.table.rows].sort(
            (a, b) => (ascending ? 1 : -1) * compareCells(a.cells[index], b.cells[index]));
        this.draw();
    }

    /** @param {string} query */
    filter(query) {
        this.query = query;
        this.draw();
    }

    draw() {
        const kept = this.rows.filter((row) => [row.cells, ...(row.pieces ?? [])].flat().some(
            (cell) => typeof cell === "string" && cell.toLowerCase().includes(this.query)));
        const shown = kept.slice(0, this.shown);
        this.body.replaceChildren(...shown.map((row) => this.row(row)));
        this.more.hidden = shown.length === kept.length;
        this.count.textContent = `${formatCount(shown.length)} of ${formatCount(kept.length)} rows`;
        if (this.table.omitted) {
            this.count.append(`; ${formatCount(this.table.omitted)} smaller ones are left out`);
        }
    }

    /** @param {Cell[]} cells */
    cells(cells) {
        return this.table.columns.map(({ type }, index) => {
            const value = cells[index];
            if (type !== "text" && typeof value === "number") {
                return NUMBER_CELLS[type](value, this.total);
            }
            const cell = element("td", type === "text" ? "text" : "", String(value ?? ""));
            cell.title = String(value ?? "");
            return cell;
        });
    }

    /** @param {Row} row */
    row(row) {
        const cells = this.cells(row.cells);
        const line = element("tr", "", ...cells);
        if (!row.pieces) {
            return line;
        }
        const pieces = row.pieces.map((piece) => element("tr", "piece", ...this.cells(piece)));
        const opener = button("opener", String(row.cells[0]), () => {
            const open = !pieces[0].isConnected;
            opener.setAttribute("aria-expanded", String(open));
            if (open) {
                line.after(...pieces);
            } else {
                pieces.forEach((piece) => piece.remove());
            }
        });
        opener.setAttribute("aria-expanded", "false");
        cells[0].replaceChildren(pieces.length ? opener : element("span", "leaf", cells[0].title));
        return line;
    }
}

/**
 * One or more tables behind tabs, with one filter.
 * @param {Table[]} tables
 * @param {number} total
 */
function tableSection(tables, total) {
    const views = tables.map((table) => new SortableTable(table, total));
    const place = element("div");
    let current = 0;
    let query = "";

    /** @param {number} index */
    function show(index) {
        current = index;
        tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", String(other === index)));
        views[index].filter(query);
        place.replaceChildren(views[index].view);
    }

    const tabs = tables.map((table, index) => button("control", table.title, () => show(index)));
    const filter = searchBox("Filter rows", (text) => {
        query = text;
        show(current);
    });
    show(0);
    return element("section", "tables",
        element("div", "toolbar", element("div", "tabs", ...tabs), filter), place);
}
