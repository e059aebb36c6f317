// The numbers here are worked out by hand, from pictures.prof and what is made from it.
import assert from "node:assert/strict";
import { frame, scenario } from "./browser.mjs";

const MARKUP = "</script><img src=x>";

scenario("a frame's width is its cost, and figures say whether they are self or inclusive",
    async ({ open, width, titles, click, press, page, texts }) => {
        await open("hand.html");
        assert.deepEqual(await texts(".tile strong"), ["1,000", "50", "20.00"]);
        assert.equal(await width("helper_mul"), 50);
        assert.deepEqual(await titles(frame("helper_mul")), [
            "helper_mul (helper): inclusive 500, 50.00% of the run; self 400; calls 10, 50.00 each",
        ]);
        assert.deepEqual((await texts(".tables th")).slice(1, 3), ["self Ir", "inclusive"]);
        await press("helper", ".tables");
        assert.deepEqual((await texts(".tables th")).slice(1, 3), ["inclusive Ir", "self"]);

        await click(frame("jit:work"));
        assert.equal(await width("helper_mul"), 71); // 500 of 700
        assert.equal(await page.$(frame("a;b")), null);
        await press("Reset zoom");
        assert.equal(await width("a;b"), 5);
        await press("Inverted");
        assert.deepEqual((await titles(".frame")).slice(1, 3), [
            "helper_mul (helper): self 400, 40.00% of the run",
            "jit:work (jit): self 200, 20.00% of the run",
        ]);
    });

scenario("a search gives its share of the run, and of the zoomed frame",
    async ({ open, page, text, click, press }) => {
        await open("hand.html");
        await page.type('[aria-label="Search frames"]', "IMG");
        const whole = "Matching frames, inclusive: 200, 20.00% of the whole run.";
        assert.equal(await text(".found"), whole);
        await click(frame("jit:work"));
        assert.equal(await text(".found"), `${whole} In the zoomed frame: 100, 14.29%.`);
        await press("Inverted");
        assert.equal(await text(".found"), `${whole} In the zoomed frame: 100, 14.29%.`);
    });

scenario("the phase bars have labels", async ({ open, page, texts }) => {
    await open("change.html");
    assert.deepEqual(await texts(".run strong"), ["old", "new"]);
    assert.deepEqual(await page.$eval(".phase-bar",
        (bar) => [...bar.children].map((part) => part.innerText.trim()).filter(Boolean)),
    ["init 20.00%", "jit 20.00%", "helper 50.00%", "other"]); // which has no room for more
});

scenario("tables sort, filter and open", async ({ open, rows, click, press, page, texts }) => {
    const names = async () => (await rows(".tables")).map((row) => row.function);
    await open("hand.html");
    await click(".opener");
    assert.deepEqual(await texts(".pieces .share"), ["300 75.00%", "100 25.00%"]);
    await press("inclusive");
    assert.deepEqual(await names(), ["main", "jit:work", "helper_mul", MARKUP, "a;b"]);
    await press("inclusive");
    assert.equal((await names())[0], "a;b");
    await page.type('[aria-label="Filter rows"]', "_mul");
    assert.deepEqual(await names(), ["helper_mul"]);
});

scenario("names, commands, source and the address stay text", async (reader) => {
    await reader.open("hand.html");
    assert.equal(await reader.text("h1"), "qemu-x86_64 ./prog </title><b>");
    await reader.press(MARKUP, ".tables");
    assert.equal(await reader.text("h1"), MARKUP);
    assert.ok((await reader.texts(".source .code")).includes("line 9 <i>"));
    assert.equal(await reader.page.$("img, b, i"), null);

    await reader.open("hand.html", "#function=%3Cb%3E");
    assert.equal(await reader.text("h1"), "<b>");
    await reader.open("hand.html", "#zoom=9.x.-1&by=none&sort=99&rows=x&open=0&graph=%&from=7");
    assert.equal(await reader.width("helper_mul"), 50);
    assert.equal((await reader.rows(".tables")).length, 5);
});

scenario("long source is whole", async ({ open, texts }) => {
    await open("long.html", "#function=long");
    const lines = await texts(".source tbody .code");
    assert.deepEqual([lines.length, lines.at(-1)], [600, "line 600"]);
    assert.match(lines[0], /^x{200} \[cut]$/);
});

scenario("a comparison splits a change into more calls and costlier calls", async (reader) => {
    await reader.open("change.html", "#by=helper");
    assert.deepEqual(await reader.rows(".tables"), [{
        "helper": "helper_mul", "change in inclusive Ir": "+160", "%": "+32.00%",
        "old": "500", "new": "660", "more calls": "+100", "costlier calls": "+60",
        "cost of each": "50.0 → 55.0", "file": "main.c",
    }]);
    const colour = (name) =>
        reader.page.$eval(frame(name), (box) => getComputedStyle(box).backgroundColor);
    assert.notEqual(await colour("helper_mul"), await colour("a;b"));
    assert.equal(await reader.width("helper_mul"), 57); // 660 of 1,160
    await reader.press("Old widths");
    assert.equal(await reader.width("helper_mul"), 50);
});

scenario("a series has a column for each of twelve runs, and the graph compares any two",
    async ({ open, rows, titles, choose, texts }) => {
        await open("series.html");
        const [first] = await rows(".tables");
        assert.deepEqual([first["[1]"], first["[2]"], first["[12]"]], ["400", "560", "560"]);
        assert.equal((await texts(".phase-bar")).length, 12);
        assert.match((await titles(frame("helper_mul")))[0], /500 → 660/);
        await choose("From", "2");
        assert.match((await titles(frame("helper_mul")))[0], /660 → 660, 0 \(no change\)/);
    });

scenario("too many stacks lose no cost, and the page says what it left out",
    async ({ open, titles, page, press, text }) => {
        await open("large.html");
        for (let view = 0; view < 2; view++) {
            assert.match((await titles(".frame"))[0], /^all: \w+ 50,000, 100.00%/);
            assert.ok(await page.evaluate(() => document.querySelectorAll("*").length) < 10000);
            await press("Inverted");
        }
        await open("large.html", "#inverted=yes&search=everywhere");
        assert.match((await titles(frame("everywhere")))[0], /: self 10,000, 20.00%/);
        assert.match(await text(".found"), /: 10,000, 20.00% of the whole run. This graph has/);
        assert.match(await text(".omissions"), /Of 50,000 whole stacks.*Of 12,500 functions/);
        assert.match(await text(".row-count"), /more are left out/);
        assert.match(await text(".warning"), /more than 50,000 call stacks/);
    });
