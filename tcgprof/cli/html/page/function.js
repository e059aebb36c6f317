/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The view of one function: its figures, callers, callees, frames, causes, source and code. */
/* exported functionSections */
"use strict";

const CAUSED_IN_BRIEF = 6;
const CAUSED_KEYS = ["phase", "helper", "opcode", "op", "guest-line"]; // and every kind of cause

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 */
function figureTiles(report, info) {
    const { event } = report.data;
    const shown = (/** @type {PerRun} */ cost) =>
        shownCosts(report, { cells: [], cost, unknownIn: info.unknownIn });
    /**
     * @param {string} kind
     * @param {string} name Of the event.
     * @param {PerRun | null} [costs]
     */
    const shareTile = (kind, name, costs) => {
        const sampling = report.samplingOf(name);
        const share =
            costs?.length === 1 && shareText(sampling, costs[0], report.runs[0].events[name]);
        const made = costs ? costTile(`${kind} ${name}`, shown(costs), sampling) : null;
        made?.append(share ? `${share} of the run` : "");
        return made ?? "";
    };
    const each = shown(info.calls.map((calls, run) => (info.inclusive?.[run] ?? 0) / calls));
    return element("div", "tiles",
        shareTile("Self", event, info.self), shareTile("Inclusive", event, info.inclusive),
        info.calls.some(Boolean) ? tile("Calls", shown(info.calls), formatCount) : "",
        info.inclusive && report.pick(info.calls).every(Boolean)
            ? tile(`Inclusive ${event} per call`, each, formatRatio) : "",
        shareTile("Self", "Time", info.selfTime),
        shareTile("Inclusive", "Time", info.inclusive && info.inclusiveTime));
}

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 */
function figureSection(report, info) {
    const { name, file, inclusive, inferredFrom, unknownIn } = info;
    const known =
        inferredFrom?.map((own, run) => `${report.data.runs[run].label} ${own ?? "(none)"}`);
    const lines = [
        file,
        known ? `Inferred from its callers and counts: ${known.join(", ")}.` : "",
        unknownIn
            ? "It could not be matched in a stripped build, so its cost there is not known: " +
            `${unknownIn.map((run) => report.data.runs[run].label).join(", ")}.` : "",
        isGuestName(name) && !report.data.hasGuestStacks && info.calls.some(Boolean)
            ? "Without guest stacks (-g), each entry from other code is a call, even a return."
            : "",
        inclusive ? "" : "This is several functions, so the costs of its calls can overlap.",
        samplingNote(report),
    ];
    return element("section", "totals", figureTiles(report, info),
        ...lines.map((line) => remark(line)));
}

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 * @param {"caller" | "callee"} key
 */
function callTable(report, info, key) {
    const { functions, calls, event } = report.data;
    const [own, other] = key === "caller" ? [1, 0] : [0, 1];
    const index = functions.indexOf(info);
    const rows = calls.filter((call) => call[own] === index).map((call) => {
        const { name, unknownIn = [] } = functions[Number(call[other])];
        return {
            cells: [{ text: name, function: Number(call[other]) }], calls: call[2], cost: call[3],
            time: call[4], unknownIn: [...unknownIn, ...info.unknownIn ?? []],
        };
    });
    const whole = { cost: info.inclusive?.[0] ?? report.total, time: info.inclusiveTime?.[0] ?? 0 };
    const table = withFigures(report, {
        key, rows, columns: [{ title: key, type: "function" }], costTitle: `inclusive ${event}`,
        callsTitle: rows.some((row) => row.calls.some(Boolean)) ? "calls" : "",
    }, whole);
    return new SortableTable(table, { report, whole: whole.cost }, `f.${key}-`);
}

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 */
function callSections(report, info) {
    const share = report.runs.length > 1 ? "" : "A share is of this function's inclusive cost.";
    return /** @type {const} */ ([["caller", "Callers"], ["callee", "Callees"]])
        .map(([key, title]) => ({ title, view: callTable(report, info, key) }))
        .filter(({ view }) => view.table.rows.length)
        .map(({ title, view }) =>
            card(`${view.table.key}s`, title, [remark(share)], view.followed()));
}

