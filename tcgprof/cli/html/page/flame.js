/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A flame graph: its shapes, zoom and search, and what its frames say. */
/* exported FlameGraph */
"use strict";

const SMALLER_CALLS = "(smaller calls)"; // as in page-stacks.c

/** @typedef {{name: string, help: string, build: () => Frame}} Shape One tree of the stacks. */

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
        const names = report.runs.map(({ label, path }) => `${label} ${path}`);
        this.report = report;
        this.shapes = shapes;
        this.keys = Object.fromEntries(
            ["graph", "zoom", "inverted", "inverted-zoom", "search", "from", "to", "old-widths"]
                .map((key) => [key, prefix + key]));
        /** @type {Frame[]} */
        this.trees = [];
        /** @type {{of: Frame, root: Frame} | null} */
        this.inversion = null;
        this.tabs = tabList("Stacks", this.keys.graph, shapes.map(({ name }) => name),
            [this.keys.zoom, this.keys["inverted-zoom"]]);
        this.ends = [
            menu("From", this.keys.from, names, 0),
            menu("to", this.keys.to, names, names.length - 1),
        ];
        this.reset = button("control", "Reset zoom", () => this.zoomOut());
        this.invert = toggleButton("Inverted", this.keys.inverted);
        this.help = element("p", "faint");
        this.found = element("p", "found");
        this.opener = element("p", "frame-link");
        this.boxes = new FrameBoxes({
            width: (frame) => frame.total[this.widthRun()],
            colour: (frame) => this.colour(frame),
            describe: (frame) => this.describe(frame),
            zoom: (frame) => this.zoom(frame),
        });
        this.section = this.layOut();
        follow(Object.values(this.keys), () => this.draw());
    }

    layOut() {
        const runs = this.report.runs.length;
        const tools = [
            this.tabs.list, ...(runs > 2 ? this.ends.map(({ view }) => view) : []),
            this.reset, this.invert,
            ...(runs > 1 ? [toggleButton("Old widths", this.keys["old-widths"])] : []),
            searchBox("Search frames", this.keys.search),
        ];
        const section = card("graph", runs > 1 ? "Differential flame graph" : "Flame graph", tools,
            this.help, this.found, this.boxes.window, this.boxes.details, this.opener);
        this.tabs.list.hidden = this.shapes.length === 1;
        section.addEventListener("keydown", (event) => event.key === "Escape" && this.zoomOut());
        return section;
    }

    /** The runs that are shown: the one, or the old and the new. */
    runs() {
        return this.report.runs.length > 1 ? this.ends.map(({ current }) => current()) : [0];
    }

    widthRun() {
        return chosen(this.keys["old-widths"]) ? this.runs()[0] : lastOf(this.runs());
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
            this.inversion = { of: zoomed, root: invertedTree(zoomed) };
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
        this.help.textContent = [
            this.shapes[this.tabs.current()].help,
            this.isInverted() ? "Width is self Ir, split by callers." : "Width is inclusive Ir.",
            this.runs().length > 1 ? "Red is costlier, blue is cheaper." : "",
            "Click a frame to zoom.",
        ].join(" ");
        this.found.textContent = query && this.describeMatches(trail);

        const { name } = lastOf(trail);
        const isElsewhere =
            trail.length > 1 && this.report.has(name) && name !== chosen("function");
        this.opener.replaceChildren(...(isElsewhere
            ? ["Callers, source and code of ", this.report.functionLink(name)] : []));
    }

    /** @param {Frame} frame */
    matches(frame) {
        return frame.parent !== null && Boolean(this.matcher?.(frame.name));
    }

    /** @param {Frame[]} trail */
    describeMatches(trail) {
        const run = this.widthRun();
        const part = (/** @type {Frame} */ top, /** @type {number} */ whole) => {
            const cost = matchingCost(top, run, (frame) => this.matches(frame));
            return `${formatCount(cost)}, ${formatShare(cost, whole)}`;
        };
        const { label, events } = this.report.runs[run];
        const zoomed = lastOf(trail);
        return `Matching frames, inclusive: ${part(this.tree(), events.Ir)} of the whole ` +
            `${label ? `${label} ` : ""}run.` +
            (trail.length > 1 ? ` In the zoomed frame: ${part(zoomed, zoomed.total[run])}.` : "") +
            (this.report.data.stacks?.names.includes(SMALLER_CALLS)
                ? ` More may lie in ${SMALLER_CALLS}.` : "");
    }

    /**
     * Below a caller that only one build has, a function that both have is neither new nor gone.
     * @param {Frame} frame
     * @returns {number[] | null} Its inclusive costs over all its stacks, if it is such a one.
     */
    costsElsewhere({ name, parent }) {
        const [only, namesake] = this.report.named(name);
        const inBoth = (/** @type {PerRun} */ costs) => this.runs().every((run) => costs[run] > 0);
        const costs = this.report.data.spansBuilds && !namesake && only?.inclusive;
        return costs && inBoth(costs) && parent && !inBoth(parent.total)
            ? this.runs().map((run) => costs[run]) : null;
    }

    /** @param {Frame} frame */
    colour(frame) {
        if (this.matches(frame)) {
            return "var(--match)";
        }
        const [before, after] =
            this.costsElsewhere(frame) ?? this.runs().map((run) => frame.total[run]);
        if (after === undefined) {
            return frame.parent || frame.phase ? phaseColour(frame.phase) : "var(--frame-same)";
        }
        // The fourth root keeps a change of a few percent, as most regressions are, visible.
        const strength = (Math.abs(after - before) / Math.max(before, after, 1)) ** 0.25;
        const tint = after > before ? "var(--frame-worse)" : "var(--frame-better)";
        return `color-mix(in srgb, ${tint} ${Math.round(100 * strength)}%, var(--frame-same))`;
    }

    /** @param {Frame} frame */
    describe(frame) {
        const [total, self, calls] = [frame.total, frame.self, frame.calls]
            .map((counts) => this.runs().map((run) => counts[run]));
        const [before, after] = total;
        const remarks = [
            frame.name === `(${frame.phase})` ? "" : frame.phase,
            this.report.isInferred(frame.name) ? "inferred" : "",
        ].filter(Boolean).join(", ");
        const kind = frame.climbs && frame.parent && this.isInverted() ? "self" : "inclusive";
        const overall = this.costsElsewhere(frame);
        const size = after === undefined
            ? `${formatShare(before, this.report.runs[0].events.Ir)} of the run`
            : `${formatChange(after - before)} ` +
                `(${overall ? "moved" : formatGrowth(before, after)})`;
        return [
            `${frame.name}${remarks && ` (${remarks})`}: ` +
                `${kind} ${total.map(formatCount).join(" → ")}, ${size}`,
            overall && `in all its stacks ${overall.map(formatCount).join(" → ")}`,
            self.some(Boolean) && `self ${formatEnds(self.map(formatCount))}`,
            calls.some(Boolean) &&
                `calls ${formatEnds(calls.map(formatCount))}, ${formatEach(total, calls)} each`,
        ].filter(Boolean).join("; ");
    }
}
