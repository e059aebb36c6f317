/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The totals of a report's runs, their phases, and the choice of two runs in a series. */
/* exported tile, costTile, shareText, totalsSection, runChoice */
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
 * @param {Sampling} sampling
 */
function growthLabel(before, after, sampling) {
    const isClear = Math.abs(after - before) >= samplingMargin(sampling, before + after);
    return element("span", changeClass(isClear ? after - before : 0),
        sampledGrowth(sampling, before, after));
}

/**
 * The last run's figure, and its change from the first.
 * @param {string} title
 * @param {(number | null)[]} values One per run that is shown; null if it is not known.
 * @param {(value: number) => string} format
 * @param {Sampling} sampling
 */
function tile(title, values, format, sampling = EXACT) {
    const [before, after] = [values[0], lastOf(values)];
    const text = (/** @type {number | null} */ value) => (value === null ? "?" : format(value));
    return element("div", "tile", element("span", "faint", title),
        element("strong", "", text(after)),
        values.length > 1 && before !== null && after !== null
            ? growthLabel(before, after, sampling) : "",
        before === after ? "" : element("span", "faint", ` from ${text(before)}`));
}

/**
 * @param {string} title
 * @param {(number | null)[]} costs
 * @param {Sampling} sampling
 */
function costTile(title, costs, sampling) {
    return tile(title, costs, (cost) => costText(sampling, cost), sampling);
}

/** @param {ReportIndex} report */
function totalTiles(report) {
    const { runs, data } = report;
    const first = [data.event, "Ir", "Gi", "Time"];
    const events = [...new Set([...first, ...Object.keys(runs[0].events)])]
        .filter((name) => runs.every((run) => Object.hasOwn(run.events, name)));
    const tiles = events.map((name) => costTile(Object.hasOwn(EVENT_TITLES, name)
        ? EVENT_TITLES[name] : name, runs.map((run) => run.events[name]), report.samplingOf(name)));
    if (runs.every((run) => run.events.Ir > 0 && run.events.Gi > 0)) {
        tiles.splice(events.indexOf("Gi") + 1, 0,
            tile("Host per guest", runs.map((run) => run.events.Ir / run.events.Gi), formatRatio));
    }
    return element("div", "tiles", ...tiles);
}

/**
 * @param {Sampling} sampling
 * @param {number} cost
 * @param {number} whole
 */
function shareText(sampling, cost, whole) {
    return hasEnoughSamples(sampling, cost) ? formatShare(cost, whole) : "";
}

/**
 * The style sheet hides a label that its part of the bar has no room for.
 * @param {ReportIndex} report
 * @param {Run} run
 */
function phaseBar({ runs, data, sampling }, { phases, events }) {
    const fullWidth = Math.max(1, ...runs.map((run) => run.events[data.event]));
    const parts = Object.entries(Object.keys(phases).length ? phases : { "": events[data.event] });
    return element("div", "phase-bar", ...parts.map(([phase, cost]) => {
        const share = shareText(sampling, cost, events[data.event]);
        const part = element("div", "", element("span", "phase-name", phase),
            element("span", "phase-share", ` ${share}`));
        part.title = `${phase || "all"}: ${costText(sampling, cost)}${share && `, ${share}`}`;
        part.style.width = `${(100 * cost) / fullWidth}%`;
        part.style.background = phaseColour(phase);
        return part;
    }));
}

/**
 * @param {ReportIndex} report
 * @param {Run} run
 * @param {Run | undefined} previous
 */
function runCaption({ data: { event }, sampling }, run, previous) {
    return element("p", "run",
        element("span", "", element("strong", "", run.label), ` ${run.path} `,
        element("span", "faint", run.program || run.command)),
    element("span", "figure", costText(sampling, run.events[event]), " ",
        previous ? growthLabel(previous.events[event], run.events[event], sampling) : ""));
}

/** @param {ReportIndex} report */
function phaseLegend({ runs, total, sampling }) {
    return element("div", "legend", ...Object.entries(lastOf(runs).phases).map(([phase, cost]) => {
        const swatch = element("span", "swatch");
        swatch.style.background = phaseColour(phase);
        return element("span", "", swatch, `${phase} `, runs.length > 1 && phase in runs[0].phases
            ? growthLabel(runs[0].phases[phase], cost, sampling)
            : element("span", "faint", shareText(sampling, cost, total)));
    }));
}

/** @param {ReportIndex} report */
function totalsSection(report) {
    const { runs } = report;
    const section = element("section", "totals", totalTiles(report));
    if (runs.length > 1) {
        section.append(...runs.flatMap((run, index) =>
            [runCaption(report, run, runs[index - 1]), phaseBar(report, run)]));
    } else if (Object.keys(runs[0].phases).length) {
        section.append(phaseBar(report, runs[0]));
    }
    section.append(phaseLegend(report), remark(samplingNote(report)));
    return section;
}

/**
 * In a series, two menus choose the runs that everything else on the page is about.
 * @param {ReportIndex} report
 */
function runChoice({ data: { runs } }) {
    const names = runs.map(({ label, path }) => `${label} ${path}`);
    return runs.length > 2
        ? [element("div", "toolbar runs",
            indexMenu("From", "from", names, 0), indexMenu("To", "to", names, names.length - 1))]
        : [];
}
