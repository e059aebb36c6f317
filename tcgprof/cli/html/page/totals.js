/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The totals of a report's runs, and their phases. */
/* exported tile, totalsSection */
"use strict";

/** @type {Record<string, string>} */
const EVENT_TITLES = {
    Ir: "Host instructions (Ir)",
    Gi: "Guest instructions (Gi)",
    Bc: "Conditional branches",
    Bi: "Indirect branches",
    Bcm: "Conditional mispredictions",
    Bim: "Indirect mispredictions",
};

/**
 * @param {number} before
 * @param {number} after
 */
function growthLabel(before, after) {
    return element("span", changeClass(after - before), formatGrowth(before, after));
}

/**
 * The last run's figure, and its change from the first.
 * @param {string} title
 * @param {number[]} values One per run.
 * @param {(value: number) => string} format
 */
function tile(title, values, format) {
    const made = element("div", "tile", element("span", "faint", title),
        element("strong", "", format(lastOf(values))));
    if (values.length > 1) {
        made.append(growthLabel(values[0], lastOf(values)));
    }
    if (values[0] !== lastOf(values)) {
        made.append(element("span", "faint", ` from ${format(values[0])}`));
    }
    return made;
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
        tiles.splice(2, 0,
            tile("Host per guest", runs.map((run) => run.events.Ir / run.events.Gi), formatRatio));
    }
    return element("div", "tiles", ...tiles);
}

/**
 * The style sheet hides a label that its part of the bar has no room for.
 * @param {Run} run
 * @param {number} fullWidth The cost that would fill the bar.
 */
function phaseBar({ phases, events }, fullWidth) {
    const parts = Object.keys(phases).length ? Object.entries(phases) : [["", events.Ir]];
    return element("div", "phase-bar", ...parts.map(([phase, cost]) => {
        const share = formatShare(Number(cost), events.Ir);
        const part = element("div", "", element("span", "phase-name", String(phase)),
            element("span", "phase-share", ` ${share}`));
        part.title = `${phase || "all"}: ${formatCount(Number(cost))}, ${share}`;
        part.style.width = `${(100 * Number(cost)) / fullWidth}%`;
        part.style.background = phaseColour(String(phase));
        return part;
    }));
}

/**
 * @param {Run} run
 * @param {Run | undefined} previous
 */
function runCaption({ label, path, program, command, events }, previous) {
    return element("p", "run", element("span", "", element("strong", "", label), ` ${path} `,
        element("span", "faint", program || command)),
    element("span", "figure", formatCount(events.Ir), " ",
        previous ? growthLabel(previous.events.Ir, events.Ir) : ""));
}

/** @param {Run[]} runs */
function phaseLegend(runs) {
    const { phases, events } = lastOf(runs);
    return element("div", "legend", ...Object.entries(phases).map(([phase, cost]) => {
        const swatch = element("span", "swatch");
        swatch.style.background = phaseColour(phase);
        return element("span", "", swatch, `${phase} `, runs.length > 1 && phase in runs[0].phases
            ? growthLabel(runs[0].phases[phase], cost)
            : element("span", "faint", formatShare(cost, events.Ir)));
    }));
}

/** @param {Run[]} runs */
function totalsSection(runs) {
    const fullWidth = Math.max(1, ...runs.map((run) => run.events.Ir));
    const section = element("section", "totals", totalTiles(runs));
    if (runs.length > 1) {
        section.append(...runs.flatMap((run, index) =>
            [runCaption(run, runs[index - 1]), phaseBar(run, fullWidth)]));
    } else if (Object.keys(runs[0].phases).length) {
        section.append(phaseBar(runs[0], fullWidth));
    }
    section.append(phaseLegend(runs));
    return section;
}
