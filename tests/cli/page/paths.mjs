// Rows, frames, source and code lead to one another.
import assert from "node:assert/strict";
import { count, frame, number, scenario, tcgprof } from "./browser.mjs";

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

scenario("on a suite's page a failed row shows its command, and a regression its cause",
    async ({ open, texts, click, titles, rows, press, text, go }) => {
        await open("suite.html");
        assert.ok((await texts(".problem .command")).includes("halves <b>"));
        await click(".matrix .failed a");
        assert.equal(await text(".command"), "halves <b>");
        await go(-1);
        await click(".matrix .regressed a");
        assert.equal((await rows(".moved"))[0].cause, "helper_mulsd");
        assert.match(await text(".moved p"), /^The largest rise.*helper_mulsd/);
        assert.match((await titles(frame("helper_mulsd")))[0], /→ .*, \+200,000 /);
        await press("helper_mulsd", ".tables");
        assert.equal((await rows(".callers"))[0]["change in inclusive Ir"], "+200,000");
        await press("check", "header");
        assert.equal((await texts(".matrix")).length, 1);
    });
