/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When the cost fell: phases, lanes, marks and console lines, and a range that filters tables. */
/* exported timelineSection, chosenRange */
"use strict";

const MOMENTS_LISTED = 300;

/**
 * The intervals that the address names as START-END, as in `--where interval=`. Empty for all.
 * @param {Timeline | null} timeline
 */
function chosenRange(timeline) {
    const [from, to] = chosen("interval").split("-").map(Number);
    return timeline?.intervals.filter(({ start }) => start >= from && start < to) ?? [];
}

/**
 * @param {Timeline} timeline
 * @param {string} className
 * @param {{start: number, end: number}} span
 * @param {string} title
 */
function placed({ duration }, className, { start, end }, title = "") {
    const made = element("div", className);
    made.style.left = `${(100 * start) / duration}%`;
    made.style.width = `${(100 * (end - start)) / duration}%`;
    made.title = title;
    return made;
}

/**
 * A bar's height is the cost for each tick of the clock, so a last, short interval is not low.
 * @param {Timeline} timeline
 */
function intervalBars(timeline) {
    const rate = (/** @type {Span} */ { cost, start, end }) => cost / Math.max(end - start, 1);
    const isWhole = (/** @type {Span} */ span) => span !== lastOf(timeline.intervals);
    const highest = Math.max(...timeline.intervals.filter(isWhole).map(rate));
    return timeline.intervals.map((interval) => {
        const phases = Object.entries(interval.phases).filter(([, cost]) => cost);
        const bar = placed(timeline, "interval", interval, [
            `${interval.name}: ${formatCount(interval.cost)} Ir`,
            ...phases.map(([phase, cost]) => `${phase} ${formatCount(cost)}`)].join("\n"));
        bar.style.height = `${Math.min(100, (100 * rate(interval)) / highest)}%`;
        for (const [phase, cost] of phases) {
            const part = element("div");
            part.style.flexGrow = String(cost);
            part.style.background = phaseColour(phase);
            bar.append(part);
        }
        return bar;
    });
}

/**
 * @param {Timeline} timeline
 * @param {Lane} lane
 */
function laneTrack(timeline, { key, name, cost, spans }) {
    const highest = Math.max(...timeline.lanes.filter((lane) => lane.key === key)
        .flatMap((lane) => lane.spans.map((span) => span.cost)));
    return track(`${key} ${name}`, `${formatCount(cost)} Ir`, spans.map((span) => {
        const made = placed(timeline, "span", span, `${span.name}: ${formatCount(span.cost)} Ir`);
        made.style.opacity = String(0.1 + (0.9 * span.cost) / highest);
        return made;
    }));
}

/**
 * @param {string} label
 * @param {string} title
 * @param {HTMLElement[]} children
 */
function track(label, title, children) {
    const name = element("div", "track-name faint", label);
    name.title = `${label}: ${title}`;
    return element("div", "track", name, element("div", "plot", ...children));
}

/**
 * @param {Timeline} timeline
 * @param {string} label
 * @param {boolean} ofMarks
 */
function momentTracks(timeline, label, ofMarks) {
    const ticks = timeline.moments.filter(({ isMark }) => isMark === ofMarks).map(
        ({ position, text }) => placed(timeline, "span", { start: position, end: position }, text));
    return ticks.length ? [track(label, formatCount(ticks.length), ticks)] : [];
}

/**
 * @param {Span[]} intervals
 * @param {number} one
 * @param {number} other Indexes of the two ends, in any order.
 */
function chooseRange(intervals, one, other) {
    const [first, last] = [intervals[Math.min(one, other)], intervals[Math.max(one, other)]];
    const interval = `${first.start}-${Math.max(last.end, last.start + 1)}`;
    choose({ ...NO_QUESTION, interval }, "interval");
}

/**
 * @param {Timeline} timeline
 * @param {HTMLElement} tracks
 * @param {HTMLElement} plot Any one of them: all are as wide.
 */
function followDrags({ intervals, duration }, tracks, plot) {
    const indexAt = (/** @type {PointerEvent} */ { clientX }) => {
        const { left, width } = plot.getBoundingClientRect();
        const position = (duration * (clientX - left)) / width;
        return Math.max(intervals.filter(({ start }) => start <= position).length - 1, 0);
    };
    let anchor = 0;
    tracks.addEventListener("pointerdown", (event) => {
        event.preventDefault(); // or the drag would select text
        anchor = indexAt(event);
        tracks.setPointerCapture(event.pointerId);
        chooseRange(intervals, anchor, anchor);
    });
    tracks.addEventListener("pointermove", (event) => {
        if (tracks.hasPointerCapture(event.pointerId)) {
            chooseRange(intervals, anchor, indexAt(event));
        }
    });
}

/**
 * The keyboard's way to a range.
 * @param {Timeline} timeline
 */
function rangeMenus(timeline) {
    const { intervals } = timeline;
    const [from, to] = ["First interval", "Last interval"].map((label) => {
        const made = element("select", "control", ...intervals.map(({ name }) => new Option(name)));
        made.setAttribute("aria-label", label);
        made.addEventListener("change",
            () => chooseRange(intervals, from.selectedIndex, to.selectedIndex));
        return made;
    });
    follow(["interval"], () => {
        const range = chosenRange(timeline).length ? chosenRange(timeline) : intervals;
        from.selectedIndex = intervals.indexOf(range[0]);
        to.selectedIndex = intervals.indexOf(lastOf(range));
    });
    return [from, to, button("control", "Whole run", () => choose({ interval: null }))];
}

/**
 * @param {Timeline} timeline
 * @param {Span[]} range
 */
function momentsIn({ moments }, range) {
    const within = moments.filter(({ position, isMark }) =>
        range.length ? position >= range[0].start && position <= lastOf(range).end : isMark);
    const lines = within.slice(0, MOMENTS_LISTED).map(({ position, isMark, text }) =>
        `${formatCount(position).padStart(15)}  ${isMark ? "mark: " : ""}${text}`);
    const more = within.length - lines.length;
    return [...lines, ...(more ? [`and ${formatCount(more)} more`] : [])].join("\n");
}

/**
 * @param {Timeline} timeline
 * @param {string[]} keys Of the tables that a range can filter.
 */
function timelineSection(timeline, keys) {
    const phases = track("phases", "Ir", intervalBars(timeline));
    const plot = /** @type {HTMLElement} */ (phases.lastChild);
    const tracks = element("div", "tracks", phases,
        ...timeline.lanes.map((lane) => laneTrack(timeline, lane)),
        ...momentTracks(timeline, "marks", true), ...momentTracks(timeline, "console", false));
    const caption = element("p", "faint");
    const moments = element("pre", "moments");
    const clock = timeline.clock === "Gi" ? "guest instructions" : "host instructions";

    followDrags(timeline, tracks, plot);
    follow(["interval"], () => {
        const range = chosenRange(timeline);
        const cost = formatCount(range.reduce((sum, interval) => sum + interval.cost, 0));
        plot.querySelector(".range")?.remove();
        if (range.length) {
            plot.append(
                placed(timeline, "range", { start: range[0].start, end: lastOf(range).end }));
        }
        caption.textContent = range.length
            ? `${cost} Ir in the range. It filters the tables by ${keys.join(", ") || "no key"}.`
            : `${formatCount(timeline.duration)} ${clock}, from left to right. `
                + "Drag over a range to filter the tables, and to read its console lines.";
        moments.textContent = momentsIn(timeline, range);
    });
    return card("timeline", "Timeline", rangeMenus(timeline), tracks, caption, moments);
}
