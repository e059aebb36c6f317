/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The overview's tables, and what a reader can ask of them: a key, and then either a second key, or
 * one value of another key to narrow by, or a range of the timeline.
 */
/* exported NO_QUESTION, tableSection, tableLink, figuredTable, briefTable, commandLine */
"use strict";

const PIECES_SHOWN = 10;
const MISSING_FUNCTIONS_SHOWN = 10;

/** @type {Choices} */
const NO_QUESTION = { and: null, where: null, value: null, sort: null, open: null, rows: null };
const QUESTION_KEYS = ["by", "and", "where", "value", "interval"];

/** @type {Record<string, string>} The key that a table's rows open into, if it is not "guest". */
const OPENS_INTO = {
    function: "file-function", object: "function", phase: "function", pass: "function",
    guest: "helper",
};

/**
 * A link to one of the overview's tables.
 * @param {string} label
 * @param {Choices} question
 */
function tableLink(label, question) {
    return link(label,
        { ...NO_QUESTION, function: null, filter: null, interval: null, ...question }, "tables");
}

/**
 * @param {ReportIndex} report
 * @param {Table} table One of the report's own.
 */
function figuredTable(report, table) {
    return report.data.runs.length > 1 ? withFigures(report, table, wholeOf(report)) : table;
}

/**
 * A table's first rows and first two columns, under a link to all of it.
 * @param {ReportIndex} report
 * @param {Table} table
 * @param {number} count
 * @param {Choices} question
 */
function briefTable(report, { key, columns, rows, total, omitted = 0 }, count, question) {
    const others = rows.length + omitted - count;
    const context = { report, whole: report.total };
    const brief = plainTable(columns.slice(0, 2), rows.slice(0, count), context);
    brief.className = "brief";
    brief.rows[0].cells[0].replaceChildren(tableLink(key, { by: key, ...question }),
        others > 0 ? ` (${formatCount(others)} more)` : "");
    brief.append(element("tfoot", "",
        total ? cellRow(columns.slice(0, 2), total.cells, { ...context, report: null }) : ""));
    return brief;
}

/**
 * @param {ReportIndex} report
 * @param {Table} table
 * @returns {Opener | null}
 */
function openerOf(report, table) {
    const key = OPENS_INTO[table.key] ?? "guest";
    const crossing = findCrossing(report, table.key, key);
    const side = crossing?.keys.indexOf(table.key) ?? 0;
    /** @type {Map<number | undefined, number>} */
    const counts = new Map();
    for (const row of crossing?.rows ?? []) {
        const [id] = crossing?.sides[side][row[side]] ?? [];
        const [other] = crossing?.sides[1 - side][row[1 - side]] ?? [];
        counts.set(id, (counts.get(id) ?? 0) + Number(!Object(report.values[other]).isNone));
    }
    const pieces = (/** @type {Row} */ row) => {
        const narrowed = crossing && narrowedTable(report, crossing, key, [row]);
        const [value] = [...valueLabels(table)].find(([, each]) => each.id === row.id) ?? [""];
        const { columns, rows } = narrowed?.table ?? { columns: [], rows: [] };
        const isAll = rows.length <= PIECES_SHOWN && !narrowed?.rest;
        return [
            plainTable(columns, rows.slice(0, PIECES_SHOWN),
                { report, whole: narrowed?.whole ?? 0 }),
            remark(isAll ? "" : tableLink(`More by ${key}`, { by: key, where: table.key, value })),
        ];
    };
    // A function's only file says nothing new.
    const fewest = table.key === "function" ? 2 : 1;
    return counts.size ? { key, pieces, opens: ({ id }) => (counts.get(id) ?? 0) >= fewest } : null;
}

