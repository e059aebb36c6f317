/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The view of one profile, or of the difference between two. */
/* exported pageHeader, reportHeader, reportSections */
"use strict";

/** @type {Record<string, string>} */
const EVENT_TITLES = {
    Ir: "Host instructions",
    Gi: "Guest instructions",
    Bc: "Conditional branches",
    Bi: "Indirect branches",
    Bcm: "Conditional mispredictions",
    Bim: "Indirect mispredictions",
};

/**
 * @param {string} kind
 * @param {string} title
 * @param {HTMLElement[]} lines
 */
function pageHeader(kind, title, lines) {
    document.title = `${title} · tcgprof`;
    return element("header", "",
        element("div", "faint", element("span", "brand", "tcgprof"), ` ${kind}`),
        element("h1", "", title), ...lines);
}

/** @param {ProfileReport} report */
function reportHeader({ runs }) {
    const { command, program, repeatability } = runs[runs.length - 1];
    const lines = runs.length === 1
        ? [program, repeatability]
        : runs.map((run, index) => `${index ? "New" : "Old"}: ${run.program || run.command}`);
    return pageHeader(runs.length === 1 ? "profile" : "difference", command,
        lines.filter(Boolean).map((line) => element("p", "faint", line)));
}

/**
 * @param {number[]} values One per run.
 * @returns {HTMLElement[]} The change between two, or nothing.
 */
function growthLabel(values) {
    const [before, after] = values;
    return values.length === 2
        ? [element("span", changeClass(after - before), formatGrowth(before, after))]
        : [];
}

/**
 * @param {string} title
 * @param {number[]} values One per run.
 * @param {(value: number) => string} format
 */
function tile(title, values, format) {
    return element("div", "tile", element("span", "faint", title),
        element("strong", "", format(values[values.length - 1])), ...growthLabel(values));
}

/** @param {string} event */
function isInstructions(event) {
    return event === "Ir" || event === "Gi";
}

/** @param {Run[]} runs */
function totalTiles(runs) {
    const events = Object.keys(runs[0].events)
        .filter((name) => runs.every((run) => name in run.events))
        .sort((a, b) => Number(isInstructions(b)) - Number(isInstructions(a)));
    const tiles = events.map((name) =>
        tile(EVENT_TITLES[name] ?? name, runs.map((run) => run.events[name]), formatCount));
    if (runs.every((run) => run.events.Gi > 0)) {
        tiles.splice(2, 0, tile("Host per guest",
            runs.map((run) => run.events.Ir / run.events.Gi), (ratio) => ratio.toFixed(2)));
    }
    return element("div", "tiles", ...tiles);
}

/**
 * @param {Run} run
 * @param {number} fullWidth The cost that would fill the bar.
 */
function phaseBar(run, fullWidth) {
    return element("div", "phase-bar", ...Object.entries(run.phases).map(([phase, cost]) => {
        const part = element("span");
        part.title = `${phase}: ${formatCount(cost)}`;
        part.style.width = `${(100 * cost) / fullWidth}%`;
        part.style.background = phaseColour(phase);
        return part;
    }));
}

/** @param {Run[]} runs */
function phaseLegend(runs) {
    const last = runs[runs.length - 1];
    return element("div", "legend", ...Object.entries(last.phases).map(([phase, cost]) => {
        const swatch = element("span", "swatch");
        swatch.style.background = phaseColour(phase);
        const figure = runs.length === 2
            ? growthLabel(runs.map((run) => run.phases[phase]))
            : [element("span", "faint", formatShare(cost, last.events.Ir))];
        return element("span", "", swatch, `${phase} `, ...figure);
    }));
}

/** @param {Run[]} runs */
function totalsSection(runs) {
    const section = element("section", "totals", totalTiles(runs));
    if (runs.every((run) => Object.keys(run.phases).length)) {
        const fullWidth = Math.max(1, ...runs.map((run) => run.events.Ir));
        section.append(...runs.map((run) => phaseBar(run, fullWidth)), phaseLegend(runs));
    }
    return section;
}

/**
 * @param {Source} source
 * @param {number} total
 */
function sourceListing(source, total) {
    const body = element("tbody");
    source.lines.forEach(([number, cost, text], index) => {
        if (index > 0 && number !== source.lines[index - 1][0] + 1) {
            body.append(element("tr", "",
                element("td"), element("td", "faint", "⋮"), element("td")));
        }
        body.append(element("tr", "", cost ? shareCell(cost, source.cost) : element("td"),
            element("td", "faint", String(number)), element("td", "code", text)));
    });
    const summary = element("summary", "", `${source.name} `,
        element("span", "faint", `${source.file}, ${formatShare(source.cost, total)}`));
    return element("details", "", summary,
        element("div", "scroll", element("table", "source", body)));
}

/**
 * @param {Source[]} sources
 * @param {number} total
 */
function sourceSection(sources, total) {
    const listings = sources.map((source) => sourceListing(source, total));
    listings[0].open = true;
    const title = element("h2", "", "Source of the hottest functions");
    return element("section", "sources", element("div", "toolbar", title), ...listings);
}

/** @param {ProfileReport} report */
function reportSections({ runs, warnings, stacks, tables, sources }) {
    const total = runs[runs.length - 1].events.Ir;
    return [
        ...warningList(warnings),
        totalsSection(runs),
        ...(stacks ? [new FlameGraph(stacks).section] : []),
        ...(tables.length ? [tableSection(tables, total)] : []),
        ...(sources.length ? [sourceSection(sources, total)] : []),
    ];
}
