/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a flame graph says of a frame, in colour and in words, and of the frames that match. */
/* exported frameColour, describeFrame, describeMatches */
"use strict";

/**
 * @typedef {object} Drawing
 * @property {ReportIndex} report
 * @property {number} end OLD or NEW: the run whose stacks and widths are drawn.
 * @property {boolean} isInverted
 */

/**
 * The indexes of a frame's old and new cost. The run that is not drawn is laid on the other.
 * @param {Drawing} drawing
 */
function comparedIndexes({ report, end }) {
    return report.runs.length === 1
        ? [NEW] : [OLD, NEW].map((each) => (each === end ? each : each + ALIGNED));
}

/**
 * @param {ReportIndex} report
 * @param {Frame} frame
 * @returns {boolean[]} For the old and the new run, whether the cost of its function is not known.
 */
function unknownEnds({ data, shown }, { name }) {
    const unknownIn = data.functions[name.function ?? -1]?.unknownIn ?? [];
    return [shown[0], lastOf(shown)].map((run) => unknownIn.includes(run));
}

/**
 * @param {Drawing} drawing
 * @param {Frame} frame
 */
function frameColour(drawing, frame) {
    const { report } = drawing;
    const [before, after] = comparedIndexes(drawing).map((index) => frame.total[index]);
    if (after === undefined) {
        return frame.parent || frame.phase ? phaseColour(frame.phase) : "var(--frame-same)";
    }
    const isKnown = !unknownEnds(report, frame).includes(true) &&
        Math.abs(after - before) >= samplingMargin(report.sampling, before + after);
    // The fourth root keeps a change of a few percent, as most regressions are, visible.
    const strength = isKnown ? (Math.abs(after - before) / Math.max(before, after, 1)) ** 0.25 : 0;
    const tint = after > before ? "var(--frame-worse)" : "var(--frame-better)";
    return `color-mix(in srgb, ${tint} ${Math.round(100 * strength)}%, var(--frame-same))`;
}

/**
 * @param {Drawing} drawing
 * @param {Frame} frame
 */
function describeSize(drawing, frame) {
    const { report } = drawing;
    const { sampling } = report;
    const costs = comparedIndexes(drawing).map((index) => frame.total[index]);
    const unknown = unknownEnds(report, frame);
    const [before, after] = costs;
    const ends =
        costs.map((cost, end) => (unknown[end] ? "?" : costText(sampling, cost))).join(" → ");
    if (after === undefined) {
        return hasEnoughSamples(sampling, before)
            ? `${ends}, ${formatShare(before, report.total)} of the run` : ends;
    }
    if (unknown.includes(true)) {
        return `${ends}, since it could not be matched in a stripped build`;
    }
    return `${ends}, ${changeText(sampling, before, after)} ` +
        `(${sampledGrowth(sampling, before, after)})`;
}

/**
 * @param {Drawing} drawing
 * @param {Frame} frame
 */
function describeMove({ report, end }, { total }) {
    const other = end === OLD ? NEW : OLD;
    const moved = total[other + ALIGNED] - total[other];
    const size = costText(report.sampling, Math.abs(moved));
    const run = other === OLD ? "old" : "new";
    if (moved > 0) {
        return `the ${run} build has ${total[other] ? `${size} of this` : "this"} on other stacks`;
    }
    return moved < 0 && `the ${run} figure leaves out ${size} that only moved to other stacks`;
}

/**
 * @param {Drawing} drawing
 * @param {Frame} frame
 */
function describeFrame(drawing, frame) {
    const { report, isInverted } = drawing;
    const indexes = comparedIndexes(drawing);
    const [total, time] =
        [0, TIME].map((kind) => indexes.map((index) => frame.total[index + kind]));
    const [self, calls] = [0, CALLS].map((kind) => indexes.map((index) => frame.own[index + kind]));
    const remarks = [
        frame.name.text === `(${frame.phase})` ? "" : frame.phase,
        report.data.functions[frame.name.function ?? -1]?.inferredFrom ? "inferred" : "",
    ].filter(Boolean).join(", ");
    const kind = frame.climbs && frame.parent && isInverted ? "self" : "inclusive";
    const isKnown = !unknownEnds(report, frame).includes(true);
    return [
        `${frame.name.text}${remarks && ` (${remarks})`}: ${kind} ${describeSize(drawing, frame)}`,
        time.some((each) => each > 0 && hasEnoughSamples(report.timeSampling, each)) &&
            `Time ${time.map((each) => costText(report.timeSampling, each)).join(" → ")}`,
        isKnown && self.some(Boolean) &&
            `self ${formatEnds(self.map((cost) => costText(report.sampling, cost)))}`,
        isKnown && calls.some(Boolean) &&
            `calls ${formatEnds(calls.map(formatCount))}, ${formatEach(total, calls)} each`,
        isKnown && describeMove(drawing, frame),
    ].filter(Boolean).join("; ");
}

/**
 * The cost of a run that lies in or under the matching functions. One function's is known even if
 * the page has no room for all of its stacks.
 * @param {Drawing} drawing
 * @param {(text: string) => boolean} matcher
 */
function costInRun({ report, end }, matcher) {
    const { functions, stacks, phaseStacks } = report.data;
    const run = end === OLD ? report.shown[0] : lastOf(report.shown);
    const found = functions.filter(({ name }) => matcher(name));
    const sets = [stacks, phaseStacks].flatMap((set) => set ?? []);
    const isLeftOut = sets.some(({ kept }) => kept.otherNames.some(matcher));
    if (found.length === 1 && found[0].inclusive && !isLeftOut) {
        return { cost: found[0].inclusive[run], isExact: true };
    }
    const inStacks = sets.map((set) => matchingCost(stackTrees(report, set).kept, end,
        (frame) => isFunctionFrame(frame) && matcher(frame.name.text)));
    return {
        cost: found.reduce((most, { inclusive }) => Math.max(most, inclusive?.[run] ?? 0),
            Math.max(...inStacks, sumOf(found.map(({ self }) => self[run])))),
        isExact: stacks?.rest.parent.length === 0,
    };
}

/**
 * @param {Drawing} drawing
 * @param {Frame} tree
 * @param {Frame | null} zoomed
 * @param {(text: string) => boolean} matcher
 */
function describeMatches(drawing, tree, zoomed, matcher) {
    const { report: { runs, sampling, data }, end } = drawing;
    const { label, events } = end === OLD ? runs[0] : lastOf(runs);
    const costIn = (/** @type {Frame} */ top) =>
        matchingCost(top, end, (frame) => isFunctionFrame(frame) && matcher(frame.name.text));
    const part = (/** @type {number} */ cost, /** @type {number} */ whole) =>
        costText(sampling, cost) +
        (hasEnoughSamples(sampling, cost) ? `, ${formatShare(cost, whole)}` : "");
    const { cost, isExact } = costInRun(drawing, matcher);
    return [
        `Matching frames, inclusive: ${isExact ? "" : "at least "}` +
            `${part(cost, events[data.event])} of the whole ${label ? `${label} ` : ""}run.`,
        costIn(tree) < cost &&
            `This graph has frames for ${costText(sampling, costIn(tree))} of it.`,
        zoomed && `In the zoomed frame: ${part(costIn(zoomed), zoomed.total[end])}.`,
    ].filter(Boolean).join(" ");
}
