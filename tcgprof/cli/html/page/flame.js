/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame graph. It makes elements only for frames wide enough to see, however large the tree. */
/* exported FlameGraph */
"use strict";

const ROW_PIXELS = 20;
const NARROWEST_FRAME_PIXELS = 2;
const NARROWEST_LABEL_PIXELS = 28;

class FlameGraph {
    /** @param {Stacks} stacks */
    constructor(stacks) {
        this.stacks = stacks;
        this.isDifference = stacks.self.length === 2;
        this.run = stacks.self.length - 1;
        this.root = callerTree(stacks);
        this.focus = this.root;
        this.query = "";
        this.graph = element("div", "flame");
        this.details = element("p", "frame-details faint");
        this.found = element("span", "found faint");
        this.reset = button("control", "Reset zoom", () => this.zoom(this.root));
        this.section = element("section", "", this.toolbar(),
            element("div", "flame-window", this.graph), this.details);
        this.section.addEventListener("keydown", (event) => {
            if (event.key === "Escape") {
                this.zoom(this.root);
            }
        });
        this.width = document.documentElement.clientWidth; // until the section has its own
        new ResizeObserver(() => requestAnimationFrame(() => this.resize())).observe(this.section);
        this.draw();
    }

    toolbar() {
        const inverted = toggleButton("Inverted", (pressed) => {
            this.root = pressed ? invertedTree(this.stacks) : callerTree(this.stacks);
            this.zoom(this.root);
        });
        const oldWidths = toggleButton("Old widths", (pressed) => {
            this.run = pressed ? 0 : 1;
            this.zoom(this.root);
        });
        const search = searchBox("Search frames", (query) => {
            this.query = query;
            this.draw();
        });
        const title = this.isDifference ? "Differential flame graph" : "Flame graph";
        return element("div", "toolbar", element("h2", "", title), this.found, this.reset,
            inverted, ...(this.isDifference ? [oldWidths] : []), search);
    }

    resize() {
        if (this.width !== this.section.clientWidth) {
            this.width = this.section.clientWidth;
            this.draw();
        }
    }

    /** @param {Frame} frame */
    zoom(frame) {
        this.focus = frame;
        this.draw();
        /** @type {HTMLElement | null} */ (this.graph.querySelector(".frame:not(.ancestor)"))
            ?.focus({ preventScroll: true });
    }

    /** @param {string} name */
    matches(name) {
        return this.query !== "" && name.toLowerCase().includes(this.query);
    }

    matchingShare() {
        const cost = matchingCost(this.stacks, this.run, (name) => this.matches(name));
        return formatShare(cost, this.root.total[this.run]);
    }

    draw() {
        const boxes = document.createDocumentFragment();
        const ancestors = [];
        for (let frame = this.focus.parent; frame; frame = frame.parent) {
            ancestors.unshift(frame);
        }
        ancestors.forEach((frame, depth) => {
            boxes.appendChild(this.box(frame, depth, 0, 1)).classList.add("ancestor");
        });
        const rows = this.drawFocus(boxes, ancestors.length);
        this.graph.replaceChildren(boxes);
        this.graph.style.height = `${rows * ROW_PIXELS}px`;
        this.reset.disabled = this.focus === this.root;

        this.found.textContent = this.query && `${this.matchingShare()} in matching stacks`;
        this.details.textContent = this.isDifference
            ? "Red is costlier, blue is cheaper. Point at a frame for its counts; click to zoom."
            : "Width is host instructions. Point at a frame for its counts; click to zoom.";
    }

    /**
     * @param {DocumentFragment} boxes
     * @param {number} firstDepth
     * @returns {number} The number of rows, with the ancestors'.
     */
    drawFocus(boxes, firstDepth) {
        const whole = this.focus.total[this.run] || 1;
        const pending = [{ frame: this.focus, depth: firstDepth, left: 0, width: 1 }];
        let rows = 0;
        for (const { frame, depth, left, width } of pending) {
            boxes.append(this.box(frame, depth, left, width));
            rows = depth + 1;
            let edge = left;
            for (const child of childFrames(this.stacks, frame, this.run)) {
                const share = child.total[this.run] / whole;
                if (share * this.width < NARROWEST_FRAME_PIXELS) {
                    break;
                }
                pending.push({ frame: child, depth: depth + 1, left: edge, width: share });
                edge += share;
            }
        }
        return rows;
    }

    /**
     * @param {Frame} frame
     * @param {number} depth
     * @param {number} left As a fraction of the graph, like the width.
     * @param {number} width
     */
    box(frame, depth, left, width) {
        const label = width * this.width >= NARROWEST_LABEL_PIXELS ? frame.name : "";
        const box = button(this.matches(frame.name) ? "frame match" : "frame", label,
            () => this.zoom(frame));
        box.setAttribute("aria-label", frame.name);
        box.title = this.describe(frame);
        box.tabIndex = label ? 0 : -1;
        Object.assign(box.style, {
            top: `${depth * ROW_PIXELS}px`,
            left: `${100 * left}%`,
            width: `${100 * width}%`,
            background: this.colour(frame),
        });
        for (const event of ["mouseenter", "focus"]) {
            box.addEventListener(event, () => this.details.replaceChildren(box.title));
        }
        return box;
    }

    /** @param {Frame} frame */
    colour(frame) {
        if (!this.isDifference) {
            return frame.parent ? phaseColour(frame.phase) : "var(--frame-same)";
        }
        const [before, after] = frame.total;
        // The fourth root keeps a change of a few percent, as most regressions are, visible.
        const strength = (Math.abs(after - before) / Math.max(before, after, 1)) ** 0.25;
        const tint = after > before ? "var(--frame-worse)" : "var(--frame-better)";
        return `color-mix(in srgb, ${tint} ${Math.round(100 * strength)}%, var(--frame-same))`;
    }

    /** @param {Frame} frame */
    describe(frame) {
        const name = frame.phase ? `${frame.name} (${frame.phase})` : frame.name;
        const [first, second] = frame.total;
        if (this.isDifference) {
            return `${name}: ${formatCount(first)} → ${formatCount(second)}, ` +
                `${formatChange(second - first)} (${formatGrowth(first, second)})`;
        }
        return `${name}: ${formatCount(first)}, ${formatShare(first, this.root.total[0])}`;
    }
}
