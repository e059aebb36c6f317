// One browser for all the page's tests: $PAGE_BROWSER is chromium or firefox, and $CHROMIUM or
// $FIREFOX can say where it is. page-browsers.bats makes the pages, in the current folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const IS_FIREFOX = process.env.PAGE_BROWSER === "firefox";
export const WIDE = { width: 1300, height: 900 };

const onPath = (...names) => execFileSync("sh",
    ["-c", names.map((name) => `command -v ${name}`).join(" || ")]).toString().trim();

const LAUNCHES = {
    chromium: () => ({
        executablePath: process.env.CHROMIUM ?? onPath("chromium"),
        // Chromium has no sandbox for root.
        args: ["--disable-gpu", "--disable-quic", "--disable-component-update",
            ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
        pipe: true,
    }),
    firefox: () => ({
        browser: "firefox",
        executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
    }),
};

const browser =
    await puppeteer.launch({ ...LAUNCHES[process.env.PAGE_BROWSER](), defaultViewport: WIDE });
const page = await browser.newPage(); // Firefox gives its first tab no keyboard focus
const complaints = [];
let loads = 0;
page.on("console", (message) => complaints.push(message.text()));
page.on("pageerror", (error) => complaints.push(error.message));
page.on("request", (request) => {
    if (!/^(data:|about:|file:.*\.html\?)/.test(request.url())) {
        complaints.push(`request for ${request.url()}`);
    }
});
after(() => browser.close());

/** After a resize, the page lays itself out in the next frames. All else it draws at once. */
const settle = () => page.evaluate(() => new Promise((done) =>
    requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done)))));

/** In one round trip, where $$eval() takes one for each element. */
const properties = (selector, name) => page.evaluate(
    (wanted, key) => [...document.querySelectorAll(wanted)].map((one) => one[key]), selector, name);

/** What a reader does and sees. */
export const reader = {
    page,
    texts: (selector) => properties(selector, "textContent"),
    titles: (selector) => properties(selector, "title"),
    text: async (selector) => (await properties(selector, "textContent"))[0],
    value: async (selector) => (await properties(selector, "value"))[0],
    fragment: () => page.evaluate(() => location.hash),

    /** Loads a page afresh, as from a link that was sent. The query makes it another address. */
    async load(name, fragment = "") {
        await page.goto(`${pathToFileURL(name).href}?${++loads}${fragment}`);
    },

    /** The same, but a page that is there already only gets the fragment, which takes less time. */
    async open(name, fragment = "") {
        if (!page.url().includes(`/${name}?`)) {
            return reader.load(name, fragment);
        }
        return page.evaluate((wanted) => {
            history.pushState(null, "", wanted || "#");
            dispatchEvent(new PopStateEvent("popstate"));
        }, fragment);
    },

    click: (selector) => page.click(selector),

    /** Clicks the button or link with this text. */
    async press(label, within = "main") {
        const found = await page.evaluateHandle((selector, text) =>
            [...document.querySelector(selector).querySelectorAll("button, a")]
                .find((one) => one.textContent === text), within, label);
        assert.ok(found.asElement(), `there is no "${label}" in ${within}`);
        await found.asElement().click();
    },

    /** Chooses in the menu with this label. */
    async choose(label, value) {
        assert.deepEqual(await page.select(`select[aria-label="${label}"]`, value), [value]);
    },

    /** Whether all of an element's first line is in the window, with nothing drawn over it. */
    isInView: (selector) => page.$eval(selector, (one) => {
        const { left, top } = one.getBoundingClientRect();
        return [4, 12].every((down) =>
            one.contains(document.elementFromPoint(left + 12, top + down)));
    }),

    /** Back is -1. */
    async go(steps) {
        await page.evaluate((count) => new Promise((done) => {
            addEventListener("popstate", () => done(), { once: true });
            history.go(count);
        }), steps);
    },

    async resize(width) {
        await page.setViewport({ ...WIDE, width });
        await settle();
    },

    /** The rows of a table, each as its cells by their titles. */
    rows: (within) => page.evaluate((wanted) => [...document.querySelector(`${wanted} tbody`).rows]
        .filter((row) => !row.matches(".pieces"))
        .map((row) => Object.fromEntries(
            [...row.cells].map((cell) => [cell.dataset.title, cell.textContent]))), within),

    /** A frame's width on the screen, in percent of the graph's. */
    width: (name) => page.$eval(frame(name), (box) => Math.round(100 *
        box.getBoundingClientRect().width / box.parentElement.getBoundingClientRect().width)),
};

const scenarios = [];

/** A test, which also fails on a message in the console or a request for anything but a page. */
export function scenario(name, body) {
    scenarios.push({ name, body, pages: String(body).match(/\w+\.html/g) ?? [] });
}

/** To load a page takes most of a test's time, so the next is one that stays on the same page. */
export function runScenarios() {
    for (let last; scenarios.length > 0;) {
        const index = scenarios.findIndex(({ pages }) =>
            pages[0] === last && pages.at(-1) === last);
        const [{ name, body, pages }] = scenarios.splice(Math.max(index, 0), 1);
        last = pages.at(-1);
        test(name, async () => {
            complaints.length = 0;
            await body(reader);
            assert.deepEqual(complaints, []);
        });
    }
}

export const frame = (name) => `.frame[aria-label="${name}"]`;

/** The first number in a text: "+1,234 5.00%" is 1234. */
export const number = (text) => Number(/[-+]?[\d,.]+/.exec(text)?.[0].replaceAll(",", "") ?? 0);

export const count = (value) => value.toLocaleString("en-US");