/** @param {string} word */
function shellWord(word) {
    return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * The command that gives a table's figures.
 * @param {ReportIndex} report
 * @param {string} options
 */
function commandLine({ data, runs, isWhole }, options) {
    return element("code", "", [
        runs.length > 1 ? "tcgprof diff" : "tcgprof top",
        options,
        data.selection,
        data.event === "Ir" ? "" : `--event ${shellWord(data.event)}`,
        ...(isWhole ? [] : runs.map(({ path }) => shellWord(path))),
    ].filter(Boolean).join(" "));
}

/**
 * What the address narrows the tables by, if anything.
 * @param {ReportIndex} report
 * @returns {{key: string, pattern: string, rows: Row[]} | null}
 */
function chosenCondition(report) {
    const key = chosen("where");
    const row = valueLabels(report.table(key)).get(chosen("value"));
    const range = chosenRange(report.data.timeline).map(({ name }) => name);
    if (row) {
        return { key, pattern: textOf(row.cells[0]), rows: [row] };
    }
    const rows =
        report.table("interval")?.rows.filter(({ cells }) => range.includes(textOf(cells[0])));
    return rows?.length ? { key: "interval", pattern: chosen("interval"), rows } : null;
}

/**
 * @typedef {object} Answer
 * @property {SortableTable} view
 * @property {string} options The command's, for the same figures.
 * @property {string} [lack] Why it is not what was asked for.
 */

/**
 * @param {ReportIndex} report
 * @param {Table} table
 * @returns {Answer}
 */
function answerQuestion(report, table) {
    const { key } = table;
    const second = report.table(chosen("and"))?.key;
    const condition = second ? null : chosenCondition(report);
    const other = second ?? condition?.key;
    const crossing = findCrossing(report, key, other ?? "");
    const narrowed = crossing && condition && narrowedTable(report, crossing, key, condition.rows);
    const options = condition
        ? `--by ${key} --where ${shellWord(`${other}=${condition.pattern}`)}`
        : `--by ${key},${other}`;
    const context = { report, whole: narrowed?.whole ?? report.total };

    if (narrowed) {
        return { view: new SortableTable(narrowed.table, context, "", narrowed), options };
    }
    if (crossing?.rows && second) {
        const crossed = crossedTable(report, crossing, key);
        return { view: new SortableTable(crossed, context, ""), options };
    }
    const cure = crossing?.rows
        ? `${commandLine(report, options).textContent} has them`
        : `tcgprof html --by ${key},${other} adds them`;
    const why = crossing
        ? `The page has no room for these rows; ${cure}.`
        : `This table cannot be split by ${other}${other === key ? " again" : ""}.`;
    return {
        view: new SortableTable(figuredTable(report, table), context, "",
            { opener: openerOf(report, table) }),
        options: `--by ${key}`,
        lack: other && `${why} What follows is of the whole run.`,
    };
}

/**
 * @param {ReportIndex} report
 * @param {() => string} currentKey
 */
function questionMenus(report, currentKey) {
    /**
     * A choice that was made under another tab stays in its menu, so that it can be undone.
     * @param {string} label
     * @param {string} name In the address.
     * @param {string} none
     * @param {(key: string) => Choices} more What else choosing a key does.
     */
    const keyMenu = (label, name, none, more) => {
        const current = () => report.table(chosen(name))?.key ?? "";
        const keys = () => [...new Set([...crossedKeys(report, currentKey()), current()])];
        return menu(label, {
            options: () => (keys().some(Boolean)
                ? [["", none], ...keys().filter(Boolean).map(sameTwice)] : []),
            current,
            changes: (key) => ({ ...NO_QUESTION, interval: null, [name]: key, ...more(key) }),
            keys: QUESTION_KEYS,
        });
    };
    const sameTwice =
        (/** @type {string} */ text) => /** @type {[string, string]} */ ([text, text]);
    const labels = (/** @type {string} */ key) => [...valueLabels(report.table(key)).keys()];
    return [
        keyMenu("Second key", "and", "none", () => ({})),
        keyMenu("Narrow by", "where", "nothing", (key) => ({ value: labels(key)[0] ?? null })),
        menu("to", {
            options: () => labels(chosen("where")).map(sameTwice),
            current: () => chosen("value"),
            changes: (value) => ({ value }),
            keys: ["where", "value"],
        }),
    ];
}

/**
 * Links to the functions that the filter finds, and that the table by function has no room for.
 * @param {ReportIndex} report
 * @param {SortableTable} view
 */
function missingFunctions(report, view) {
    if (view.table.key !== "function" || !view.table.omitted || !view.query()) {
        return [];
    }
    const matches = textMatcher(view.query());
    const listed = new Set(view.table.rows.map(({ cells }) => Object(cells[0]).function));
    const links = report.data.functions
        .map(({ name }, index) => ({ text: name, function: index }))
        .filter((name) => !listed.has(name.function) && matches(name.text))
        .slice(0, MISSING_FUNCTIONS_SHOWN).map((name) => report.nameLink(name));
    return links.flatMap((each, index) => [index ? ", " : "Among those that are left out: ", each]);
}

/**
 * A tab for each key of `top --by` that the profiles can answer, with one filter.
 * @param {ReportIndex} report
 */
function tableSection(report) {
    const { tables } = report.data;
    const tabs = tabList("Tables", "by", tables.map(({ key }) => key), [...TABLE_KEYS, "and"]);
    const menus = questionMenus(report, () => tables[tabs.current()].key);
    const place = element("div");
    const missing = element("p", "missing");
    /** @type {SortableTable} */
    let view;

    follow(QUESTION_KEYS, () => {
        const table = tables[tabs.current()];
        const answer = answerQuestion(report, table);
        view = answer.view;
        place.replaceChildren(remark(commandLine(report, answer.options), `: ${table.help}.`),
            ...warningList(answer.lack ? [answer.lack] : []), view.view);
    });
    follow([...QUESTION_KEYS, ...TABLE_KEYS, "filter"], () => {
        view.draw();
        missing.replaceChildren(...missingFunctions(report, view));
    });
    return card("tables", "Tables", [searchBox("Filter rows", "filter")],
        tabs.list, element("div", "toolbar", ...menus), place, missing);
}
