/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The views of a checked suite: all its benchmarks, or one. */
/* exported suiteView, benchmarkView, benchmarkTitle */
"use strict";

/** @param {Benchmark} benchmark */
function benchmarkTitle({ name, target }) {
    return target ? `${name} on ${target}` : name;
}

/** @param {Benchmark[]} benchmarks */
function matrixSection(benchmarks) {
    const targets = [...new Set(benchmarks.map(({ target }) => target))];
    /** @type {Map<string, HTMLElement[]>} */
    const rows = new Map();
    for (const { name, target, label, verdict, cell } of benchmarks) {
        const cells = rows.get(name) ?? targets.map(() => element("td"));
        const own = element("td", verdict, link(cell, { benchmark: label }));
        own.dataset.title = target;
        cells[targets.indexOf(target)] = own;
        rows.set(name, cells);
    }
    const head = element("tr", "", element("th", "text", "Benchmark"),
        ...targets.map((target) => element("th", "", target || "(no target)")));
    const body = element("tbody");
    for (const [name, cells] of rows) {
        body.append(element("tr", "", element("td", "text", name), ...cells));
    }
    return element("section", "", element("div", "scroll",
        element("table", "rows plain matrix", element("thead", "", head), body)));
}

/** @param {Benchmark} benchmark */
function verdictLines({ headline, command }) {
    return [
        element("p", "", headline),
        ...(command ? [element("p", "command", element("code", "", command))] : []),
    ];
}

/** @param {Benchmark} benchmark */
function problemSection(benchmark) {
    const cause = benchmark.causes?.rows[0]?.cells[0];
    const why = benchmark.explanation ?? (cause ? `First cause: ${cause}` : "");
    return element("section", "problem",
        element("h2", "", link(benchmarkTitle(benchmark), { benchmark: benchmark.label })),
        ...verdictLines(benchmark), element("p", "faint", why));
}

/** @param {Suite} suite */
function suiteView({ title, summary, notes, benchmarks }) {
    const problems = benchmarks
        .filter(({ verdict }) => ["regressed", "incomparable", "failed"].includes(verdict));
    return [
        pageHeader(["check"], title, [element("p", "summary", summary)]),
        ...warningList(notes),
        matrixSection(benchmarks),
        ...problems.map(problemSection),
    ];
}

/**
 * @param {Benchmark} benchmark
 * @param {ReportIndex | null} report
 * @param {Node[]} trail
 */
function benchmarkView(benchmark, report, trail) {
    const { causes, explanation, notes } = benchmark;
    return [
        pageHeader(trail, benchmarkTitle(benchmark), verdictLines(benchmark)),
        ...warningList([...notes, ...report?.data.warnings ?? []]),
        ...(causes ? [card("moved", "What moved", [],
            element("p", "", explanation ?? ""),
            new SortableTable(causes, report, "moved-").followed())] : []),
        ...(report ? overviewSections(report, !(causes && explanation)) : []),
    ];
}
