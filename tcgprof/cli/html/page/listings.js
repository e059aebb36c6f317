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
 * @param {number} whole
 */
function listingRow(report, line, whole) {
    const [place, self, called, text, callees] = line;
    const calls = (callees ?? []).map(([name, count]) => element("div", "callee faint",
        "→ ", report.functionLink(name), count ? ` (${formatCount(count)}×)` : ""));
    const share = shareCell(lineCost(line), whole);
    share.firstChild?.remove();
    return element("tr", "", lineCost(line) ? share : element("td"),
        ...[self, called].map((cost) => element("td", "", cost ? formatCount(cost) : "")),
        element("td", "faint", place || "⋮"), element("td", "code", text, ...calls));
}

/**
 * @param {ReportIndex} report
 * @param {string} title
 * @param {Listing[]} listings
 * @param {boolean} isGuest
 */
function listingSection(report, title, listings, isGuest) {
    const costs = listings.flatMap(({ lines }) => lines.map(lineCost));
    const whole = costs.reduce((sum, cost) => sum + cost, 0);
    const most = costs.reduce((largest, cost) => Math.max(largest, cost), 0);
    const className = listings[0].isSource ? "source" : "instructions";
    const tables = listings.map(({ title: file, isSource, lines }) => {
        const titles = ["share", "self Ir", isGuest ? "helpers" : "callees",
            isSource ? "line" : "address"];
        const body = element("tbody");
        for (const line of lines) {
            const row = body.appendChild(listingRow(report, line, whole));
            if (lineCost(line) === most) {
                row.className = "costliest";
                row.tabIndex = -1;
            }
        }
        const head = element("tr", "", ...titles.map((text) => element("th", "", text)),
            element("th", "code", file));
        return element("div", "scroll",
            element("table", "listing", element("thead", "", head), body));
    });
    const jump = button("control", "Costliest line", () => goTo(`.${className} .costliest`));
    return card(className, title, [jump], ...tables);
}
