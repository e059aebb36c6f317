// The page of a check: "short" and "long" regress, and "misuse" fails on both builds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { count, frame, scenario } from "./browser.mjs";

const { benchmarks } = JSON.parse(readFileSync("suite.json", "utf8"));

scenario("a suite's regressions are ranked, and a failed row says which QEMU failed",
    async ({ open, texts, click, text }) => {
        await open("suite.html");
        assert.deepEqual(await texts(".problem h2"),
            ["misuse on x86_64", "long on x86_64", "short on x86_64"]);
        await click(".matrix .failed a");
        assert.equal(await text(".command"), "halves <b>");
        const [before, after] = await texts(".build");
        assert.match(before, /^Old build \S*qemu-debug\/qemu-x86_64 failed: it exited/);
        assert.match(after, /^New build \S*qemu-slow\/qemu-x86_64 failed: it exited/);
    });

scenario("a suite's causes are links, and the check's figures stay apart from the profiles'",
    async ({ open, titles, rows, press, text, go }) => {
        await open("suite.html");
        const [cause] = await rows("#problem-1");
        assert.deepEqual([cause.cause, cause.kind, cause["change in Ir"]],
            ["helper_mulsd", "helper, inclusive", "+200,000"]);
        assert.equal(await text("#problem-1 .why"), benchmarks[1].explanation);
        await press("helper_mulsd", "#problem-1");
        assert.equal((await rows(".callers"))[0]["change in inclusive Ir"], "+200,000");
        await go(-1);
        await press("helper", "#problem-1");
        assert.deepEqual((await rows(".tables")).map((row) => row.phase), ["helper"]);
        assert.match((await titles(frame("helper_mulsd")))[0], /→ .*, \+200,000 /);

        // The limit of "short" leaves phases out, so its count is not its profile's total.
        await press("check", "header");
        await press("short on x86_64");
        assert.match(await text("header"), /by the check's own count/);
        assert.ok(!(await text("main")).includes(count(benchmarks[0].new)));
    });

scenario("a suite's page has the times of check", async ({ open, rows }) => {
    await open("suite.html");
    const shown = (await rows(".times")).map((row) => Object.values(row).join(" "));
    const printed = readFileSync("suite.txt", "utf8").match(/^\S+ +\d+ .*% to .*/gm);
    assert.equal(shown.length, 2);
    assert.deepEqual(shown, printed.map((line) => line.replace(/ +/g, " ")));
});
