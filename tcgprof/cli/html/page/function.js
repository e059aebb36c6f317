/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The view of one function: its figures, callers, callees, frames, causes, source and code. */
/* exported functionSections */
"use strict";

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 */
function figureSection(report, { name, file, self, inclusive, calls, inferredFrom }) {
    const withShare = (/** @type {string} */ title, /** @type {PerRun} */ costs) => {
        const made = tile(title, costs, formatCount);
        made.append(costs.length > 1 ? "" : `${formatShare(costs[0], report.total)} of the run`);
        return made;
    };
    const tiles = element("div", "tiles", withShare("Self Ir", self),
        inclusive ? withShare("Inclusive Ir", inclusive) : "", tile("Calls", calls, formatCount));
    if (inclusive && calls.every(Boolean)) {
        const each = inclusive.map((cost, run) => cost / calls[run]);
        tiles.append(tile("Inclusive Ir per call", each, formatRatio));
    }
    const known = inferredFrom?.map((own, run) => `${report.runs[run].label} ${own ?? "(none)"}`);
    const lines = [
        file,
        known ? `Inferred from its callers and counts: ${known.join(", ")}.` : "",
        isGuestName(name) && !report.data.hasGuestStacks
            ? "Without guest stacks (-g), each entry from other code is a call, even a return."
            : "",
        inclusive ? "" : "This is several functions, so the costs of its calls can overlap.",
    ];
    return element("section", "totals", tiles,
        ...lines.filter(Boolean).map((line) => element("p", "faint", line)));
}

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 * @param {"caller" | "callee"} key
 * @returns {Table}
 */
function callTable({ data, runs }, info, key) {
    const [own, other] = key === "caller" ? [1, 0] : [0, 1];
    const index = data.functions.indexOf(info);
    const rows = data.calls.filter((call) => call[own] === index).map((call) => {
        const [, , counts, costs] = call;
        const { name } = data.functions[Number(call[other])];
        return runs.length === 1
            ? [name, costs[0], counts[0], counts[0] ? costs[0] / counts[0] : null]
            : [name, lastOf(costs) - costs[0], lastOf(costs), formatEnds(counts.map(formatCount)),
                formatEach(costs, counts)];
    });
    /** @type {Column[]} */
    const costColumns = runs.length === 1
        ? [{ title: "inclusive Ir", type: "share" }]
        : [{ title: "change in inclusive Ir", type: "change" },
            { title: lastOf(runs).label, type: "count" }];
    return {
        key,
        columns: [{ title: key, type: "function" }, ...costColumns,
            { title: "calls", type: "count" }, { title: "per call", type: "ratio" }],
        rows: rows.sort((a, b) => Math.abs(Number(b[1])) - Math.abs(Number(a[1])))
            .map((cells) => ({ cells })),
    };
}

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 * @param {string} prefix
 */
function callSections(report, info, prefix) {
    return /** @type {const} */ ([["caller", "Callers"], ["callee", "Callees"]])
        .map(([key, title]) => ({ title, table: callTable(report, info, key) }))
        .filter(({ table }) => table.rows.length)
        .map(({ title, table }) => card(`${table.key}s`, title, [],
            new SortableTable(table, report, `${prefix}${table.key}-`).followed()));
}

/**
 * @param {ReportIndex} report
 * @param {string} name
 */
function frameSections(report, name) {
    const { stacks: whole, phaseStacks, hasGuestStacks } = report.data;
    // Guest stacks end at tb_gen_code, which only the stacks by phase open.
    const inTranslator = hasGuestStacks && phaseStacks ? phaseStacks.parent.filter((_, index) =>
        phaseStacks.names[phaseStacks.name[index]] === name &&
        phaseStacks.phases[phaseStacks.phase[index]] === "translate") : [];
    const stacks = inTranslator.length ? phaseStacks : whole ?? phaseStacks;
    if (!stacks?.names.includes(name)) {
        return [];
    }
    const above = inTranslator.includes(-1) ? whole ?? stacks : stacks;
    const { section } = new FlameGraph(report, "f.", [{
        name: "callees",
        help: "Its frames, merged.",
        build: () => treeFrom(stacks, `all of ${name}`, (other) => other === name),
    }, {
        name: "callers",
        help: "Its frames, and below them their callers.",
        build: () => callerTree(treeFrom(above, `all of ${name}`, () => true), name),
    }]);
    const changes = { function: null, zoom: null, "inverted-zoom": null, search: `"${name}"` };
    section.append(element("p", "", link("Mark its frames in the whole graph",
        { ...changes, graph: stacks === whole ? "whole stacks" : "by phase" }, ".graph")));
    return [section];
}

/**
 * Its part of each table whose rows open into functions: its opcodes, ops and causes.
 * @param {ReportIndex} report
 * @param {string} name
 */
function shareSections(report, name) {
    const briefs = report.data.tables.flatMap(({ key, columns, pieceColumns, rows }) => {
        const own = rows.flatMap(({ cells, pieces }) => (pieces ?? [])
            .filter((piece) => piece[0] === name).map((piece) => [cells[0], piece[1]]));
        if (pieceColumns?.[0].type !== "function" || key === "helper" || !own.length) {
            return [];
        }
        own.sort((a, b) => Math.abs(Number(b[1])) - Math.abs(Number(a[1])));
        const brief = plainTable([columns[0], pieceColumns[1]], own, report);
        brief.className = "brief";
        brief.rows[0].cells[0].replaceChildren(keyLink(key, `"${name}"`));
        return [element("div", "", brief)];
    });
    return briefs.length
        ? [card("shares", "What it causes", [], element("div", "columns", ...briefs),
            element("p", "faint", "Only rows in which it is among the costliest functions."))]
        : [];
}

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 * @param {string} prefix
 */
function codeSections(report, { name, listings, blocks, notes }, prefix) {
    const isGuest = isGuestName(name);
    const of = report.runs.length > 1 ? ` (${lastOf(report.runs).label})` : "";
    const kinds = [true, false].flatMap((isSource) => {
        const some = listings?.filter((listing) => listing.isSource === isSource) ?? [];
        const title = isSource ? "Source" : `${isGuest ? "Guest" : "Host"} code`;
        return some.length ? [listingSection(report, title + of, some, isGuest)] : [];
    });
    const lacks = [
        ...notes ?? ["Its source and code, for lack of room. tcgprof annotate has them."],
        ...report.data.omissions,
    ];
    return [
        ...(blocks?.length ? [blockSection(report, blocks, prefix)] : []),
        ...kinds,
        ...(lacks.length ? [card("omissions", "Left out", [],
            element("ul", "", ...lacks.map((text) => element("li", "", text))))] : []),
    ];
}

/**
 * @param {ReportIndex} report
 * @param {string} name
 */
function functionSections(report, name) {
    const namesakes = report.named(name);
    if (!namesakes.length) {
        return warningList(["This page has no function of that name."]);
    }
    const choice = menu(`${namesakes.length} functions have this name:`, "f.which",
        namesakes.map(({ file }) => file), 0);
    const info = namesakes[choice.current()];
    return [
        ...(namesakes.length > 1 ? [element("p", "", choice.view)] : []),
        ...warningList(info.warnings ?? []),
        figureSection(report, info),
        ...callSections(report, info, "f."),
        ...frameSections(report, name),
        ...shareSections(report, name),
        ...codeSections(report, info, "f."),
    ];
}
