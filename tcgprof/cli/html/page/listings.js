/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A function's source and instructions, with the cost of each line. */
/* exported listingSection */
"use strict";

/** @param {Listing["lines"][number]} line */
function lineCost([, self, called]) {
    return self + called;
}

/**
 * @param {ReportIndex} report
 * @param {Listing["lines"][number]} line
 * @param {Timed} whole
 */
function listingRow(report, line, whole) {
    const [place, self, called, time, text, callees] = line;
    const cost = lineCost(line);
    const calls = (callees ?? []).map(([name, count]) => element("div", "callee faint",
        "→ ", report.nameLink(name), count ? ` (${formatCount(count)}×)` : ""));
    const cellOf = (/** @type {Cell} */ value, /** @type {Column} */ column) =>
        makeCell(column, value, { report, whole: 0 });
    const times = report.data.isTimed
        ? timeCells(report.timeSampling, { cost, time, names: [text] }, whole) : [];
    return element("tr", "",
        cost && hasEnoughSamples(report.sampling, cost)
            ? shareCell("", cost, whole.cost) : element("td"),
        ...[self, called].map((each) =>
            cellOf(each ? costCell(report.sampling, each) : null, { title: "", type: "count" })),
        ...times.map((value, index) => cellOf(value, TIME_COLUMNS[index])),
        element("td", "place faint", place || "⋮"), element("td", "code", text, ...calls));
}

/**
 * @param {ReportIndex} report
 * @param {string} title
 * @param {Listing[]} listings
 * @param {{isGuest: boolean, isSource: boolean}} kind
 */
function listingSection(report, title, listings, { isGuest, isSource }) {
    const all = listings.flatMap(({ lines }) => lines);
    const whole = { cost: sumOf(all.map(lineCost)), time: sumOf(all.map((line) => line[3])) };
    const most = all.reduce((largest, line) => Math.max(largest, lineCost(line)), 0);
    const titles = ["share", `self ${report.data.event}`, isGuest ? "helpers" : "callees",
        ...(report.data.isTimed ? TIME_COLUMNS.map((column) => column.title) : []),
        isSource ? "line" : "address"];
    const tables = listings.map(({ title: file, lines }) => {
        const body = element("tbody");
        for (const line of lines) {
            const row = body.appendChild(listingRow(report, line, whole));
            row.classList.toggle("costliest", lineCost(line) === most);
            row.classList.toggle("chosen",
                chosen("f.line") === `${lastOf(file.split("/"))}:${line[0]}`);
            if (row.classList.length) {
                row.tabIndex = -1;
            }
        }
        const head = element("tr", "", ...titles.map((text) => element("th", "", text)),
            element("th", "code", file));
        return element("div", "scroll",
            element("table", "listing", element("thead", "", head), body));
    });
    const jump =
        button("control", "Costliest line", () => goTo(section.querySelector(".costliest")));
    const isLost =
        isSource && chosen("f.line") && !tables.some((one) => one.querySelector(".chosen"));
    const section = card(isSource ? "source" : "instructions", title, tables.length ? [jump] : [],
        ...warningList(isLost ? [`This page does not have ${chosen("f.line")} in this function. ` +
            "`tcgprof annotate` has all of its lines."] : []), ...tables);
    return section;
}
