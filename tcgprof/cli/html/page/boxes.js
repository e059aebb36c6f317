/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A tree of frames as rows of boxes. Only frames wide enough to see get an element, however large
 * the tree. They are one stop for the Tab key, and the arrows move among them.
 */
/* exported FrameBoxes */
"use strict";

const ROW_PIXELS = 20;
const NARROWEST_FRAME_PIXELS = 2;
const NARROWEST_LABEL_PIXELS = 28;

/**
 * @typedef {object} Painter
 * @property {(frame: Frame) => number} width
 * @property {(frame: Frame) => string} colour
 * @property {(frame: Frame) => string} describe
 * @property {(frame: Frame) => void} zoom
 */

/** @typedef {{frame: Frame, depth: number, left: number, width: number}} Place In fractions. */

class FrameBoxes {
    /** @param {Painter} painter */
    constructor(painter) {
        this.painter = painter;
        /** @type {(Place & {box: HTMLElement})[]} Row by row, from the left. */
        this.placed = [];
        /** @type {Frame[]} */
        this.trail = [];
        this.graph = element("div", "flame");
        this.window = element("div", "flame-window", this.graph);
        this.window.tabIndex = -1;
        this.details = element("p", "frame-details");
        this.pixels = document.documentElement.clientWidth; // until the graph has its own
        this.graph.addEventListener("keydown", (event) => this.move(event));
        followLayout(() => this.resize());
    }

    resize() {
        if (this.window.isConnected && this.pixels !== this.window.offsetWidth) {
            this.pixels = this.window.offsetWidth;
            this.draw(this.trail);
        }
    }

    /** Gives the focus to the frame that fills the width. */
    focus() {
        this.placed[this.trail.length - 1].box.focus({ preventScroll: true });
    }

    /** @param {Frame[]} trail The frame that fills the width, after those that lead to it. */
    draw(trail) {
        const hadFocus = this.graph.contains(document.activeElement);
        const hasMoved = lastOf(trail) !== lastOf(this.trail);
        this.trail = trail;
        this.placed = this.layOut().map((place) => ({ ...place, box: this.box(place) }));
        this.graph.replaceChildren(...this.placed.map(({ box }) => box));
        this.graph.style.height = `${(lastOf(this.placed).depth + 1) * ROW_PIXELS}px`;
        if (hasMoved) {
            this.window.scrollTop = (trail.length - 6) * ROW_PIXELS;
        }

        const { box } = this.placed[trail.length - 1];
        box.tabIndex = 0;
        this.details.textContent = box.title;
        if (hadFocus) {
            this.focus();
        }
    }

    layOut() {
        const { width } = this.painter;
        const whole = width(lastOf(this.trail)) || 1;
        const places = this.trail.map((frame, depth) => ({ frame, depth, left: 0, width: 1 }));
        for (let index = places.length - 1; index < places.length; index++) {
            const { frame, depth } = places[index];
            let { left } = places[index];
            const children = childFrames(frame)
                .filter((child) => width(child) * this.pixels >= NARROWEST_FRAME_PIXELS * whole)
                .sort((a, b) => width(b) - width(a) || (a.name.text < b.name.text ? -1 : 1));
            for (const child of children) {
                places.push({ frame: child, depth: depth + 1, left, width: width(child) / whole });
                left += width(child) / whole;
            }
        }
        return places;
    }

    /** @param {Place} place */
    box({ frame, depth, left, width }) {
        const label = width * this.pixels >= NARROWEST_LABEL_PIXELS ? frame.name.text : "";
        const isAncestor = depth < this.trail.length - 1;
        const box = button(isAncestor ? "frame ancestor" : "frame", label,
            () => this.painter.zoom(frame));
        box.setAttribute("aria-label", frame.name.text);
        box.title = this.painter.describe(frame);
        box.tabIndex = -1;
        box.style.backgroundColor = isAncestor
            ? `color-mix(in srgb, ${this.painter.colour(frame)} 40%, var(--card))`
            : this.painter.colour(frame);
        Object.assign(box.style,
            { top: `${depth * ROW_PIXELS}px`, left: `${100 * left}%`, width: `${100 * width}%` });
        for (const event of ["mouseenter", "focus"]) {
            box.addEventListener(event, () => this.details.replaceChildren(box.title));
        }
        box.addEventListener("focus", () => {
            this.graph.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
            box.tabIndex = 0;
        });
        return box;
    }

    /** @param {KeyboardEvent} event */
    move(event) {
        const from = this.placed.find(({ box }) => box === event.target);
        if (!from || event.altKey || !event.key.startsWith("Arrow")) {
            return;
        }
        const row = (/** @type {number} */ step) =>
            this.placed.filter(({ depth }) => depth === from.depth + step);
        const to = {
            ArrowLeft: row(0)[row(0).indexOf(from) - 1],
            ArrowRight: row(0)[row(0).indexOf(from) + 1],
            ArrowUp: lastOf(row(-1).filter(({ left }) => left <= from.left)),
            ArrowDown: row(1).find(({ left }) => left === from.left),
        }[event.key];
        event.preventDefault();
        to?.box.focus({ preventScroll: true });
        to?.box.scrollIntoView({ block: "nearest" });
    }
}
