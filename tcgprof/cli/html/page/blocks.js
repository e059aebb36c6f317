/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Generated code, side by side: each guest instruction, its TCG ops, and their host code. */
/* exported blockSection */
"use strict";

/** @typedef {{line: CodeLine | null, under: CodeNode[]}} CodeNode With no line, a gap. */

/**
 * @param {CodeLine[]} lines
 * @param {CodeLine["level"][]} levels Those that have a column.
 */
function nestLines(lines, levels) {
    /** @type {CodeNode} */
    const root = { line: null, under: [] };
    for (const line of lines) {
        let parent = root;
        for (let depth = 0; depth < levels.indexOf(line.level); depth++) {
            if (!parent.under.length) {
                parent.under.push({ line: null, under: [] });
            }
            parent = lastOf(parent.under);
        }
        parent.under.push({ line, under: [] });
    }
    return root.under;
}

/**
 * @param {CodeNode} node
 * @returns {number} The host instructions that ran for it.
 */
function hostCount({ line, under }) {
    return line?.level === "host"
        ? line.count ?? 0
        : under.reduce((sum, node) => sum + hostCount(node), 0);
}

/**
 * @param {ReportIndex} report
 * @param {CodeLine} line
 */
function hostLine(report, { text, address, count, role, callee }) {
    const code = callee
        ? element("span", "code", "call ", report.nameLink(callee))
        : element("span", "code", text);
    code.title = address ?? "";
    return element("div", count ? "host" : "host faint",
        element("span", "figure", formatCount(count ?? 0)), code,
        element("span", "role faint", role ?? ""));
}

/**
 * @param {ReportIndex} report
 * @param {Block} block
 * @param {CodeNode} node
 * @param {CodeLine["level"][]} levels Its own, and those below.
 * @returns {HTMLElement}
 */
function codeRow(report, block, node, levels) {
    const { line, under } = node;
    if (line?.level === "host") {
        return hostLine(report, line);
    }
    const label = element("div", "label", element("span", "faint", line?.address ?? ""),
        line?.address ? " " : "", line?.text ?? "");
    if (levels[0] === "guest" && block.executions && block.translations === 1) {
        const each = formatRatio(hostCount(node) / block.executions);
        const isFirst = line === block.lines.find(({ level }) => level === "guest");
        const entry = isFirst ? ", with the TB's entry" : "";
        label.append(element("div", "faint", `${each} Ir for each run of the TB${entry}`));
    }
    const rows = under.map((inner) => codeRow(report, block, inner, levels.slice(1)));
    return element("div", `level ${levels[0]}`, label, element("div", "", ...rows));
}

/**
 * @param {ReportIndex} report
 * @param {Block} block
 */
function blockView(report, block) {
    /** @type {CodeLine["level"][]} */
    const levels = block.lines.some(({ level }) => level === "op")
        ? ["guest", "op", "host"] : ["guest", "host"];
    const titles = { guest: "guest instruction", op: "TCG op", host: "Ir, host instruction" };
    const head = levels.reduceRight((inner, level) =>
        element("div", `level ${level}`, element("div", "label", titles[level]), inner),
    element("div"));
    head.classList.add("heading");
    return [
        element("p", "", `TB ${block.address}: ${formatCount(block.executions)} executions, ` +
            `self Ir ${formatCount(block.cost)}, ` +
            `${formatShare(block.cost, lastOf(report.data.runs).events.Ir)} of the run`,
        block.translations > 1 ? `; this is one of its ${block.translations} translations` : ""),
        element("div", "levels", head,
            ...nestLines(block.lines, levels).map((node) => codeRow(report, block, node, levels))),
    ];
}

/**
 * @param {ReportIndex} report
 * @param {Block[]} blocks The costliest first.
 */
function blockSection(report, blocks) {
    const current = () => chosen("f.tb") || blocks[0]?.id;
    const choice = menu("TB", {
        options: () =>
            blocks.map(({ id, address, cost }) => [id, `${address} (${formatCount(cost)} Ir)`]),
        current,
        changes: (id) => ({ "f.tb": id }),
        keys: ["f.tb"],
    });
    const place = element("div");
    follow(["f.tb"], () => {
        const block = blocks.find(({ id }) => id === current());
        place.replaceChildren(...(block ? blockView(report, block) : warningList([
            `This page does not have the code of the TB at ${chosen("f.tb").split("-")[0]}. ` +
            "`tcgprof annotate --host -n 0` has all that the profile does."])));
    });
    return card("blocks", "Generated code", [choice], place);
}
