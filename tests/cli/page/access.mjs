// The page from a keyboard, in a narrow window, and in both themes.
import assert from "node:assert/strict";
import { WIDE, scenario } from "./browser.mjs";

const VIEWS = [
    ["symbols.html", "#by=opcode&open=1&search=mul&zoom=0"],
    ["symbols.html", "#function=jit:first_half"],
    ["builds.html", "#by=helper"],
    ["series.html", ""],
    ["suite.html", ""],
];

scenario("a few keys reach the tables and any frame", async ({ load, page, text, width }) => {
    const keys = async (...names) => {
        for (const name of names) {
            await page.keyboard.press(name);
        }
    };
    const tabsTo = async (selector) => {
        let presses = 0;
        while (presses < 50 && !await page.evaluate(
            (wanted) => document.activeElement.matches(wanted), selector)) {
            await keys("Tab");
            presses++;
        }
        return presses;
    };
    await load("symbols.html");
    assert.ok(await tabsTo("nav :nth-child(3)") <= 4);
    await keys("Enter");
    assert.equal(await tabsTo('.tables [role="tab"]'), 2);
    await keys("ArrowRight");
    assert.match(await text(".tables code"), /--by object/);

    await load("hand.html");
    assert.ok(await tabsTo(".frame") <= 8);
    await keys("ArrowDown", "ArrowDown", "ArrowRight");
    assert.match(await text(".frame-details"), /^a;b/);
    await keys("ArrowLeft", "Enter");
    assert.equal(await width("helper_mul"), 71);
    assert.equal(await tabsTo(":not(.frame)"), 1);
});

/** In the page: the texts with digits that are cut off, or that only scrolling would show. */
function clippedTexts() {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    const clipped = [];
    while (walker.nextNode()) {
        const { data, parentElement } = walker.currentNode;
        range.selectNode(walker.currentNode);
        const box = range.getBoundingClientRect();
        const holder = parentElement.closest("td, .tile, .phase-bar > div, p, section, main");
        const right = Math.min(...[holder, holder.closest("section, main"), document.body]
            .map((part) => part.getBoundingClientRect().right));
        const wraps = getComputedStyle(parentElement).whiteSpace === "pre-wrap";
        if (/\d/.test(data) && !parentElement.closest(".frame, select") && !wraps &&
            box.right > right + 1) {
            clipped.push(data);
        }
    }
    return clipped;
}

scenario("no number is clipped at 600 px", async ({ open, page, resize }) => {
    await resize(600);
    try {
        for (const view of VIEWS) {
            await open(...view);
            assert.deepEqual(await page.evaluate(clippedTexts), [], view.join(""));
            assert.ok(await page.evaluate(() => document.documentElement.scrollWidth) <= 600);
        }
    } finally {
        await resize(WIDE.width);
    }
});

/** In the page: each pair of a text's colour and its ground's that is below WCAG's 4.5 to 1. */
function weakContrasts(isDark) {
    // Firefox cannot be told to prefer a theme, so the dark rule is made to hold or not.
    window.darkRule ??= [...document.styleSheets[0].cssRules]
        .find((rule) => rule.conditionText?.includes("dark"));
    window.darkRule.media.mediaText = isDark ? "all" : "not all";

    const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const luminance = (colour) => {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
            (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };
    const variable = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
    const groundOf = (part) => {
        const colour = getComputedStyle(part).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? groundOf(part.parentElement) : colour;
    };
    const pairs = new Set([...document.querySelectorAll("main :not(:disabled)")]
        .filter((part) => [...part.childNodes].some((node) => node.data?.trim()))
        .map((part) => `${getComputedStyle(part).color} on ` +
            (part.matches(".bar") ? variable("bar") : groundOf(part))));
    for (const name of window.darkRule.cssRules[0].style) {
        if (/^--(phase-|frame-(?!ink)|match)/.test(name)) {
            pairs.add(`${variable("frame-ink")} on ${variable(name.slice(2))}`);
        }
    }
    return [...pairs].filter((pair) => {
        const [low, high] = pair.split(" on ").map(luminance).sort((a, b) => a - b);
        return (high + 0.05) / (low + 0.05) < 4.5;
    });
}

scenario("all text has a contrast of 4.5 to 1, light and dark", async ({ open, page }) => {
    for (const view of VIEWS) {
        await open(...view);
        for (const isDark of [false, true]) {
            assert.deepEqual(await page.evaluate(weakContrasts, isDark), [], view.join(""));
        }
    }
});
