// What the command says, for the page to be held to. Each answer is kept in a file, for the next
// browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { count } from "./browser.mjs";

function output(...words) {
    const file = `${encodeURIComponent(words.join(" "))}.out`;
    if (!existsSync(file)) {
        writeFileSync(file,
            execFileSync(process.env.TCGPROF, words, { stdio: "pipe", maxBuffer: 1 << 28 }));
    }
    return readFileSync(file, "utf8");
}

export const tcgprof = (command, ...operands) =>
    JSON.parse(output(command, "--format=json", ...operands));

/** Each call stack, with the phase of its last function. */
export function folded(profile) {
    return output("export", "--by=phase", profile).trim().split("\n").map((line) => {
        const [, stack, cost] = /^(.*) (\d+)$/.exec(line);
        const [phase, ...names] = stack.split(";");
        return { phase, names, cost: Number(cost) };
    });
}

/** The tables that people get, each as its rows of cells by their titles. */
export function peopleTables(command, ...operands) {
    const plain = (cell) => cell.replace(/\\(.)/g, "$1")
        .replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
    const cells = (line) => line.slice(2, -2).split(" | ").map(plain);
    return (output(command, "--format=markdown", ...operands).match(/(^\|.*\n)+/gm) ?? [])
        .map((text) => {
            const [titles, , ...rows] = text.trim().split("\n").map(cells);
            return rows.map((row) => Object.fromEntries(row.map((cell, at) => [titles[at], cell])));
        });
}

/** A row of the command's, under the page's titles and with each share beside its cost. */
function inPageTerms(row, costTitle, event) {
    const withShare = (cost, share) => `${cost} ${share}`.trim();
    const terms = { ...row, [costTitle]: row.change ?? withShare(row[event], row["%"]) };
    terms.inclusive &&= withShare(row.inclusive, row["incl. %"]);
    terms["cost of each"] &&= row["cost of each"].replace("->", "→")
        .replace(/\d{4,}/g, (whole) => count(Number(whole)));
    return terms;
}

/** The first rows of the last table of a command line, without totals and what paid for a row. */
function firstRows(line, ...more) {
    const [, ...words] = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
    const isSum = (cell) => /^(total|\(.* more\))$/.test(cell);
    return peopleTables(...words, "-n8", ...more)
        .findLast(([row]) => !Object.keys(row).some((title) => title.startsWith("paid for")))
        ?.filter((row) => !Object.values(row).some(isSum)).slice(0, 8) ?? [];
}

/** In the page: the table that is shown or, with `isEach`, that of each tab in turn. */
function readTables(isEach) {
    const all = (selector) => [...document.querySelectorAll(`.tables ${selector}`)];
    const read = () => ({
        line: all("code")[0].textContent,
        titles: all("th:not(.text)").map((heading) => heading.textContent),
        shown: all("tbody tr").map(({ cells }) =>
            Object.fromEntries([...cells].map((cell) => [cell.dataset.title, cell.textContent]))),
    });
    return isEach ? all('[role="tab"]').map((tab) => tab.click() ?? read()) : [read()];
}

/**
 * Runs the command that the page gives for a table. The page's first rows must be the command's, in
 * every column of figures that both have. `aliases` has the command's titles for the page's.
 */
function assertRows({ line, titles, shown }, profiles, aliases = {}) {
    const expected = firstRows(line, ...(titles.includes("inclusive") ? ["-i"] : []), ...profiles);
    const event = /--event (\S+)/.exec(line)?.[1] ?? "Ir";
    const isSameRow = (row, own) => Object.entries(own).some(([title, name]) =>
        !titles.includes(title) && name &&
        Object.values(row).some((cell) => cell.includes(name.replace(" (inferred)", ""))));

    // `diff` leaves out a table in which nothing moved.
    if (line.includes(" diff ") && (shown[0].spread ?? shown[0][titles[0]]) === "0") {
        assert.ok(!expected.some((row) => isSameRow(row, shown[0])), line);
        return;
    }
    assert.ok(expected.length > 0, line);
    expected.forEach((row, index) => {
        const terms = inPageTerms(row, titles[0], event);
        const shared = titles.filter((title) => terms[aliases[title] ?? title] !== undefined);
        assert.ok(isSameRow(row, shown[index]), `${line}: ${JSON.stringify([shown[index], row])}`);
        const figures = (cellOf) =>
            ({ line, index, ...Object.fromEntries(shared.map((title) => [title, cellOf(title)])) });
        assert.deepEqual(figures((title) => shown[index][title]),
            figures((title) => terms[aliases[title] ?? title]));
    });
}

/** Holds the table that is shown to the command, and returns its rows. */
export async function assertTable({ page }, profiles, aliases = {}) {
    const [table] = await page.evaluate(readTables, false);
    assertRows(table, profiles, aliases);
    return table.shown;
}

/** The same for every tab. Returns their keys. */
export async function assertEachTable({ page }, profiles) {
    const tables = await page.evaluate(readTables, true);
    tables.forEach((table) => assertRows(table, profiles));
    return tables.map(({ line }) => line.split(" ").at(-1));
}
