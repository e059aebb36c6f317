/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Draws the view that the address names. It runs last. */
"use strict";

const pageData = readPageData();

/**
 * @param {ReportIndex} report
 * @param {Node[]} trail
 */
function functionView(report, trail) {
    return [
        pageHeader(trail, chosen("function"), []),
        ...warningList(report.data.warnings),
        ...runChoice(report),
        ...functionSections(report, chosen("function")),
    ];
}

function chosenView() {
    if ("report" in pageData) {
        const report = new ReportIndex(pageData.report);
        return chosen("function")
            ? functionView(report, [link(reportKind(report), { function: null })])
            : [reportHeader(report), ...warningList(report.data.warnings),
                ...overviewSections(report)];
    }
    const benchmark = pageData.suite.benchmarks.find(({ label }) => label === chosen("benchmark"));
    if (!benchmark) {
        return suiteView(pageData.suite);
    }
    const report = benchmark.report && new ReportIndex(benchmark.report);
    const up = link("check", { benchmark: null });
    return report && chosen("function")
        ? functionView(report, [up, link(benchmarkTitle(benchmark), { function: null })])
        : benchmarkView(pageData.suite, benchmark, report, [up]);
}

/**
 * The first stops of the Tab key, each of which leads to a section.
 * @param {HTMLElement[]} parts
 */
function contents(parts) {
    return element("nav", "", ...parts.filter((part) => part.hasAttribute("aria-label"))
        .map((section) => link(section.getAttribute("aria-label") ?? "", {}, section.id)));
}

startViews(() => {
    const [header, ...parts] = chosenView();
    document.querySelector("main")?.replaceChildren(header, contents(parts), ...parts);
    followLayout(fitTables);
});
