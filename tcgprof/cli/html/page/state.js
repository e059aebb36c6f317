/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that the reader has chosen is in the address's fragment, and nowhere else. A control only
 * changes that, and each part draws itself from it. So Back, a reload and a sent link all work.
 */
/* exported chosen, chosenList, choose, addressOf, follow, startViews */
"use strict";

/** @typedef {Record<string, string | string[] | null>} Choices Null or "" is the default. */

/** These say which view is shown. A change in any other leaves the view's elements in place. */
const VIEW_KEYS = ["benchmark", "function", "f.which"];

let choices = new URLSearchParams();
/** @type {{keys: string[], draw: () => void}[]} */
let followers = [];
let drawView = () => {};
let lastTyped = "";

/** @param {string} key */
function chosen(key) {
    return choices.get(key) ?? "";
}

/** @param {string} key */
function chosenList(key) {
    return choices.getAll(key);
}

/** @param {URLSearchParams} next */
function show(next) {
    const previous = choices;
    const differs = (/** @type {string} */ key) =>
        JSON.stringify(previous.getAll(key)) !== JSON.stringify(next.getAll(key));
    choices = next;
    if (VIEW_KEYS.some(differs)) {
        followers = [];
        drawView();
    } else {
        followers.filter(({ keys }) => keys.some(differs)).forEach(({ draw }) => draw());
    }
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
    return `#${next}`;
}

/**
 * @param {Choices} changes
 * @param {string} typed The key of a box that is being typed in: a word is one step for Back.
 */
function choose(changes, typed = "") {
    const address = addressOf(changes);
    if (address !== `#${choices}`) {
        history[typed && typed === lastTyped ? "replaceState" : "pushState"](null, "", address);
        lastTyped = typed;
        show(new URLSearchParams(address.slice(1)));
    }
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

/** @param {() => void} draw Fills the page with the chosen view. */
function startViews(draw) {
    const inAddress = () => new URLSearchParams(location.hash.slice(1));
    drawView = draw;
    choices = inAddress();
    draw();
    window.addEventListener("popstate", () => {
        lastTyped = "";
        show(inAddress());
    });
}
