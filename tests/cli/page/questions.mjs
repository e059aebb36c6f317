// A second key, a table that is narrowed, and the rows that a table has room for.
import assert from "node:assert/strict";
import { count, number, scenario } from "./browser.mjs";
import { assertTable, tcgprof } from "./command.mjs";

scenario("a comparison takes a second key", async (reader) => {
    await reader.open("builds.html", "#by=helper&and=guest");
    assert.equal(await reader.text(".tables code"), "tcgprof diff --by helper,guest");
    await assertTable(reader, ["symbols.prof", "stripped.prof"]);
});

scenario("the cost of each sorts as a number", async ({ open, press, rows }) => {
    await open("builds.html");
    await press("cost of each", ".tables");
    const each = (await rows(".tables"))
        .map((row) => number(row["cost of each"].replace(/.* → (?!-)/, "")));
    assert.ok(each[0] >= 10 * each.at(-1));
    assert.deepEqual(each, each.toSorted((a, b) => b - a));
});

scenario("kinds of cause have totals, and are ranked by them", async ({ open, texts }) => {
    await open("symbols.html");
    const totals = (await texts(".causes th a"))
        .map((key) => tcgprof("top", `--by=${key}`, "symbols.prof").kept);
    assert.ok(totals.length >= 2);
    assert.deepEqual((await texts(".causes tfoot .share")).map((text) => text.split(" ")[0]),
        totals.toSorted((a, b) => b - a).map(count));
});

scenario("a table takes a second key, or is narrowed to a guest function", async (reader) => {
    const assertCommand = async (options, ...profiles) => {
        assert.equal(await reader.text(".tables code"), `tcgprof ${options}`);
        await assertTable(reader, profiles);
    };
    await reader.open("symbols.html");
    await reader.choose("Second key", "phase");
    await assertCommand("top --by function,phase", "symbols.prof");
    await reader.choose("Narrow by", "guest");
    await reader.choose("to", "jit:first_half");
    await assertCommand("top --by function --where guest=jit:first_half", "symbols.prof");
    await reader.press("opcode", ".tables");
    await assertCommand("top --by opcode --where guest=jit:first_half", "symbols.prof");
    await reader.press("block", ".tables");
    assert.match(await reader.text(".tables .warning"), /cannot be split by guest.*whole run/);
});

scenario("a table is narrowed to a program or a thread", async (reader) => {
    await reader.open("script.html");
    await reader.choose("Narrow by", "program");
    assert.match(await reader.text(".tables code"), /--by function --where program=\S*halves$/);
    await assertTable(reader, ["script.prof"]);
    await reader.press("phase", ".tables");
    await reader.choose("Narrow by", "thread");
    assert.match(await reader.text(".tables code"), /--by phase --where thread=/);
    await assertTable(reader, ["script.prof"]);
});

scenario("a table that is cut has the first rows by every column, and says what it lacks",
    async ({ open, press, rows, text, page }) => {
        await open("many.html");
        await press("inclusive", ".tables");
        assert.deepEqual((await rows(".tables")).slice(0, 3).map((row) => row.function),
            ["wrapper", "twin", "twin"]);
        assert.equal(await text(".row-count"),
            "25 of 1,001 rows; 203 more are left out. The page " +
            "keeps the first 1,000, and the 250 largest by each column. " +
            "The command above has them all, with -n 0.");
        await page.type('[aria-label="Filter rows"]', "tiny");
        assert.deepEqual(await rows(".tables"), []);
        await press("tiny", ".missing");
        assert.equal(await text(".tile strong"), "2");
    });

scenario("a narrowed table that is cut adds up the rest", async ({ open, choose, texts, text }) => {
    // One object has all 12,500 functions, and the pair has room for 250 rows.
    await open("large.html", "#by=function");
    await choose("Narrow by", "object");
    assert.deepEqual((await texts(".tables tfoot td")).filter((cell) => /^[(t]/.test(cell)),
        ["(left out)", "total"]);
    assert.match(await text(".row-count"), /^25 of 250 rows; 12,250 more are left out/);
    assert.equal(number(await text(".tables tfoot tr:last-child .share")), 50000);
});
