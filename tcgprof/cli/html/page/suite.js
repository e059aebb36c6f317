/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The views of a checked suite. The first has the check's own figures, which may be for one unit of
 * work, or leave phases out. A benchmark's view has those of its profiles. No view has both.
 */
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
    return element("section", "", element("div", "fitted",
        element("table", "rows plain matrix", element("thead", "", head), body)));
}

/**
 * Which QEMU each run was on and, for a benchmark that failed, how each ended.
 * @param {Benchmark} benchmark
 */
function buildLines({ oldBuild, newBuild }) {
    const hasFailed = oldBuild.failure || newBuild.failure;
    return Object.entries({ Old: oldBuild, New: newBuild })
        .filter(([, { emulator, failure }]) => emulator || failure)
        .map(([which, { emulator, failure }]) => element("p", "build", `${which} build`,
            emulator ? element("code", "", ` ${emulator}`) : "",
            hasFailed ? element("span", failure ? "worse" : "",
                failure ? ` failed: ${failure}` : " did not fail") : ""));
}

/** @param {Benchmark} benchmark */
function verdictLines(benchmark) {
    const { headline, command } = benchmark;
    return [
        element("p", "", headline),
        ...(command ? [element("p", "command", element("code", "", command))] : []),
        ...buildLines(benchmark),
    ];
}

/** @type {Record<string, string>} What the figures of a kind of code hold. */
const CODE_KINDS = { helper: "inclusive", function: "self", stack: "inclusive" };

/**
 * A cause leads to its function in the benchmark's profiles, or else to its row of their tables.
 * @param {Benchmark} benchmark
 * @param {ReportIndex | null} report
 * @param {string} name
 * @param {string} kind
 */
function causeLink({ label }, report, name, kind) {
    const way = kind in CODE_KINDS && report?.wayTo(name);
    if (way) {
        return link(name, { benchmark: label, ...way[0] });
    }
    return report?.table(kind)
        ? link(name, { benchmark: label, by: kind, filter: `"${name}"` }, "tables") : name;
}

/** @param {Benchmark} benchmark */
function causeTables(benchmark) {
    const { causes, event } = benchmark;
    const report = benchmark.report && new ReportIndex(benchmark.report);
    if (!causes) {
        return [];
    }
    const columns = causes.columns.map((column) =>
        (column.title === "change" ? { ...column, title: `change in ${event}` } : column));
    const table = plainTable(columns, causes.rows, { report: null, whole: 0 });
    for (const { cells } of table.tBodies[0].rows) {
        const [name, kind] = [0, 1].map((index) => cells[index].textContent ?? "");
        cells[0].replaceChildren(causeLink(benchmark, report, name, kind));
        cells[1].append(kind in CODE_KINDS ? `, ${CODE_KINDS[kind]}` : "");
    }
    return [element("div", "fitted", table)];
}

/**
 * @param {Benchmark} benchmark
 * @param {number} index Among the suite's.
 */
function problemSection(benchmark, index) {
    const section = element("section", "problem",
        element("h2", "", link(benchmarkTitle(benchmark), { benchmark: benchmark.label })),
        ...verdictLines(benchmark), element("p", "why", benchmark.explanation ?? ""),
        ...causeTables(benchmark));
    section.id = `problem-${index}`;
    section.tabIndex = -1;
    return section;
}

/** @param {Table} times */
function timeSection({ columns, rows }) {
    return card("times", "Time", [],
        element("div", "fitted", plainTable(columns, rows, { report: null, whole: 0 })),
        remark("Each is the change from the old build to the new, in pairs of native runs."));
}

/** @param {Suite} suite */
function suiteView({ title, summary, notes, benchmarks, problems, times }) {
    return [
        pageHeader(["check"], title, [element("p", "summary", summary)]),
        ...warningList(notes),
        matrixSection(benchmarks),
        ...(times ? [timeSection(times)] : []),
        ...problems.map((index) => problemSection(benchmarks[index], index)),
    ];
}

/**
 * @param {Suite} suite
 * @param {Benchmark} benchmark
 * @param {ReportIndex | null} report
 * @param {Node[]} trail
 */
function benchmarkView(suite, benchmark, report, trail) {
    const index = suite.benchmarks.indexOf(benchmark);
    const isOfProfiles = !report ||
        (report.total === benchmark.count && report.data.event === benchmark.event);
    const [headline, ...others] = verdictLines(benchmark);
    const lines = [
        isOfProfiles ? headline : element("p", "", `${benchmark.cell}, by the check's own count ` +
            `of ${benchmark.event}. The figures here are of the whole run, with every phase.`),
        ...others,
        element("p", "", suite.problems.includes(index) && benchmark.causes
            ? link("The check's figures and causes", { benchmark: null }, `problem-${index}`) : ""),
    ];
    return [
        pageHeader(trail, benchmarkTitle(benchmark), lines),
        ...warningList([...benchmark.notes, ...report?.data.warnings ?? []]),
        ...(report ? overviewSections(report) : []),
    ];
}
