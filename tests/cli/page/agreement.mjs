// Every table and every shape of the graph against the command, for one run, a pair and a series.
import assert from "node:assert/strict";
import { IS_FIREFOX, count, scenario } from "./browser.mjs";
import { assertEachTable, assertTable, folded, tcgprof } from "./command.mjs";

const REPORTS = {
    "symbols.html": ["symbols.prof"],
    "builds.html": ["symbols.prof", "stripped.prof"],
    "releases.html": ["7.2.prof", "10.0.prof", "11.1.prof"],
};

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** In the page: each frame that is drawn, with the names from below the root down to it. */
function drawnFrames() {
    const frames = [...document.querySelectorAll(".frame")].map(({ style, title, ariaLabel }) =>
        ({ title, name: ariaLabel, depth: parseInt(style.top) / 20,
            left: parseFloat(style.left) }));
    for (const one of frames) {
        const parent =
            frames.findLast(({ depth, left }) => depth === one.depth - 1 && left <= one.left);
        one.path = parent ? [...parent.path, one.name] : [];
        one.phase = /^ \((\w+)/.exec(one.title.slice(one.name.length))?.[1];
    }
    return frames;
}

/** Of one run, a frame's self cost is that of its stack in an export. */
function assertStacks(frames, shape, [profile]) {
    const costs = new Map();
    for (const { phase, names, cost } of folded(profile)) {
        const start = shape === "guest" ? names.findIndex((name) => name.startsWith("jit:")) : 0;
        const key = [phase, ...names.slice(start)].join(";");
        costs.set(key, (costs.get(key) ?? 0) + (start < 0 ? 0 : cost));
    }
    assert.ok(frames[0].title.includes(`inclusive ${count(sum([...costs.values()]))},`), shape);
    for (const { title, phase, path } of frames.slice(1)) {
        const self = count(costs.get([phase, ...path].join(";")) ?? 0);
        assert.equal(/; self ([\d,]+)/.exec(title)?.[1] ?? "0", self, title);
    }
}

/**
 * What the command has for each row, as a frame says it: the one cost, or "FIRST → LAST".
 * Of namesakes it has the costliest.
 */
function costsBy(key, profiles) {
    const isOne = profiles.length === 1;
    const rows = tcgprof(isOne ? "top" : "diff", `--by=${key}`, "-n0", ...profiles).rows
        .filter(({ section }) => isOne || section === key);
    const text = (row) => (isOne ? [row.Ir] : [row.cost_1, row[`cost_${profiles.length}`]])
        .map((cost) => (cost === null ? "?" : count(cost))).join(" → ");
    const name =
        (row) => (key.includes(",") ? `${row.function} ${row.phase}` : row.name ?? row[key]);
    return new Map(rows.toReversed().map((row) => [name(row), text(row)]));
}

/** `diff` has no row for what did not move. */
function assertCost({ title }, kind, expected) {
    const shown = new RegExp(`: ${kind} ([\\d,?]*[\\d?](?: → [\\d,?]*[\\d?])?)`).exec(title)[1];
    assert.equal(shown, expected ?? shown.replace(/^(.*) → .*/, "$1 → $1"), title);
}

async function assertShape({ open, page }, name, shape, profiles) {
    await open(name, `#graph=${shape}`);
    const frames = await page.evaluate(drawnFrames);
    const named = (wanted) => frames.find((one) => one.name === wanted);
    assertCost(named("helper_mulsd"), "inclusive", costsBy("helper", profiles).get("helper_mulsd"));
    if (shape === "by phase") {
        const phases = frames.filter(({ depth }) => depth === 1);
        assert.ok(phases.length >= 4);
        phases.forEach((one) =>
            assertCost(one, "inclusive", costsBy("phase", profiles).get(one.name.slice(1, -1))));
    } else if (profiles.length === 1) {
        assertStacks(frames, shape, profiles);
    }

    // The guest's shape lacks what QEMU does before it runs any guest code. A function that was
    // renamed has the old cost of its forerunner.
    await open(name, `#graph=${shape}&inverted=yes`);
    const selves = (await page.evaluate(drawnFrames)).filter(({ depth, phase, title }) =>
        depth === 1 && !title.includes("other stacks") &&
        (shape !== "guest" || ["jit", "helper"].includes(phase)));
    const expected = costsBy("function,phase", profiles);
    assert.ok(selves.length >= 3);
    selves.filter((one) => one === selves.find(({ name: other }) => other === one.name))
        .forEach((one) => assertCost(one, "self", expected.get(`${one.name} ${one.phase}`)));
}

scenario("every table and every shape has the command's figures: of one run, a pair and a series",
    async (reader) => {
        // The figures do not depend on the browser, so the slower one has only the series.
        for (const [name, profiles] of Object.entries(REPORTS).slice(IS_FIREFOX ? -1 : 0)) {
            await reader.open(name);
            const keys = await assertEachTable(reader, profiles);
            for (const key of ["function", "line", "helper", "guest", "syscall", "thread"]) {
                assert.ok(keys.includes(key), `${name} has no table by ${key}`);
            }
            for (const shape of ["whole stacks", "guest", "by phase"]) {
                await assertShape(reader, name, shape, profiles);
            }
        }
    });

scenario("a series has the conclusion of diff, and ? for what is not known",
    async ({ open, text, rows }) => {
        await open("releases.html");
        assert.equal(await text(".explanation p"),
            tcgprof("diff", "--by=helper", "-n0", ...REPORTS["releases.html"]).explanation);
        assert.ok((await rows(".tables")).some((row) => row["[2]"] === "?" && row.spread !== "0"));
        await open("releases.html", "#filter=in the program");
        assert.equal((await rows(".tables"))[0]["%"], "");
        assert.match(await text(".tables"), /\? is a function that could not be matched/);
    });

scenario("in a series, From and To choose the runs of every figure", async (reader) => {
    const pair = ["10.0.prof", "11.1.prof"];
    const [before, after] = tcgprof("diff", "--by=helper", "-n0", ...pair).profiles;
    const helper = costsBy("helper", pair).get("helper_mulsd");
    await reader.open("releases.html", "#by=helper");
    await reader.choose("From", "2");
    assert.match(await reader.text(".tile"),
        new RegExp(`${count(after.total)}.* ${count(before.total)}`));
    assert.match(await reader.text(".explanation"), /use tcgprof diff 10.0.prof 11.1.prof/);
    await assertTable(reader, [], { "[2]": "old", "[3]": "new" });
    const frames = await reader.page.evaluate(drawnFrames);
    assertCost(frames.find(({ name }) => name === "helper_mulsd"), "inclusive", helper);
    await reader.press("helper_mulsd", ".tables");
    const [caller] = await reader.rows(".callers");
    assert.equal(`${caller["[2]"]} → ${caller["[3]"]}`, helper);
});
