/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trees that a flame graph draws. Nothing here touches the page. */
/* exported treeFrom, treeByPhase, invertedTree, callerTree, childFrames, frameAt, pathTo,
   matchingCost */
"use strict";

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} phase
 * @property {Frame | null} parent
 * @property {PerRun} total Inclusive.
 * @property {PerRun} self
 * @property {PerRun} calls
 * @property {Map<string, Frame> | null} children Null until they are first asked for.
 * @property {Climb[] | null} climbs Only in a tree that leads to callers, where `total` is their
 *     sum, and `self` and `calls` are not known.
 */

/** @typedef {{cost: PerRun, next: Frame}} Climb A cost, and the next frame that it came through. */

/**
 * @param {string} name
 * @param {string} phase
 * @param {Frame | null} parent
 * @param {number} runs
 * @returns {Frame}
 */
function newFrame(name, phase, parent, runs) {
    const zeros = () => Array(runs).fill(0);
    return {
        name, phase, parent, total: zeros(), self: zeros(), calls: zeros(),
        children: null, climbs: null,
    };
}

/**
 * The child of that name and phase, which is made if it is new.
 * @param {Frame} parent
 * @param {string} name
 * @param {string} phase
 */
function childOf(parent, name, phase) {
    const key = `${phase} ${name}`;
    const child = parent.children?.get(key) ?? newFrame(name, phase, parent, parent.total.length);
    (parent.children ??= new Map()).set(key, child);
    return child;
}

/**
 * @param {PerRun} sum
 * @param {PerRun} more
 */
function addTo(sum, more) {
    more.forEach((count, run) => {
        sum[run] += count;
    });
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

/**
 * @param {Stacks} stacks
 * @param {string} title
 * @param {(root: Frame, name: string, phase: string) => Frame | null} graft Where a stack goes
 *     whose caller is not in the tree; null to leave it out.
 */
function buildTree(stacks, title, graft) {
    const root = newFrame(title, "", null, stacks.self.length);
    /** @type {(Frame | null)[]} */
    const frames = [];
    stacks.parent.forEach((caller, index) => {
        const name = stacks.names[stacks.name[index]];
        const phase = stacks.phases[stacks.phase[index]] ?? "";
        const parent = frames[caller] ?? graft(root, name, phase);
        const frame = parent && childOf(parent, name, phase);
        frames.push(frame);
        for (let run = 0; frame && run < frame.self.length; run++) {
            frame.self[run] += stacks.self[run][index];
            frame.calls[run] += stacks.calls[run][index];
        }
    });
    for (const frame of descendants(root).reverse()) {
        addTo(frame.total, frame.self);
        addTo(frame.parent?.total ?? [], frame.parent ? frame.total : []);
    }
    return root;
}

/**
 * Each stack from its outermost frame that passes a test, whoever called that.
 * @param {Stacks} stacks
 * @param {string} title
 * @param {(name: string) => boolean} isStart
 */
function treeFrom(stacks, title, isStart) {
    return buildTree(stacks, title, (root, name) => (isStart(name) ? root : null));
}

/** @param {Stacks} phaseStacks */
function treeByPhase(phaseStacks) {
    return buildTree(phaseStacks, "all", (root, _, phase) => childOf(root, `(${phase})`, phase));
}

/**
 * A tree that leads to callers has a frame for each stack and caller, so it grows only as it is
 * seen.
 * @param {Frame} top Whose place it takes.
 * @param {Climb[]} climbs
 * @returns {Frame}
 */
function climbingTree(top, climbs) {
    const root = newFrame(top.name, top.phase, null, top.total.length);
    climbs.forEach(({ cost }) => addTo(root.total, cost));
    return { ...root, climbs };
}

/**
 * The self costs under a frame, by who spent them and then by their callers.
 * @param {Frame} top
 */
function invertedTree(top) {
    return climbingTree(top, descendants(top).map((frame) => ({ cost: frame.self, next: frame })));
}

/**
 * A function's inclusive cost, by its callers.
 * @param {Frame} whole
 * @param {string} name
 */
function callerTree(whole, name) {
    const isIt = (/** @type {Frame} */ frame) => frame !== whole && frame.name === name;
    const frames = descendants(whole, (frame) => !isIt(frame)).filter(isIt);
    return climbingTree(whole, frames.map((frame) => ({ cost: frame.total, next: frame })));
}

/**
 * @param {Frame} frame
 * @returns {Frame[]} In an order that depends only on the page's data.
 */
function childFrames(frame) {
    for (const { cost, next } of frame.children ? [] : frame.climbs ?? []) {
        if (next.parent) {
            const caller = childOf(frame, next.name, next.phase);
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
 * @param {number} run
 * @param {(frame: Frame) => boolean} matches
 */
function matchingCost(top, run, matches) {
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
    return costs.reduce((sum, cost) => sum + cost[run], 0);
}
