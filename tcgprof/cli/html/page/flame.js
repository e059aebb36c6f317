/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A flame graph: its shapes, zoom and search. */
/* exported FlameGraph */
"use strict";

/**
 * @typedef {object} Shape One tree of the stacks.
 * @property {string} name
 * @property {string} help
 * @property {() => Frame} build
 * @property {() => Frame} [rest] Its smaller calls, by function.
 */

/**
 * @param {Frame | null} frame
 * @returns {Frame[]} From the root down to it.
 */
function trailTo(frame) {
    const trail = [];
    for (let step = frame; step; step = step.parent) {
        trail.unshift(step);
    }
    return trail;
}

class FlameGraph {
    /**
     * @param {ReportIndex} report
     * @param {string} prefix Of its keys in the address.
     * @param {Shape[]} shapes
     */
    constructor(report, prefix, shapes) {
        this.report = report;
        this.shapes = shapes;
        this.keys = Object.fromEntries(
            ["graph", "zoom", "inverted", "inverted-zoom", "search", "old-widths"]
                .map((key) => [key, prefix + key]));
        /** @type {Frame[]} */
        this.trees = [];
        /** @type {{of: Frame, root: Frame} | null} */
        this.inversion = null;
        this.tabs = tabList("Stacks", this.keys.graph, shapes.map(({ name }) => name),
            [this.keys.zoom, this.keys["inverted-zoom"]]);
        this.reset = button("control", "Reset zoom", () => {
            this.zoomOut();
            this.boxes.focus();
        });
        this.invert = toggleButton("Inverted", this.keys.inverted);
        this.help = element("p", "faint");
        this.found = element("p", "found");
        this.opener = element("p", "frame-link");
        this.boxes = new FrameBoxes({
            width: (frame) => frame.total[this.drawing().end],
            colour: (frame) => this.colour(frame),
            describe: (frame) => describeFrame(this.drawing(), frame),
            zoom: (frame) => this.zoom(frame),
        });
        this.section = this.layOut();
        follow(Object.values(this.keys), () => this.draw());
    }

    layOut() {
        const runs = this.report.runs.length;
        const tools = [
            this.tabs.list, this.reset, this.invert,
            ...(runs > 1 ? [toggleButton("Old widths", this.keys["old-widths"])] : []),
            searchBox("Search frames", this.keys.search),
        ];
        const section = card("graph", runs > 1 ? "Differential flame graph" : "Flame graph", tools,
            this.help, this.found, this.boxes.window, this.boxes.details, this.opener);
        this.tabs.list.hidden = this.shapes.length === 1;
        section.addEventListener("keydown", (event) => event.key === "Escape" && this.zoomOut());
        return section;
    }

    /** @returns {Drawing} */
    drawing() {
        const end = chosen(this.keys["old-widths"]) ? OLD : NEW;
        return { report: this.report, end, isInverted: this.isInverted() };
    }

    tree() {
        const index = this.tabs.current();
        return (this.trees[index] ??= this.shapes[index].build());
    }

    isInverted() {
        return chosen(this.keys.inverted) !== "" && !this.tree().climbs;
    }

    zoomOut() {
        choose({ [this.keys.zoom]: null, [this.keys["inverted-zoom"]]: null });
    }

    /** @param {Frame} frame */
    zoom(frame) {
        choose(trailTo(frame)[0] === this.tree()
            ? { [this.keys.zoom]: pathTo(frame), [this.keys["inverted-zoom"]]: null }
            : { [this.keys["inverted-zoom"]]: pathTo(frame) });
    }

    /** Inverting keeps the zoom: it turns over what lies under the zoomed frame. */
    trail() {
        const zoomed = frameAt(this.tree(), chosen(this.keys.zoom));
        if (!this.isInverted()) {
            return trailTo(zoomed);
        }
        if (this.inversion?.of !== zoomed) {
            const rest = zoomed.parent ? null : this.shapes[this.tabs.current()].rest?.();
            this.inversion = { of: zoomed, root: invertedTree(zoomed, rest ?? null) };
        }
        const inner = frameAt(this.inversion.root, chosen(this.keys["inverted-zoom"]));
        return [...trailTo(zoomed.parent), ...trailTo(inner)];
    }

    draw() {
        const trail = this.trail();
        const query = chosen(this.keys.search).trim();
        this.matcher = query ? textMatcher(query) : null;
        this.boxes.draw(trail);
        this.reset.disabled = trail.length === 1;
        this.invert.disabled = this.tree().climbs !== null;
        this.help.textContent = this.helpText();
        this.found.textContent = this.matcher && describeMatches(this.drawing(), this.tree(),
            trail.length > 1 ? lastOf(trail) : null, this.matcher);

        const { name } = lastOf(trail);
        const isElsewhere = name.function !== undefined && name.text !== chosen("function");
        this.opener.replaceChildren(...(isElsewhere
            ? ["Callers, source and code of ", this.report.nameLink(name)] : []));
    }

    helpText() {
        const { runs, data } = this.report;
        return [
            this.shapes[this.tabs.current()].help,
            this.isInverted() ? `Width is self ${data.event}, split by callers.`
                : `Width is inclusive ${data.event}.`,
            runs.length > 1 && "Red is costlier, blue is cheaper.",
            data.spansBuilds && "A call that only moved between the builds is no change.",
            "Click a frame to zoom.",
        ].filter(Boolean).join(" ");
    }

    /** @param {Frame} frame */
    colour(frame) {
        return isFunctionFrame(frame) && this.matcher?.(frame.name.text)
            ? "var(--match)" : frameColour(this.drawing(), frame);
    }
}
