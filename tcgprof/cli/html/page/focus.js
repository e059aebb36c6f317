/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Moving the keyboard's focus, and keeping it when the element that had it is made again. */
/* exported goTo, goToSection, focusPath, restoreFocus */
"use strict";

/** @param {Element | null | undefined} target It gets the focus, and comes to the window's top. */
function goTo(target) {
    /** @type {HTMLElement | undefined} */ (target)?.focus({ preventScroll: true });
    target?.scrollIntoView();
}

/**
 * Goes to the line that the address names in a section, or else to the section's top.
 * @param {string} id For none, it goes to the top of the page.
 */
function goToSection(id) {
    const section = [...document.querySelectorAll("section")].find((each) => id && each.id === id);
    goTo(section?.querySelector(".chosen") ?? section ?? document.querySelector("main"));
}

/** Where the focus is: an index among its siblings for each element, from the body down. */
function focusPath() {
    const path = [];
    for (let step = document.activeElement; step?.parentElement && step !== document.body;
        step = step.parentElement) {
        path.unshift([...step.parentElement.children].indexOf(step));
    }
    return path;
}

/**
 * Gives the focus to the element that is there now, or else to the nearest around it that takes it.
 * @param {number[]} path
 */
function restoreFocus(path) {
    const steps = [document.body];
    for (const index of path) {
        steps.unshift(/** @type {HTMLElement} */ (steps[0]?.children[index]));
    }
    for (const step of steps.filter(Boolean)) {
        step.focus({ preventScroll: true });
        if (document.activeElement === step) {
            return;
        }
    }
}
