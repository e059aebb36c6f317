// Between builds, a call that only moved is no change.
import assert from "node:assert/strict";
import { frame, scenario } from "./browser.mjs";
import { tcgprof } from "./command.mjs";

scenario("a new wrapper's change is its own, with that of the callee that it took over",
    async ({ open, titles, press }) => {
        await open("wrapper.html");
        assert.match((await titles(frame("wrapper")))[0],
            /inclusive 900 → 940, \+40 \(\+4.44%\); self 0 → 30;.* old build has this on other/);
        assert.match((await titles(frame("work")))[0], /inclusive 900 → 910, \+10 /);
        await press("Old widths");
        assert.deepEqual(await titles(frame("wrapper")), []);
        assert.match((await titles(frame("work")))[0], /inclusive 900 → 910, \+10 /);
    });

scenario("from stock 10.0 to a debug 11.1, no large frame is new, and the cause is the reddest",
    async ({ open, page, titles }) => {
        const { explanation } = tcgprof("diff", "stock.prof", "debug.prof");
        const [, change, name] = /where (\S+) is in (\w+)/.exec(explanation);
        assert.equal(name, "helper_lookup_tb_ptr");
        await open("upgrade.html");
        assert.ok((await titles(frame(name)))[0].includes(`, ${change} (`), explanation);

        await open("upgrade.html", "#graph=whole stacks");
        // Frames without a name hold other functions in each build.
        const large = await page.$$eval(".frame", (boxes) => boxes
            .filter(({ style, title }) =>
                parseFloat(style.width) > 10 && !title.startsWith("(no sym"))
            .map(({ title, style }) => ({ title, colour: style.backgroundColor })));
        const redness = ({ colour }) => Number(/worse\) (\d+)/.exec(colour)?.[1] ?? 0);
        assert.ok(large.length > 10);
        assert.deepEqual(large.filter(({ title }) => title.includes("(new)")), []);
        assert.ok(large.toSorted((a, b) => redness(b) - redness(a))[0].title.startsWith(name));
    });
