/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The first view of a report: totals, the largest change, a flame graph, causes and tables. */
/* exported reportHeader, reportKind, overviewSections */
"use strict";

const CAUSES_IN_BRIEF = 4;

/** @param {ReportIndex} report */
function reportKind({ runs }) {
    return ["profile", "difference"][runs.length - 1] ?? "series";
}

/** @param {ReportIndex} report */
function reportHeader(report) {
    const { command, program, isReproducible } = lastOf(report.runs);
    const verdict = isReproducible ? "Reproducible: the tool saw no source of noise." : "";
    const lines = report.runs.length === 1 ? [program, verdict] : [];
    return pageHeader([reportKind(report)], command,
        lines.filter(Boolean).map((line) => element("p", "faint", line)));
}

/** @param {ReportIndex} report */
function explanationSections(report) {
    if (!report.data.explanation) {
        return [];
    }
    const { text, functions } = report.data.explanation;
    const links =
        functions.flatMap((name, index) => [index ? ", then " : "", report.functionLink(name)]);
    return [card("explanation", "Largest change", [], element("p", "", text),
        element("p", "", links.length ? "See " : "", ...links))];
}

/**
 * The first is the default. Between builds that is the one that `diff` follows, since a function
 * that one of them inlined would set all the whole stacks below it apart.
 * @param {ProfileReport} data
 * @returns {Shape[]}
 */
function overviewShapes({ stacks, phaseStacks, spansBuilds, hasGuestStacks }) {
    const leaf = hasGuestStacks ? ' tb_gen_code holds its callees, which "by phase" shows.' : "";
    const whole = stacks && {
        name: "whole stacks",
        help: (spansBuilds ? "Stacks part wherever the builds inline differently." : "") + leaf,
        build: () => treeFrom(stacks, "all", () => true),
    };
    const guest = stacks?.names.some(isGuestName) && {
        name: "guest",
        help: hasGuestStacks
            ? `The guest's own calls, with what each made QEMU do.${leaf}`
            : "Guest functions and their helpers; record with -g to see them call one another.",
        build: () => treeFrom(stacks, "all guest code", isGuestName),
    };
    const byPhase = phaseStacks && {
        name: "by phase",
        help: "Each stack begins where its phase does, whoever called it.",
        build: () => treeByPhase(phaseStacks),
    };
    const order = hasGuestStacks ? [guest, whole, byPhase] : [whole, guest, byPhase];
    return [...new Set(spansBuilds ? [byPhase, ...order] : order)].flatMap((shape) => shape || []);
}

/**
 * Each kind's first rows, so that one look says which kind to open.
 * @param {ReportIndex} report
 */
function causeSections(report) {
    const size = (/** @type {Table} */ { rows }) => Math.abs(Number(rows[0].cells[1]));
    const kinds = report.data.tables.filter(({ isCause }) => isCause);
    const briefs = kinds.sort((a, b) => size(b) - size(a)).map((table) => {
        const rows = table.rows.slice(0, CAUSES_IN_BRIEF).map(({ cells }) => cells);
        const others = table.rows.length + (table.omitted ?? 0) - rows.length;
        const brief = plainTable(table.columns.slice(0, 2), rows, report);
        brief.className = "brief";
        brief.rows[0].cells[0].replaceChildren(keyLink(table.key),
            others ? ` (${formatCount(others)} more)` : "");
        return element("div", "", brief, ...warningList(table.warnings ?? []));
    });
    return briefs.length
        ? [card("causes", "Causes", [], element("div", "columns", ...briefs),
            element("p", "faint", "One kind can happen inside another, so kinds do not add up."))]
        : [];
}

/** @param {ProfileReport} data */
function omissionSections({ omissions, refusals }) {
    const items = [
        ...omissions.map((text) => element("li", "", text)),
        ...Object.entries(refusals).map(([reason, keys]) =>
            element("li", "", "No table by ", element("code", "", keys.join(", ")), `: ${reason}`)),
    ];
    return items.length ? [card("omissions", "Left out", [], element("ul", "", ...items))] : [];
}

/**
 * @param {ReportIndex} report
 * @param {boolean} explains False where a gate, which may leave phases out, has its own cause.
 */
function overviewSections(report, explains = true) {
    const shapes = overviewShapes(report.data);
    return [
        ...(report.data.timeline ? [timelineSection(report.data.timeline)] : []),
        totalsSection(report.runs),
        ...(explains ? explanationSections(report) : []),
        ...(shapes.length ? [new FlameGraph(report, "", shapes).section] : []),
        ...causeSections(report),
        ...(report.data.tables.length ? [tableSection(report)] : []),
        ...omissionSections(report.data),
    ];
}
