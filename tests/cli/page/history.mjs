// What the reader has chosen is in the address.
import assert from "node:assert/strict";
import { frame, scenario } from "./browser.mjs";

const SEARCH = '[aria-label="Search frames"]';
const FILTER = '[aria-label="Filter rows"]';

/** All that can be seen, but for what follows the pointer. */
const view = ({ page }) => page.$eval("main", (main) => [
    main.innerText.replace(main.querySelector(".frame-details").innerText, ""),
    ...[...main.querySelectorAll("input")].map((input) => input.value),
    ...[...main.querySelectorAll(".frame")].map((box) => box.style.cssText),
    ...[...main.querySelectorAll("[aria-pressed=true], [aria-selected=true]")]
        .map((pressed) => pressed.textContent),
]);

scenario("Back undoes each step, and a reload or a sent link gives the same view",
    async (reader) => {
        const steps = [
            () => reader.click(frame("jit:work")),
            () => reader.page.type(SEARCH, "mul"),
            () => reader.press("Inverted"),
            () => reader.press("helper", ".tables"),
            () => reader.page.type(FILTER, "help"),
            () => reader.click(".opener"),
            () => reader.press("helper_mul", ".tables"),
        ];
        const seen = [];
        await reader.load("hand.html");
        for (const step of steps) {
            seen.push(await view(reader));
            await step();
            assert.notDeepEqual(await view(reader), seen.at(-1));
        }
        for (const earlier of seen.toReversed()) {
            await reader.go(-1);
            assert.deepEqual(await view(reader), earlier);
        }
        await reader.go(steps.length - 1);
        await reader.page.reload();
        assert.deepEqual(await view(reader), seen.at(-1));
        await reader.load("hand.html", await reader.fragment());
        assert.deepEqual(await view(reader), seen.at(-1));
    });

scenario("Escape empties a box and what it did, and then leaves the zoom", async (reader) => {
    await reader.open("hand.html");
    const first = await view(reader);
    await reader.page.type(FILTER, "_mul");
    await reader.page.keyboard.press("Escape");
    assert.deepEqual(await view(reader), first);

    await reader.click(frame("jit:work"));
    await reader.page.type(SEARCH, "mul");
    await reader.page.keyboard.press("Escape");
    assert.deepEqual([await reader.value(SEARCH), await reader.text(".found")], ["", ""]);
    assert.equal(await reader.width("helper_mul"), 71);
    await reader.page.keyboard.press("Escape");
    assert.equal(await reader.width("helper_mul"), 50);
});

scenario("inverting keeps the zoom, and sorting keeps rows open", async (reader) => {
    await reader.open("hand.html");
    await reader.click(frame("jit:work"));
    await reader.press("Inverted");
    assert.equal(await reader.width("helper_mul"), 57); // its own 400 of 700
    await reader.press("Inverted");
    assert.equal(await reader.width("helper_mul"), 71);

    await reader.click(".opener");
    await reader.press("inclusive");
    assert.equal(await reader.page.$eval(".pieces",
        (pieces) => pieces.previousSibling.cells[0].textContent), "helper_mul");
});

scenario("a link that is sent opens where its sender was", async (reader) => {
    await reader.open("series.html");
    assert.ok(!await reader.isInView(".tables h2"));
    await reader.press("helper", ".tables");
    await reader.load("series.html", await reader.fragment());
    assert.ok(await reader.isInView(".tables h2"));
});

scenario("a link that is opened in a new tab keeps the zoom and the search", async (reader) => {
    await reader.open("hand.html");
    await reader.click(frame("jit:work"));
    await reader.page.type(SEARCH, "mul");
    await reader.load("hand.html", await reader.page.$eval(".tables a", (link) => link.hash));
    await reader.press("profile", "header");
    assert.deepEqual([await reader.value(SEARCH), await reader.width("helper_mul")], ["mul", 71]);
});
