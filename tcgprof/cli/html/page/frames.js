/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trees that a flame graph draws. Nothing here touches the page. */
/* exported OLD, NEW, ALIGNED, TIME, CALLS, SMALLER_GUEST, frameKey, isFunctionFrame, stackTrees,
   treeFrom, invertedTree, callerTree, childFrames, frameAt, pathTo, matchingCost */
"use strict";

// As in page-stacks.c.
const SMALLER_CALLS = "(smaller calls)";
const SMALLER_GUEST = "(smaller guest functions)";

/*
 * A frame's counts are one array. An index is OLD or NEW, which are the same for one run; plus
 * ALIGNED for that run's counts as moves.js lays them on the other's stacks; plus TIME or CALLS
 * for those and not the cost.
 */
const [OLD, NEW, ALIGNED, TIME, CALLS, FRAME_COUNTS] = [0, 1, 2, 4, 8, 12];

/**
 * @typedef {object} Frame
 * @property {RichCell} name
 * @property {string} phase
 * @property {Frame | null} parent
 * @property {number[]} own Its self cost and time, and its calls.
 * @property {number[]} total The same, with those of all frames under it.
 * @property {Map<string, Frame> | null} children Null until they are first asked for.
 * @property {Climb[] | null} climbs Only in a tree that leads to callers, where `total` is their
 *     sum, and `own` is not known.
 */

/** @typedef {{cost: number[], next: Frame}} Climb Counts, and the next frame they came through. */

/** @typedef {{kept: Frame, rest: Frame}} Trees As in a StackSet. */

/**
 * @param {RichCell} name
 * @param {string} phase
 * @param {Frame | null} parent
 * @returns {Frame}
 */
function newFrame(name, phase, parent) {
    const zeros = () => Array(FRAME_COUNTS).fill(0);
    return { name, phase, parent, own: zeros(), total: zeros(), children: null, climbs: null };
}

/** @param {{name: RichCell, phase: string}} frame */
function frameKey({ name, phase }) {
    return `${phase} ${name.function ?? name.text}`;
}

/** @param {Frame} frame */
function isSmaller({ name }) {
    return name.text === SMALLER_CALLS || name.text === SMALLER_GUEST;
}

/** @param {Frame} frame */
function isFunctionFrame(frame) {
    return frame.parent !== null && !isSmaller(frame) && frame.name.text !== `(${frame.phase})`;
}

/**
 * The child of that name and phase, which is made if it is new.
 * @param {Frame} parent
 * @param {{name: RichCell, phase: string}} like
 */
function childOf(parent, like) {
    const key = frameKey(like);
    const child = parent.children?.get(key) ?? newFrame(like.name, like.phase, parent);
    (parent.children ??= new Map()).set(key, child);
    return child;
}

/**
 * @param {number[]} sum
 * @param {number[]} more
 */
function addTo(sum, more) {
    for (let index = 0; index < FRAME_COUNTS; index++) {
        sum[index] += more[index];
    }
}

/**
 * A frame and those under it, parents first.
 * @param {Frame} top
 * @param {(frame: Frame) => boolean} isOpened Whether its children count too.
 */
function descendants(top, isOpened = () => true) {
    const frames = [top];
    for (const frame of frames) {
        if (isOpened(frame)) {
            frame.children?.forEach((child) => frames.push(child));
        }
    }
    return frames;
}

/** @param {Frame} root Its frames get their totals. */
function addUp(root) {
    const frames = descendants(root).reverse();
    frames.forEach((frame) => frame.total.fill(0));
    for (const frame of frames) {
        addTo(frame.total, frame.own);
        if (frame.parent) {
            addTo(frame.parent.total, frame.total);
        }
    }
    return root;
}

/**
 * @param {ReportIndex} report
 * @param {Stacks} stacks
 * @param {boolean} isByPhase Whether the outermost frames are the phases.
 */
function readStacks({ data, shown }, stacks, isByPhase) {
    const root = newFrame({ text: "all" }, "", null);
    const names = [...data.functions.map(({ name }, index) => ({ text: name, function: index })),
        ...stacks.otherNames.map((text) => ({ text }))];
    /** @type {Frame[]} */
    const frames = [];
    stacks.parent.forEach((caller, index) => {
        const phase = stacks.phases[stacks.phase[index]] ?? "";
        const parent = frames[caller] ??
            (isByPhase ? childOf(root, { name: { text: `(${phase})` }, phase }) : root);
        frames.push(childOf(parent, { name: names[stacks.function[index]], phase }));
        const { own } = frames[index];
        for (const end of [OLD, NEW]) {
            const run = end === OLD ? shown[0] : lastOf(shown);
            own[end + ALIGNED] = own[end] += stacks.self[run][index];
            own[end + ALIGNED + TIME] = own[end + TIME] += stacks.time[run][index] ?? 0;
            own[end + ALIGNED + CALLS] = own[end + CALLS] += stacks.calls[run][index];
        }
    });
    return addUp(root);
}

