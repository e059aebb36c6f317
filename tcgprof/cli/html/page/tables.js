/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables that sort and filter, with rows that open into their pieces. */
/* exported SortableTable, tableSection, keyLink */
"use strict";

const FIRST_ROWS = 25;
const MORE_ROWS = 200;
const TABLE_KEYS = ["sort", "open", "rows"];

/**
 * Empty cells come first, and then text.
 * @param {Cell} a
 * @param {Cell} b
 */
function compareCells(a, b) {
    const [rankA, rankB] = [a, b].map((cell) => ["string", "number"].indexOf(typeof cell));
    return rankA - rankB || Number((a ?? 0) > (b ?? 0)) - Number((a ?? 0) < (b ?? 0));
}

class SortableTable {
    /**
     * @param {Table} table
     * @param {ReportIndex | null} report
     * @param {string} prefix Of its keys in the address.
     */
    constructor(table, report, prefix) {
        this.table = table;
        this.report = report;
        this.prefix = prefix;
        this.keys = [...TABLE_KEYS, "filter"].map((key) => prefix + key);
        this.head = headingRow(table.columns);
        [...this.head.children].forEach((heading, index) => heading.replaceChildren(
            button("", table.columns[index].title, () => this.sortBy(index))));
        this.body = element("tbody");
        this.count = element("span", "row-count faint");
        this.more = button("control", "Show more",
            () => choose({ [`${prefix}rows`]: String(this.limit() + MORE_ROWS) }));
        this.view = element("div", "", ...warningList(table.warnings ?? []),
            element("div", "scroll",
                element("table", "rows", element("thead", "", this.head), this.body)),
            element("div", "toolbar more", this.more, this.count));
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

    keptRows() {
        const order = this.order();
        const column = Math.abs(order) - 1;
        const matches = textMatcher(chosen(`${this.prefix}filter`).trim());
        const kept = this.table.rows.filter((row) => [row.cells, ...(row.pieces ?? [])].some(
            (cells) => cells.some((cell) => typeof cell === "string" && matches(cell))));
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
        this.more.hidden = shown.length === kept.length;
        this.count.hidden = shown.length === this.table.rows.length && !this.table.omitted;
        this.count.textContent = `${formatCount(shown.length)} of ${formatCount(kept.length)} rows`;
        if (this.table.omitted) {
            this.count.append(`; ${formatCount(this.table.omitted)} smaller ones are left out`);
        }
    }

    /**
     * @param {Row} row
     * @returns {HTMLElement[]} Its own line, and its pieces if it is open.
     */
    lines(row) {
        const { columns, pieceColumns, rows } = this.table;
        const line = cellRow(columns, row.cells, this.report);
        if (row.isInferred) {
            line.cells[0].append(element("span", "faint", " (inferred)"));
        }
        line.cells[0].classList.toggle("openable", Boolean(pieceColumns));
        if (!pieceColumns || !row.pieces) {
            return [line];
        }
        const key = `${this.prefix}open`;
        const id = String(rows.indexOf(row) + 1);
        const others = chosenList(key).filter((other) => other !== id);
        const isOpen = chosenList(key).includes(id);
        const opener = button("opener", "", () => {
            choose({ [key]: isOpen ? others : [...others, id] });
            /** @type {HTMLElement} */ (this.body.querySelector(`[value="${id}"]`)).focus();
        });
        opener.value = id;
        opener.setAttribute("aria-label", `${row.cells[0]} by ${pieceColumns[0].title}`);
        opener.setAttribute("aria-expanded", String(isOpen));
        line.cells[0].prepend(opener);
        if (!isOpen) {
            return [line];
        }
        const pieces = element("td", "", plainTable(pieceColumns, row.pieces, this.report));
        pieces.colSpan = columns.length;
        return [line, element("tr", "pieces", pieces)];
    }
}

/**
 * A link to one of the overview's tables.
 * @param {string} key
 * @param {string} filter
 */
function keyLink(key, filter = "") {
    const resets = Object.fromEntries(TABLE_KEYS.map((reset) => [reset, null]));
    return link(key, { ...resets, function: null, by: key, filter }, ".tables");
}

/**
 * A tab for each key of `top --by` that the profiles can answer, with one filter.
 * @param {ReportIndex} report
 */
function tableSection(report) {
    const { tables, timeline } = report.data;
    const views = tables.map((table) => new SortableTable(table, report, ""));
    const tabs = tabList("Tables", "by", tables.map(({ key }) => key), TABLE_KEYS);
    const caption = element("p", "faint");
    const place = element("div");
    const command = report.runs.length > 1 ? "diff" : "top";
    /** @type {SortableTable | null} */
    let ranged = null;

    follow(["by", "interval"], () => {
        const table = timeline && chosenRange(timeline).length
            && tableInRange(timeline, tables[tabs.current()]);
        ranged = table ? new SortableTable(table, report, "") : null;
    });
    follow(["by", "interval", ...views[0].keys], () => {
        const current = ranged ?? views[tabs.current()];
        const { key, help } = current.table;
        const where = ranged ? ` --where interval=${chosen("interval")}` : "";
        const ignoresRange = !ranged && chosenRange(timeline).length > 0;
        caption.replaceChildren(
            element("code", "", `tcgprof ${command} --by ${key}${where}`), `: ${help}.`,
            ignoresRange ? " A range cannot filter this table, so it is of the whole run." : "");
        current.draw();
        if (current.view.parentNode !== place) {
            place.replaceChildren(current.view);
        }
    });
    return card("tables", "Tables", [searchBox("Filter rows", "filter")],
        tabs.list, caption, place);
}