/**
 * The stacks by phase merge a function's frames under all guest functions, so they often have more
 * of its cost than the whole stacks have room for.
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 */
function frameSections(report, info) {
    const { stacks, phaseStacks, functions } = report.data;
    const index = functions.indexOf(info);
    const isIt = (/** @type {RichCell} */ name) => name.function === index;
    const title = `all of ${info.name}`;
    const sources = [stacks, phaseStacks].flatMap((set) => set ?? []).map((set) => {
        const tree = stackTrees(report, set).kept;
        return { set, tree, callers: callerTree(tree, title, isIt) };
    });
    const size = (/** @type {Frame} */ { total }) => total[OLD] + total[NEW];
    const [best] = [...sources].sort((a, b) => size(b.callers) - size(a.callers));
    if (!best?.callers.climbs?.length) {
        return [];
    }
    const beginsPhase =
        best.callers.climbs.some(({ next }) => !isFunctionFrame(next.parent ?? next));
    const { callers } = beginsPhase ? sources[0] : best;
    const lack = (/** @type {Frame} */ { total }) =>
        (total[NEW] < lastOf(report.pick(info.inclusive ?? []))
            ? " The smallest are left out." : "");
    const { section } = new FlameGraph(report, "f.", [{
        name: "callees",
        help: `Its frames, merged.${lack(best.callers)}`,
        build: () => treeFrom(best.tree, title, isIt),
    }, {
        name: "callers",
        help: `Its frames, and below them their callers.${lack(callers)}`,
        build: () => callers,
    }]);
    const graph = best.set === stacks ? "whole stacks" : "by phase";
    const changes = { function: null, zoom: null, "inverted-zoom": null, search: `"${info.name}"` };
    section.append(element("p", "",
        link("Mark its frames in the whole graph", { ...changes, graph }, "graph")));
    return [section];
}

/**
 * A guest function's part of the tables that say what the guest makes QEMU do.
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 */
function causedSections(report, info) {
    const index = report.data.functions.indexOf(info);
    const [value, row] = [...valueLabels(report.table("guest"))]
        .find(([, { cells }]) => Object(cells[0]).function === index) ?? [];
    const keys = crossedKeys(report, "guest").filter((key) =>
        report.table(key)?.isCause || CAUSED_KEYS.includes(key));
    const briefs = keys.flatMap((key) => {
        const crossing = findCrossing(report, key, "guest");
        const narrowed = row && crossing && narrowedTable(report, crossing, key, [row]);
        return narrowed?.table.rows.length
            ? element("div", "", briefTable(report, narrowed.table, CAUSED_IN_BRIEF,
                { where: "guest", value: value ?? null }))
            : [];
    });
    return briefs.length
        ? [card("shares", "What it causes", [remark("A share is of the whole run.")],
            element("div", "columns", ...briefs))]
        : [];
}

/**
 * @param {ReportIndex} report
 * @param {FunctionInfo} info
 */
function codeSections(report, { name, listings = [], blocks = [], notes }) {
    const isGuest = isGuestName(name);
    const of = report.runs.length > 1 ? ` (${lastOf(report.data.runs).label})` : "";
    const kinds = [true, false].flatMap((isSource) => {
        const some = listings.filter((listing) => listing.isSource === isSource);
        const title = isSource ? "Source" : `${isGuest ? "Guest" : "Host"} code`;
        return some.length || (isSource && chosen("f.line"))
            ? [listingSection(report, title + of, some, { isGuest, isSource })] : [];
    });
    const lacks = [
        ...notes ?? ["Its source and code, for lack of room. tcgprof annotate has them."],
        ...report.data.omissions,
    ];
    return [
        ...(blocks.length || chosen("f.tb") ? [blockSection(report, blocks)] : []),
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
    const info = namesakes[chosenIndex("f.which", namesakes.length, 0)];
    const choice = indexMenu(`${namesakes.length} functions have this name:`, "f.which",
        namesakes.map(({ file }) => file), 0);
    return [
        ...(namesakes.length > 1 ? [element("p", "", choice)] : []),
        figureSection(report, info),
        ...callSections(report, info),
        ...frameSections(report, info),
        ...causedSections(report, info),
        ...codeSections(report, info),
    ];
}
