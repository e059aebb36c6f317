/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The view of a checked suite. The address's fragment, #benchmark-N, chooses one benchmark. */
/* exported suiteView */
"use strict";

/**
 * @param {number} index
 * @param {string} label
 */
function benchmarkLink(index, label) {
    const link = element("a", "", label);
    link.href = `#benchmark-${index}`;
    return link;
}

/** @param {Benchmark} benchmark */
function benchmarkTitle({ name, target }) {
    return target ? `${name} on ${target}` : name;
}

/** @param {Benchmark[]} benchmarks */
function matrixSection(benchmarks) {
    const targets = [...new Set(benchmarks.map(({ target }) => target))];
    /** @type {Map<string, HTMLElement[]>} */
    const rows = new Map();
    benchmarks.forEach(({ name, target, verdict, cell }, index) => {
        const cells = rows.get(name) ?? targets.map(() => element("td"));
        cells[targets.indexOf(target)] = element("td", verdict, benchmarkLink(index, cell));
        rows.set(name, cells);
    });
    const head = element("tr", "", element("th", "text", "Benchmark"),
        ...targets.map((target) => element("th", "", target || "(no target)")));
    const body = element("tbody");
    for (const [name, cells] of rows) {
        body.append(element("tr", "", element("td", "text", name), ...cells));
    }
    return element("section", "",
        element("div", "scroll", element("table", "matrix", element("thead", "", head), body)));
}

/**
 * @param {Benchmark} benchmark
 * @param {number} index
 */
function problemSection(benchmark, index) {
    const section = element("section", "problem",
        element("h2", "", benchmarkLink(index, benchmarkTitle(benchmark))),
        element("p", "", benchmark.headline));
    const cause = benchmark.causes?.rows[0]?.cells;
    if (cause) {
        section.append(element("p", "faint", `First cause: ${cause[0]} (${cause[1]})`));
    }
    return section;
}

/** @param {Suite} suite */
function overview({ title, summary, notes, benchmarks }) {
    const problems = benchmarks.flatMap((benchmark, index) =>
        ["regressed", "incomparable", "failed"].includes(benchmark.verdict)
            ? [problemSection(benchmark, index)]
            : []);
    return [
        pageHeader("check", title, [element("p", "summary", summary)]),
        ...warningList(notes),
        matrixSection(benchmarks),
        ...problems,
    ];
}

/** @param {Benchmark} benchmark */
function benchmarkView(benchmark) {
    const back = element("a", "", "← All benchmarks");
    back.href = "#";
    return [
        pageHeader("check", benchmarkTitle(benchmark),
            [element("p", "", benchmark.headline), element("p", "", back)]),
        ...warningList(benchmark.notes),
        ...(benchmark.causes ? [tableSection([benchmark.causes], 0)] : []),
        ...(benchmark.report ? reportSections(benchmark.report) : []),
    ];
}

/** @param {Suite} suite */
function suiteView(suite) {
    const chosen = suite.benchmarks[Number(/^#benchmark-(\d+)$/.exec(location.hash)?.[1])];
    return chosen ? benchmarkView(chosen) : overview(suite);
}
