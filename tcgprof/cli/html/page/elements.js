/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Making elements and formatting numbers. Text enters the page as text nodes, never as markup. */
/* exported element, button, toggleButton, searchBox, warningList, phaseColour, changeClass,
   formatCount, formatShare, formatChange, formatPercentChange, formatGrowth */
"use strict";

const COUNT_FORMAT = new Intl.NumberFormat("en-US");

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
    made.append(...children);
    return made;
}

/**
 * @param {string} className
 * @param {string} label
 * @param {() => void} action
 */
function button(className, label, action) {
    const made = element("button", className, label);
    made.addEventListener("click", action);
    return made;
}

/**
 * @param {string} label
 * @param {(pressed: boolean) => void} action
 */
function toggleButton(label, action) {
    const made = button("control", label, () => {
        const pressed = made.getAttribute("aria-pressed") !== "true";
        made.setAttribute("aria-pressed", String(pressed));
        action(pressed);
    });
    made.setAttribute("aria-pressed", "false");
    return made;
}

/**
 * @param {string} label
 * @param {(query: string) => void} action Gets the query in lower case.
 */
function searchBox(label, action) {
    const input = element("input");
    input.type = "search";
    input.placeholder = label;
    input.setAttribute("aria-label", label);
    input.addEventListener("input", () => action(input.value.trim().toLowerCase()));
    return input;
}

/** @param {string[]} warnings */
function warningList(warnings) {
    return warnings.map((text) => element("p", "warning", text));
}

/** @param {string} phase A phase's name, or "" for none. */
function phaseColour(phase) {
    return `var(--phase-${phase || "none"})`;
}

/** @param {number} change */
function changeClass(change) {
    return ["better", "faint", "worse"][Math.sign(change) + 1];
}

/** @param {number} count */
function formatCount(count) {
    return COUNT_FORMAT.format(count);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function formatShare(part, whole) {
    return `${(whole ? (100 * part) / whole : 0).toFixed(2)}%`;
}

/** @param {number} change */
function formatChange(change) {
    return (change > 0 ? "+" : "") + formatCount(change);
}

/** @param {number} percent */
function formatPercentChange(percent) {
    return `${percent > 0 ? "+" : ""}${percent.toFixed(percent && Math.abs(percent) < 1 ? 3 : 2)}%`;
}

/**
 * @param {number} before
 * @param {number} after
 */
function formatGrowth(before, after) {
    if (before === after) {
        return "no change";
    }
    return before ? formatPercentChange((100 * (after - before)) / before) : "new";
}
