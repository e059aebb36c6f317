/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Links, buttons and boxes. Each changes the address, and shows what the address says. */
/* exported button, link, toggleButton, searchBox, tabList, menu, chosenIndex, indexMenu */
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

/**
 * @param {string} label
 * @param {Choices} changes
 * @param {string} section The id of where to go in the view that it leads to; "" for its top.
 */
function link(label, changes, section = "") {
    const made = element("a", "", label);
    const all = { ...changes, at: section };
    keepAddress(made, all);
    made.addEventListener("click", (event) => {
        if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
            event.preventDefault();
            choose(all);
            goToSection(section);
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
 * @typedef {object} MenuSpec
 * @property {() => [string, string][]} options The value and the text of each.
 * @property {() => string} current One of those values.
 * @property {(value: string) => Choices} changes What choosing a value does.
 * @property {string[]} keys Those that the first two depend on.
 */

/**
 * It is hidden while there is nothing to choose from.
 * @param {string} label
 * @param {MenuSpec} spec
 */
function menu(label, { options, current, changes, keys }) {
    const select = element("select");
    const made = element("label", "faint", `${label} `, select);
    select.setAttribute("aria-label", label);
    select.addEventListener("change", () => choose(changes(select.value)));
    follow(keys, () => {
        select.replaceChildren(...options().map(([value, text]) => new Option(text, value)));
        select.value = current();
        made.hidden = select.length === 0;
    });
    return made;
}

/**
 * The index that the address has under a key, as a number from 1.
 * @param {string} key
 * @param {number} count How many there are to choose from.
 * @param {number} usual The default.
 */
function chosenIndex(key, count, usual) {
    const number = Number(chosen(key));
    return Number.isInteger(number) && number >= 1 && number <= count ? number - 1 : usual;
}

/**
 * A menu for chosenIndex().
 * @param {string} label
 * @param {string} key
 * @param {string[]} names
 * @param {number} usual
 */
function indexMenu(label, key, names, usual) {
    return menu(label, {
        options: () => names.map((name, index) => [String(index + 1), name]),
        current: () => String(chosenIndex(key, names.length, usual) + 1),
        changes: (value) => ({ [key]: value }),
        keys: [key],
    });
}
