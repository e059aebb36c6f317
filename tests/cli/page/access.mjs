// The page from a keyboard, in a narrow window, and in both themes.
import assert from "node:assert/strict";
import { WIDE, frame, scenario } from "./browser.mjs";

const VIEWS = [
    ["symbols.html", "#by=block&search=mul&zoom=0"],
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
    await load("hand.html");
    assert.ok(await tabsTo("nav :nth-child(2)") <= 4);
    await keys("Enter");
    assert.equal(await tabsTo('.tables [role="tab"]'), 2);
    await keys("ArrowRight");
    assert.match(await text(".tables code"), /--by file-function/);

    await load("hand.html");
    assert.ok(await tabsTo(".frame") <= 8);
    await keys("ArrowDown", "ArrowDown", "ArrowRight");
    assert.match(await text(".frame-details"), /^a;b/);
    await keys("ArrowLeft", "Enter");
    assert.equal(await width("helper_mul"), 71);
    assert.equal(await tabsTo(":not(.frame)"), 1);
});

scenario("the focus survives Back and Reset zoom", async ({ open, page, click, press, go }) => {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    await open("hand.html");
    await click(frame("jit:work"));
    await press("Reset zoom");
    assert.equal(await focused(), "all");
    await press("helper_mul", ".tables");
    await go(-1);
    assert.equal(await focused(), "helper_mul");
    await go(-1);
    assert.equal(await focused(), "Reset zoom");
});

/** In the page: what has the focus, unless it is a control that can be seen, with an outline. */
function hiddenFocus() {
    const one = document.activeElement;
    const { left, top, width, height } = one.getClientRects()[0];
    const isSeen = width >= 8 && height >= 8 && getComputedStyle(one).outlineStyle !== "none" &&
        one.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    return isSeen && one.matches("a, button, input, select") ? "" : one.outerHTML.slice(0, 200);
}

scenario("every Tab stop can be seen, and so can the figures of a focused frame",
    async ({ open, page, isInView, text }) => {
        // The table by inlined function has a column without a title.
        await open("symbols.html", "#graph=whole stacks&by=inline&filter=float64_mul");
        while (!await page.evaluate(() => document.activeElement.matches(".tables tbody a"))) {
            await page.keyboard.press("Tab");
            assert.equal(await page.evaluate(hiddenFocus), "");
        }
        await page.evaluate(() => {
            document.querySelector(".frame").focus();
            document.querySelector(".frame").scrollIntoView({ block: "end" });
        });
        for (let depth = 0; depth < 3; depth++) {
            await page.keyboard.press("ArrowDown");
        }
        assert.equal(await page.evaluate(hiddenFocus), "");
        assert.equal(await text(".frame-details"),
            await page.evaluate(() => document.activeElement.title));
        assert.ok(await isInView(".frame-details"));
    });

/** In the page: the texts with digits that are cut off, or that only scrolling would show. */
function clippedTexts() {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    const clipped = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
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

scenario("at 600, 901 and 1,200 px no number is clipped, and text has contrast in both themes",
    async ({ open, page, resize }) => {
        try {
            for (const view of VIEWS) {
                await open(...view);
                for (const width of [600, 901, 1200]) {
                    await resize(width);
                    assert.deepEqual(await page.evaluate(clippedTexts), [], `${view} at ${width}`);
                }
                for (const isDark of [true, false]) {
                    assert.deepEqual(await page.evaluate(weakContrasts, isDark), [], `${view}`);
                }
            }
        } finally {
            await resize(WIDE.width);
        }
    });
