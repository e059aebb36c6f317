/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Links, buttons and boxes. Each changes the address, and shows what the address says. */
/* exported button, link, goTo, toggleButton, searchBox, tabList, menu */
"use strict";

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

/** @param {string} selector Of what gets the focus, and comes to the top of the window. */
function goTo(selector) {
    const target = /** @type {HTMLElement | null} */ (document.querySelector(selector));
    target?.focus({ preventScroll: true });
    target?.scrollIntoView();
}

/**
 * @param {string} label
 * @param {Choices} changes
 * @param {string} target Where to go in the view that it leads to.
 */
function link(label, changes, target = "main") {
    const made = element("a", "", label);
    made.href = addressOf(changes);
    made.addEventListener("click", (event) => {
        if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
            event.preventDefault();
            choose(changes);
            goTo(target);
        }
    });
    return made;
}

/**
 * @param {string} label
 * @param {string} key
 */
function toggleButton(label, key) {
    const made = button("control", label, () => choose({ [key]: chosen(key) ? null : "yes" }));
    follow([key], () => made.setAttribute("aria-pressed", String(chosen(key) !== "")));
    return made;
}

/**
 * @param {string} label
 * @param {string} key
 */
function searchBox(label, key) {
    const input = element("input");
    input.type = "search";
    input.placeholder = label;
    input.autocomplete = "off"; // or a browser may put back text that the address lacks
    input.setAttribute("aria-label", label);
    input.addEventListener("input", () => choose({ [key]: input.value }, key));
    input.addEventListener("keydown", (event) => {
        if (event.key === "Escape" && input.value) {
            event.preventDefault();
            event.stopPropagation();
            choose({ [key]: null });
        }
    });
    follow([key], () => {
        if (input.value !== chosen(key)) {
            input.value = chosen(key);
        }
    });
    return input;
}

/**
 * Tabs are one stop for the Tab key, and the arrows move among them.
 * @param {string} label
 * @param {string} key
 * @param {string[]} names The first is the default.
 * @param {string[]} resets Keys that mean nothing under another tab.
 */
function tabList(label, key, names, resets) {
    const current = () => Math.max(names.indexOf(chosen(key)), 0);
    const select = (/** @type {number} */ index) => {
        if (index !== current()) {
            choose({
                ...Object.fromEntries(resets.map((reset) => [reset, null])),
                [key]: index ? names[index] : null,
            });
        }
        tabs[index].focus();
    };
    const tabs = names.map((name, index) => button("control", name, () => select(index)));
    const list = element("div", "tabs", ...tabs);
    list.setAttribute("role", "tablist");
    list.setAttribute("aria-label", label);
    list.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
        if (step && !event.altKey) {
            event.preventDefault();
            select((current() + step) % names.length);
        }
    });
    follow([key], () => tabs.forEach((tab, index) => {
        tab.setAttribute("role", "tab");
        tab.setAttribute("aria-selected", String(index === current()));
        tab.tabIndex = index === current() ? 0 : -1;
    }));
    return { list, current };
}

/**
 * @param {string} label
 * @param {string} key
 * @param {string[]} names
 * @param {number} usual The index of the default.
 */
function menu(label, key, names, usual) {
    const current = () => (names[Number(chosen(key)) - 1] ? Number(chosen(key)) - 1 : usual);
    const select = element("select", "", ...names.map((name) => element("option", "", name)));
    select.addEventListener("change", () => choose({ [key]: String(select.selectedIndex + 1) }));
    follow([key], () => {
        select.selectedIndex = current();
    });
    return { view: element("label", "faint", `${label} `, select), current };
}
