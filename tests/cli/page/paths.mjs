// Rows, frames, source and code lead to one another.
import assert from "node:assert/strict";
import { count, frame, number, scenario } from "./browser.mjs";
import { tcgprof } from "./command.mjs";

scenario("a row leads to its function's callers, frames, source and host code", async (reader) => {
    const [row] = tcgprof("top", "--by=function", "-i", "-k", "helper_mulsd", "symbols.prof").rows;
    await reader.open("symbols.html");
    await reader.press("helper_mulsd", ".tables");
    assert.deepEqual((await reader.texts(".tile strong")).slice(0, 3),
        [row.Ir, row.inclusive, 50000].map(count));
    const [caller] = await reader.rows(".callers");
    assert.deepEqual([caller.caller, caller.calls], ["jit:first_half", "50,000"]);
    assert.equal(await reader.width("helper_mulsd"), 100);
    for (const listing of [".source", ".instructions"]) {
        const costs = await reader.texts(`${listing} td:nth-child(2)`);
        assert.equal(costs.reduce((sum, cost) => sum + number(cost), 0), row.Ir);
    }
    assert.match(await reader.text(".source"), /SSE_HELPER_S\(mul/);
    assert.match(await reader.text(".instructions"), /call .*float64_mul/);

    await reader.press("callers", ".graph");
    assert.deepEqual((await reader.texts(".frame")).slice(1, 4),
        ["helper_mulsd", "jit:first_half", "jit:main"]);
    await reader.press("Mark its frames in the whole graph");
    assert.ok((await reader.text(".found")).includes(`: ${count(row.inclusive)},`));
});

scenario("a frame, a caller, a source line and a host call each lead to a function",
    async ({ open, click, press, text }) => {
        await open("symbols.html");
        await click(frame("float64_mul"));
        for (const [name, within] of [
            ["float64_mul", ".frame-link"],
            ["helper_mulsd", ".callers"],
            ["jit:first_half", ".callers"],
            ["helper_mulsd", ".blocks"],
            ["float64_mul", ".source"],
        ]) {
            await press(name, within);
            assert.equal(await text("h1"), name);
        }
        await press("profile", "header");
        assert.match(await text(".frame-details"), /^float64_mul/);
    });

scenario("a link to a TB opens that TB, or says that the page lacks it", async (reader) => {
    await reader.open("symbols.html", "#by=block&filter=jit:first_half");
    const [, { block }] = await reader.rows(".tables");
    await reader.press(block, ".tables");
    assert.ok((await reader.text(".blocks p")).startsWith(`TB ${block.split("@")[1]}: `));
    assert.ok(await reader.isInView(".blocks p"));
    await reader.open("symbols.html", "#function=jit:first_half&f.tb=0x1-0");
    assert.match(await reader.text(".blocks"), /does not have the code of the TB at 0x1\./);
    assert.deepEqual(await reader.texts(".host"), []);
});

scenario("a link to a function with a namesake opens that function", async (reader) => {
    await reader.open("many.html");
    await reader.click(".tables tbody tr:nth-child(2) a");
    assert.deepEqual([await reader.text("h1"), await reader.text(".tile strong")],
        ["twin", "2,000"]);
});

scenario("a link to a line opens that line", async (reader) => {
    await reader.open("long.html", "#by=line&filter=long.c:345");
    await reader.press("long.c:345", ".tables");
    assert.equal(await reader.text(".chosen .code"), "line 345");
    assert.ok(await reader.isInView(".chosen"));
});
