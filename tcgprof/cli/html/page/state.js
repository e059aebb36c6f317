/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that the reader has chosen is in the address's fragment, and nowhere else. A control only
 * changes that, and each part draws itself from it. So Back, a reload and a sent link all work.
 * The key "at" names the section of the last choice, where a sent link opens.
 */
/* exported chosen, chosenList, choose, keepAddress, follow, followLayout, startViews */
"use strict";

/** @typedef {Record<string, string | string[] | null>} Choices Null or "" is the default. */

/** These say which view is shown. A change in any other leaves the view's elements in place. */
const VIEW_KEYS = ["benchmark", "function", "f.which", "f.line", "from", "to"];

let choices = new URLSearchParams();
/** @type {{keys: string[], draw: () => void}[]} */
let followers = [];
/** @type {(() => void)[]} */
let layoutFollowers = [];
/** @type {WeakMap<HTMLAnchorElement, Choices>} */
const linkChanges = new WeakMap();
let drawView = () => {};
let lastTyped = "";
let sectionInUse = "";

/** @param {string} key */
function chosen(key) {
    return choices.get(key) ?? "";
}

/** @param {string} key */
function chosenList(key) {
    return choices.getAll(key);
}

/**
 * The fragment after some changes. A view starts afresh: one benchmark's choices mean nothing in
 * another, and nor do one function's, whose keys have a dot.
 * @param {Choices} changes
 */
function addressOf(changes) {
    const next = new URLSearchParams([...choices].filter(([key]) =>
        !("benchmark" in changes || key in changes || "function" in changes && key.includes("."))));
    for (const [key, values] of Object.entries(changes)) {
        [values].flat().forEach((value) => value && next.append(key, value));
    }
    next.sort();
    return `#${next}`;
}

/**
 * Keeps a link's address up to date, so that it gives the same view in a new tab.
 * @param {HTMLAnchorElement} anchor
 * @param {Choices} changes
 */
function keepAddress(anchor, changes) {
    linkChanges.set(anchor, changes);
    anchor.href = addressOf(changes);
}

function layOut() {
    layoutFollowers.forEach((fit) => fit());
}

/** @param {URLSearchParams} next */
function show(next) {
    const previous = choices;
    const differs = (/** @type {string} */ key) =>
        JSON.stringify(previous.getAll(key)) !== JSON.stringify(next.getAll(key));
    const focus = focusPath();
    choices = next;
    if (VIEW_KEYS.some(differs)) {
        [followers, layoutFollowers] = [[], []];
        drawView();
    } else {
        followers.filter(({ keys }) => keys.some(differs)).forEach(({ draw }) => draw());
        document.querySelectorAll("a").forEach((anchor) =>
            keepAddress(anchor, linkChanges.get(anchor) ?? {}));
    }
    layOut();
    if (focus.length && document.activeElement?.matches("body, :disabled, [hidden]")) {
        restoreFocus(focus);
    }
}

/**
 * @param {Choices} changes
 * @param {string} typed The key of a box that is being typed in: a word is one step for Back.
 */
function choose(changes, typed = "") {
    if (addressOf(changes) === addressOf({})) {
        return;
    }
    const address = addressOf({ at: sectionInUse, ...changes });
    if (typed && typed === lastTyped) {
        history.replaceState(null, "", address);
    } else {
        history.replaceState({ focus: focusPath() }, "");
        history.pushState(null, "", address);
    }
    lastTyped = typed;
    show(new URLSearchParams(address.slice(1)));
}

/**
 * Draws now, and whenever one of `keys` changes, for as long as this view is shown.
 * @param {string[]} keys
 * @param {() => void} draw
 */
function follow(keys, draw) {
    followers.push({ keys, draw });
    draw();
}

/** @param {() => void} fit Runs after each drawing of this view, and when the window is resized. */
function followLayout(fit) {
    layoutFollowers.push(fit);
}

/** @param {() => void} draw Fills the page with the chosen view. */
function startViews(draw) {
    const inAddress = () => new URLSearchParams(location.hash.slice(1));
    drawView = draw;
    choices = inAddress();
    draw();
    layOut();
    if (chosen("at")) {
        goToSection(chosen("at"));
    }
    new ResizeObserver(() => requestAnimationFrame(layOut)).observe(document.body);
    for (const type of ["pointerdown", "click", "keydown", "input"]) {
        window.addEventListener(type, ({ target }) => {
            sectionInUse = target instanceof Element && target.closest("section")?.id || "";
        }, true);
    }
    window.addEventListener("popstate", ({ state }) => {
        lastTyped = "";
        show(inAddress());
        if (state?.focus?.length) {
            restoreFocus(state.focus);
        } else {
            goToSection(chosen("at"));
        }
    });
}
