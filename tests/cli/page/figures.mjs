// The page's figures against the command's, on recordings of QEMU with symbols and stripped.
import assert from "node:assert/strict";
import { count, frame, number, scenario } from "./browser.mjs";
import { tcgprof } from "./command.mjs";

const BUILDS = ["symbols.prof", "stripped.prof"];

const costOf = (row) => number(Object.values(row)[1]);

scenario("each table says what its cost holds", async ({ open, texts }) => {
    for (const [key, title] of Object.entries({
        op: "self Ir", state: "self Ir", opcode: "Ir with helpers", syscall: "inclusive Ir",
    })) {
        await open("symbols.html", `#by=${key}`);
        assert.equal((await texts(".tables th"))[1], title);
    }
});

scenario("an opcode has its main helper and its main user, and opens into its users",
    async ({ open, rows, click }) => {
        const [top] = tcgprof("top", "--by=opcode", "symbols.prof").rows;
        assert.deepEqual([top.helper, top.function], ["helper_mulsd", "jit:first_half"]);
        for (const name of ["builds.html", "symbols.html"]) {
            await open(name, "#by=opcode&filter=%22mulsd%22");
            const [row] = await rows(".tables");
            assert.deepEqual([row["main helper"], row["most in"]], [top.helper, top.function]);
            assert.equal(row["main role"], name === "builds.html" ? "" : top.role);
            await click(".opener");
            assert.equal((await rows(".pieces"))[0].guest, top.function);
        }
        assert.equal(costOf((await rows(".pieces"))[0]), top.Ir);
    });

scenario("causes are in brief, and lead to their table and their guest functions",
    async ({ open, texts, press, rows, click }) => {
        const [top] = tcgprof("top", "--by=syscall", "symbols.prof").rows;
        await open("symbols.html");
        assert.ok((await texts(".causes tr"))
            .some((text) => text.startsWith(top.syscall + count(top.Ir))));
        await press("syscall", ".causes");
        await click(".opener");
        assert.equal((await rows(".pieces"))[0].guest, top.function);
        await press(top.function, ".pieces");
        assert.ok((await texts(".shares td")).includes(top.syscall));
    });

scenario("between a build with symbols and a stripped one, the flame graph agrees with diff",
    async ({ open, titles, text, press }) => {
        const { rows, explanation } = tcgprof("diff", "-n0", ...BUILDS);
        const ends = (row) => `${count(row.cost_1)} → ${count(row.cost_2)}`;
        const helper = rows.find((row) => row.section === "helper" && row.name === "helper_mulsd");
        await open("builds.html");
        assert.equal(await text(".explanation p"), explanation);
        for (const row of rows.filter((each) => each.section === "phase" && each.cost_2 > 1e6)) {
            assert.ok((await titles(frame(`(${row.name})`)))[0].includes(ends(row)), row.name);
        }
        assert.ok((await titles(frame("helper_mulsd")))[0].includes(ends(helper)));
        assert.match((await titles(frame("float64_mul")))[0], /inferred\): inclusive [1-9]/);
        for (const shape of ["by phase", "whole stacks"]) {
            await press(shape);
            const all = await titles(".frame");
            const fresh = all.filter((title) => title.includes("(new)"));
            assert.ok(fresh.length < all.length / 5, `${fresh.length} of ${all.length} are new`);
            assert.ok((await titles(frame("helper_mulsd")))[0].includes(ends(helper)), shape);
        }
    });

scenario("guest stacks come first, with the costs of top", async ({ open, titles, page }) => {
    const [main] = tcgprof("top", "--by=function", "-i", "-k", "jit:main", "symbols.prof").rows;
    const top = (name) => page.$eval(frame(name), (box) => box.offsetTop);
    await open("symbols.html");
    assert.match((await titles(".frame"))[0], /^all guest code/);
    assert.ok((await titles(frame("jit:main")))[0].includes(`inclusive ${count(main.inclusive)},`));
    assert.equal(await top("jit:first_half") - await top("jit:main"), 20);
    assert.equal(await top("helper_mulsd") - await top("jit:main"), 40);
});

scenario("under guest stacks, a function of the translator has all its frames",
    async ({ open, titles, press }) => {
        for (const name of ["tb_gen_code", "tcg_optimize"]) {
            const [row] = tcgprof("top", "--by=function", "-i", "-k", name, "symbols.prof").rows;
            await open("symbols.html", `#function=${name}`);
            const [own] = await titles(frame(name));
            assert.ok(own.includes(`inclusive ${count(row.inclusive)},`), own);
            assert.ok(own.includes(`self ${count(row.Ir)};`), own);
        }
        await press("callers", ".graph");
        assert.equal((await titles(frame("tcg_gen_code"))).length, 1);
    });

scenario("under guest stacks, a search and the inverted graph have the translator's figures",
    async ({ open, text, page }) => {
        const top =
            (name) => tcgprof("top", "--by=function", "-i", "-k", name, "symbols.prof").rows[0];
        const { inclusive, inclusive_percent: percent } = top("liveness_pass_1");
        for (const shape of ["guest", "whole stacks", "by phase"]) {
            await open("symbols.html", `#graph=${shape}&search=liveness_pass_1`);
            const found = await text(".found");
            assert.ok(found.includes(`: ${count(inclusive)}, ${percent.toFixed(2)}% of the whole`),
                found);
            assert.equal(found.includes("This graph has"), shape === "guest");
        }
        await open("symbols.html", "#function=tb_gen_code&f.inverted=yes");
        const [own] = await page.$$eval(frame("tb_gen_code"), (boxes) =>
            boxes.filter(({ style }) => style.top === "20px").map(({ title }) => title));
        assert.equal(number(own), top("tb_gen_code").Ir);
    });

scenario("with guest stacks on one side only, the same run has no change in any frame",
    async ({ open, titles, text }) => {
        await open("mixed.html");
        const all = await titles(".frame");
        assert.ok(all.length > 20);
        assert.deepEqual(all.filter((title) => !/inclusive ([\d,]+) → \1,/.test(title)), []);
        assert.match(await text("main"), /only one has guest stacks/);
    });

scenario("an inverted graph's top is inclusive",
    async ({ open, titles, click, press }) => {
        await open("symbols.html");
        await click(frame("jit:main"));
        await press("Inverted");
        assert.match((await titles(frame("jit:main")))[0], /^jit:main \(jit\): inclusive /);
        assert.match((await titles(frame("jit:first_half")))[0], /\): self /);
    });

scenario("guest code, ops and host code are side by side, with the counts of annotate",
    async ({ open, page, texts }) => {
        await open("symbols.html", "#function=jit:first_half");
        const host = tcgprof("annotate", "--host", "-n1", "jit:first_half", "symbols.prof").rows
            .filter((row) => row.kind === "host");
        assert.deepEqual(await texts(".host .figure"), host.map((row) => count(row.count)));
        const [guest, op, call] = await page.$$eval(".host a", (links) => {
            const line = links.find((each) => each.textContent === "helper_mulsd");
            const labels = [".guest", ".op"].map((level) => line.closest(level).firstChild);
            return [...labels, line].map((part) =>
                ({ text: part.textContent, left: part.getBoundingClientRect().left }));
        });
        assert.match(guest.text, /mulsd/);
        assert.match(op.text, /^call mulsd/);
        assert.ok(guest.left < op.left && op.left < call.left);
    });
