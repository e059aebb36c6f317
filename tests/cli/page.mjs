// Usage: node page.mjs SCENARIO PAGE.html [ARGUMENT]
//
// Drives a page in headless Chromium ($CHROMIUM, or chromium on PATH). Every scenario also fails on
// a message in the console, or on a request for anything but the page itself.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const HOSTILE = "</script><img src=x>";
const FIRST_CELLS = ".tables tbody td:first-child";

const texts = (page, selector) =>
    page.$$eval(selector, (all) => all.map((each) => each.textContent));
const titles = (page, selector) => page.$$eval(selector, (all) => all.map((each) => each.title));
const frame = (name) => `.frame[aria-label="${name}"]`;

async function press(page, label) {
    await (await page.$(`xpath/.//button[.="${label}"]`)).click();
}

/** A frame's width on the screen, in percent of the graph's. */
function width(page, name) {
    return page.$eval(frame(name), (box) => Math.round(
        100 * box.getBoundingClientRect().width / box.parentElement.getBoundingClientRect().width));
}

async function assertFitsPhone(page) {
    await page.setViewport({ width: 380, height: 800 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
}

// The numbers are those of pictures.prof, and of the files that the bats tests make from it.
const scenarios = {
    async flame(page) {
        assert.equal(await width(page, "helper_mul"), 50);
        await page.click(frame("jit:work"));
        assert.equal(await width(page, "helper_mul"), 71); // 500 of 700
        assert.equal(await page.$(frame("a;b")), null);
        await press(page, "Reset zoom");
        assert.equal(await width(page, "a;b"), 5);

        await page.type('[aria-label="Search frames"]', "IMG");
        assert.deepEqual(await titles(page, ".frame.match"),
            [`${HOSTILE} (init): 100, 10.00%`, `${HOSTILE} (helper): 100, 10.00%`]);
        assert.deepEqual(await texts(page, ".found"), ["20.00% in matching stacks"]);

        await press(page, "Inverted");
        assert.deepEqual((await titles(page, ".frame")).slice(0, 3), [
            "all: 1,000, 100.00%",
            "helper_mul (helper): 400, 40.00%",
            "jit:work (jit): 200, 20.00%",
        ]);
    },

    async tables(page) {
        assert.deepEqual(await texts(page, ".tile strong"), ["1,000", "50", "20.00"]);
        assert.equal((await texts(page, FIRST_CELLS))[0], "helper_mul");
        await page.click(".opener");
        assert.deepEqual(await texts(page, ".piece .share"), ["300 30.00%", "100 10.00%"]);
        await press(page, "Inclusive");
        assert.deepEqual(await texts(page, FIRST_CELLS),
            ["main", "jit:work", "helper_mul", HOSTILE, "a;b"]);
        await press(page, "Inclusive");
        assert.equal((await texts(page, FIRST_CELLS))[0], "a;b");
        await page.type('[aria-label="Filter rows"]', "_mul");
        assert.deepEqual(await texts(page, FIRST_CELLS), ["helper_mul"]);
        await press(page, "Helpers");
        assert.deepEqual(await texts(page, ".tables tbody td"),
            ["helper_mul", "500 50.00%", "400", "10", "50.0"]);

        assert.ok((await texts(page, ".source tr")).includes("300 100.00%6line 6 <i>"));
        assert.deepEqual(await texts(page, "h1"), ["qemu-x86_64 ./prog </title><b>"]);
        assert.equal(await page.$("img, b, i"), null);
        await assertFitsPhone(page);
    },

    async difference(page) {
        assert.deepEqual(await titles(page, frame("helper_mul")),
            ["helper_mul (helper): 500 → 540, +40 (+8.00%)"]);
        assert.deepEqual((await texts(page, ".tables tbody td")).slice(0, 5),
            ["helper_mul", "+40", "+10.00%", "400", "440"]);
        const colour = (name) =>
            page.$eval(frame(name), (box) => getComputedStyle(box).backgroundColor);
        assert.notEqual(await colour("helper_mul"), await colour("a;b"));
        assert.equal(await width(page, "helper_mul"), 52);
        await press(page, "Old widths");
        assert.equal(await width(page, "helper_mul"), 50);
    },

    async suite(page) {
        await assertFitsPhone(page);
        await page.click(".matrix .regressed a");
        await page.waitForSelector(".flame");
        assert.equal((await texts(page, FIRST_CELLS))[0], "helper_mulsd");
        assert.match((await titles(page, frame("helper_mulsd")))[0], /→ .*, \+200,000 /);
        await page.goBack();
        await page.waitForSelector(".matrix");
    },

    /** However large the profile, no cost is lost and the page has few elements to draw. */
    async large(page, total) {
        const all = `all: ${Number(total).toLocaleString("en-US")}, 100.00%`;
        for (let view = 0; view < 2; view++) {
            assert.equal((await titles(page, ".frame"))[0], all);
            assert.ok(await page.$$eval("*", (elements) => elements.length) < 10000);
            await press(page, "Inverted");
        }
    },
};

const [scenario, file, argument] = process.argv.slice(2);
const address = pathToFileURL(file).href;
const browser = await puppeteer.launch({
    executablePath: process.env.CHROMIUM ??
        execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: process.getuid() === 0 ? ["--no-sandbox"] : [], // Chromium has no sandbox for root
    defaultViewport: { width: 1200, height: 900 },
    pipe: true,
});
try {
    const page = await browser.newPage();
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => {
        if (request.url() !== address && !request.url().startsWith("data:")) {
            complaints.push(`request for ${request.url()}`);
        }
    });
    await page.goto(address);
    // The flame graph draws again once it knows its width.
    await page.evaluate(() => new Promise((done) =>
        requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done)))));
    await scenarios[scenario](page, argument);
    assert.deepEqual(complaints, []);
} finally {
    await browser.close();
}
