// The timeline's figures against the command's, on a script that runs two guests.
import assert from "node:assert/strict";
import { count, number, scenario } from "./browser.mjs";
import { tcgprof } from "./command.mjs";

const top = (...options) => tcgprof("top", "-n0", ...options, "script.prof").rows;

scenario("the timeline has each interval's cost and phases, a lane for each program, and marks",
    async ({ open, titles, texts }) => {
        const intervals = top("--by=interval");
        await open("script.html");
        const bars = await titles(".interval");
        assert.ok(intervals.length > 2);
        assert.equal(bars.length, intervals.length);
        intervals.forEach((row, index) => {
            assert.ok(bars[index].startsWith(`${row.interval}: ${count(row.Ir)} Ir`), bars[index]);
            assert.ok(!row.jit || bars[index].includes(`jit ${count(row.jit)}`), bars[index]);
        });
        assert.ok((await titles(".track-name"))
            .includes(`program halves: ${count(top("--by=program")[0].Ir)} Ir`));
        assert.match((await texts(".moments"))[0], /mark: then/);
    });

scenario("dragging over the timeline filters the tables that it can, and the others say so",
    async ({ open, page, rows, texts, press }) => {
        await open("script.html", "#by=guest");
        const box = await (await page.$(".plot")).boundingBox();
        await page.mouse.move(box.x + box.width * 0.3, box.y + 20);
        await page.mouse.down();
        await page.mouse.move(box.x + box.width * 0.7, box.y + 20);
        await page.mouse.up();
        const where = /interval=\d+-\d+/.exec(page.url())[0];
        for (const key of ["guest", "phase", "process"]) {
            await press(key, ".tables");
            const expected = top(`--by=${key}`, "--where", where).map(({ Ir }) => Ir)
                .filter(Boolean).sort((a, b) => b - a);
            assert.deepEqual(
                (await rows(".tables")).slice(0, 3).map((row) => number(Object.values(row)[1])),
                expected.slice(0, 3), key);
        }
        await press("function", ".tables");
        assert.match((await texts(".tables .warning"))[0], /of the whole run/);
    });
