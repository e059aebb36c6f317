/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Making elements. Text enters the page as text nodes, never as markup. */
/* exported element, card, warningList, remark, pageHeader, phaseColour, changeClass */
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className = "", ...children) {
    const made = document.createElement(tag);
    if (className) {
        made.className = className;
    }
    made.append(...children.filter(Boolean));
    return made;
}

/**
 * A titled section, which the page's contents list.
 * @param {string} id It is its class too.
 * @param {string} title
 * @param {HTMLElement[]} tools Beside the title.
 * @param {HTMLElement[]} children
 */
function card(id, title, tools, ...children) {
    const made = element("section", id,
        element("div", "toolbar", element("h2", "", title), ...tools), ...children);
    made.setAttribute("aria-label", title);
    made.id = id;
    made.tabIndex = -1;
    return made;
}

/** @param {string[]} warnings */
function warningList(warnings) {
    return warnings.map((text) => element("p", "warning", text));
}

/** @param {(Node | string)[]} children */
function remark(...children) {
    return element("p", "faint", ...children);
}

/**
 * @param {(Node | string)[]} trail What leads here, after the product's name.
 * @param {string} title
 * @param {HTMLElement[]} lines
 */
function pageHeader(trail, title, lines) {
    document.title = `${title} · tcgprof`;
    return element("header", "",
        element("div", "trail faint", element("span", "brand", "tcgprof"),
            ...trail.flatMap((step) => [" › ", step])),
        element("h1", "", title), ...lines);
}

/** @param {string} phase A phase's name, or "" for none. */
function phaseColour(phase) {
    return `var(--phase-${phase || "none"})`;
}

/** @param {number} change */
function changeClass(change) {
    return ["better", "faint", "worse"][Math.sign(change) + 1];
}
