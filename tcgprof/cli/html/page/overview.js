/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The first view of a report: totals, the largest change, a flame graph, causes and tables. */
/* exported reportHeader, reportKind, overviewSections */
"use strict";

const CAUSES_IN_BRIEF = 4;

/** @param {ReportIndex} report */
function reportKind({ data: { runs } }) {
    return ["profile", "difference"][runs.length - 1] ?? "series";
}

/** @param {ReportIndex} report */
function reportHeader(report) {
    const { command, path, program, isReproducible } = lastOf(report.runs);
    const { selection } = report.data;
    const verdict = isReproducible ? "Reproducible: the tool saw no source of noise." : "";
    const lines = report.runs.length === 1 ? [program, verdict] : [];
    lines.push(selection && `Only what ${selection} leaves counts.`);
    return pageHeader([reportKind(report)], command || path, lines.map((line) => remark(line)));
}

/** @param {ReportIndex} report */
function explanationSections(report) {
    if (!report.data.explanation) {
        return [];
    }
    if (!report.isWhole) {
        return [card("explanation", "Largest change", [], remark("The page has a conclusion only " +
            "from the first run to the last. For these runs, use ", commandLine(report, ""), "."))];
    }
    const { text, functions } = report.data.explanation;
    const links =
        functions.flatMap((name, index) => [index ? ", then " : "", report.nameLink(name)]);
    return [card("explanation", "Largest change", [], element("p", "", text),
        element("p", "", links.length ? "See " : "", ...links))];
}

/**
 * The first is the default. Between builds that is the one that `diff` follows, since a function
 * that one of them inlined would set all the whole stacks below it apart.
 * @param {ReportIndex} report
 * @returns {Shape[]}
 */
function overviewShapes(report) {
    const { stacks, phaseStacks, spansBuilds, hasGuestStacks, functions } = report.data;
    /**
     * @param {StackSet} set
     * @param {(tree: Frame) => Frame} select
     */
    const treesOf = (set, select = (tree) => tree) => ({
        build: () => select(stackTrees(report, set).kept),
        rest: () => select(stackTrees(report, set).rest),
    });
    const isGuest =
        (/** @type {RichCell} */ { text }) => isGuestName(text) || text === SMALLER_GUEST;
    const whole = stacks && { name: "whole stacks", help: "", ...treesOf(stacks) };
    const guest = stacks?.kept.function.some((id) => isGuestName(functions[id]?.name ?? "")) && {
        name: "guest",
        help: hasGuestStacks
            ? "The guest's own calls, with what each made QEMU do."
            : "Guest functions and their helpers; record with -g to see them call one another.",
        ...treesOf(stacks, (tree) => treeFrom(tree, "all guest code", isGuest)),
    };
    const byPhase = phaseStacks && {
        name: "by phase",
        help: "Each stack begins where its phase does, and has only the cost in that phase.",
        ...treesOf(phaseStacks),
    };
    const order = hasGuestStacks ? [guest, whole, byPhase] : [whole, guest, byPhase];
    return [...new Set(spansBuilds ? [byPhase, ...order] : order)].flatMap((shape) => shape || []);
}

/**
 * Each kind's total and first rows, so that one look says which kind to open.
 * @param {ReportIndex} report
 */
function causeSections(report) {
    const size = (/** @type {Table} */ { total }) =>
        Math.abs(Number(sortValue(total?.cells[1] ?? 0)));
    const briefs = report.data.tables.filter(({ isCause }) => isCause)
        .map((table) => figuredTable(report, table)).sort((a, b) => size(b) - size(a))
        .map((table) => element("div", "", briefTable(report, table, CAUSES_IN_BRIEF, {}),
            ...warningList(table.warnings ?? [])));
    return briefs.length
        ? [card("causes", "Causes", [], element("div", "columns", ...briefs),
            remark("One kind can happen inside another, so kinds do not add up."))]
        : [];
}

/** @param {ProfileReport} data */
function omissionSections({ omissions, refusals, crossings }) {
    const unmade = crossings.filter(({ rows }) => !rows).length;
    const items = [
        ...omissions.map((text) => element("li", "", text)),
        ...(unmade ? [element("li", "", `Of ${crossings.length} pairs of keys, the page has ` +
            `${crossings.length - unmade}. tcgprof html --by A,B adds any other.`)] : []),
        ...Object.entries(refusals).map(([reason, keys]) =>
            element("li", "", "No table by ", element("code", "", keys.join(", ")), `: ${reason}`)),
    ];
    return items.length ? [card("omissions", "Left out", [], element("ul", "", ...items))] : [];
}

/** @param {ReportIndex} report */
function overviewSections(report) {
    const { timeline, tables } = report.data;
    const shapes = overviewShapes(report);
    const rangeKeys = crossedKeys(report, "interval")
        .filter((key) => findCrossing(report, key, "interval")?.omitted === 0);
    return [
        ...runChoice(report),
        ...(timeline ? [timelineSection(timeline, rangeKeys)] : []),
        totalsSection(report),
        ...explanationSections(report),
        ...(shapes.length ? [new FlameGraph(report, "", shapes).section] : []),
        ...causeSections(report),
        ...(tables.length ? [tableSection(report)] : []),
        ...omissionSections(report.data),
    ];
}