/** @type {WeakMap<StackSet, {shown: string, trees: Trees}>} */
const knownTrees = new WeakMap();

/**
 * The trees of the first and last runs that are shown.
 * @param {ReportIndex} report
 * @param {StackSet} stacks One of the report's two.
 * @returns {Trees}
 */
function stackTrees(report, stacks) {
    const known = knownTrees.get(stacks);
    if (known?.shown === report.shown.join()) {
        return known.trees;
    }
    const [kept, rest] = [stacks.kept, stacks.rest]
        .map((part) => readStacks(report, part, stacks === report.data.phaseStacks));
    if (report.data.spansBuilds) {
        followMoves(kept, OLD, NEW);
        followMoves(kept, NEW, OLD);
        addUp(kept);
    }
    knownTrees.set(stacks, { shown: report.shown.join(), trees: { kept, rest } });
    return { kept, rest };
}

/**
 * Each stack from its outermost frame that passes a test, whoever called that.
 * @param {Frame} whole
 * @param {string} title
 * @param {(name: RichCell) => boolean} isStart
 */
function treeFrom(whole, title, isStart) {
    const root = newFrame({ text: title }, "", null);
    /** @type {Map<Frame | null, Frame>} */
    const copies = new Map();
    for (const frame of descendants(whole).slice(1)) {
        const parent = copies.get(frame.parent) ?? (isStart(frame.name) ? root : null);
        if (parent) {
            const copy = childOf(parent, frame);
            addTo(copy.own, frame.own);
            copies.set(frame, copy);
        }
    }
    return addUp(root);
}

/**
 * A tree that leads to callers has a frame for each stack and caller, so it grows only as it is
 * seen.
 * @param {RichCell} name
 * @param {string} phase
 * @param {Climb[]} climbs
 * @returns {Frame}
 */
function climbingTree(name, phase, climbs) {
    const root = newFrame(name, phase, null);
    climbs.forEach(({ cost }) => addTo(root.total, cost));
    return { ...root, climbs };
}

/**
 * The self costs under a frame, by who spent them and then by their callers.
 * @param {Frame} top
 * @param {Frame | null} rest All of its smaller calls by function, if that is known.
 */
function invertedTree(top, rest) {
    const frames = rest
        ? [...descendants(top).filter((frame) => !isSmaller(frame)), ...descendants(rest)]
        : descendants(top);
    return climbingTree(top.name, top.phase,
        frames.map((frame) => ({ cost: frame.own, next: frame })));
}

/**
 * A function's inclusive cost, by its callers.
 * @param {Frame} whole
 * @param {string} title
 * @param {(name: RichCell) => boolean} isWanted
 */
function callerTree(whole, title, isWanted) {
    const isIt = (/** @type {Frame} */ frame) => isWanted(frame.name);
    const frames = descendants(whole, (frame) => !isIt(frame)).filter(isIt);
    return climbingTree({ text: title }, "",
        frames.map((frame) => ({ cost: frame.total, next: frame })));
}

/**
 * @param {Frame} frame
 * @returns {Frame[]} In an order that depends only on the page's data.
 */
function childFrames(frame) {
    for (const { cost, next } of frame.children ? [] : frame.climbs ?? []) {
        if (next.parent) {
            const caller = childOf(frame, next);
            addTo(caller.total, cost);
            (caller.climbs ??= []).push({ cost, next: next.parent });
        }
    }
    return [...frame.children?.values() ?? []];
}

/**
 * What the address calls a frame: "0.2" is the third child of the root's first.
 * @param {Frame} frame
 */
function pathTo(frame) {
    const steps = [];
    for (let step = frame; step.parent; step = step.parent) {
        steps.unshift(childFrames(step.parent).indexOf(step));
    }
    return steps.join(".");
}

/**
 * @param {Frame} root
 * @param {string} path
 */
function frameAt(root, path) {
    return path.split(".").filter(Boolean)
        .reduce((frame, step) => childFrames(frame)[Number(step)] ?? frame, root);
}

/**
 * The part of a frame's cost that lies in or under a match, counted once.
 * @param {Frame} top
 * @param {number} end OLD or NEW.
 * @param {(frame: Frame) => boolean} matches
 */
function matchingCost(top, end, matches) {
    const isUnderMatch = (/** @type {Climb} */ { next }) => {
        let frame = next;
        while (frame.parent && !matches(frame)) {
            frame = frame.parent;
        }
        return frame.parent !== null;
    };
    const costs = top.climbs && !matches(top)
        ? top.climbs.filter(isUnderMatch).map(({ cost }) => cost)
        : descendants(top, (frame) => !matches(frame)).filter(matches).map(({ total }) => total);
    return sumOf(costs.map((cost) => cost[end]));
}
