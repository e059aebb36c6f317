/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trees that a flame graph draws: callers first, or inverted. Nothing here touches the page. */
/* exported callerTree, invertedTree, childFrames, matchingCost */
"use strict";

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} phase
 * @property {Frame | null} parent
 * @property {number[]} total One per run.
 * @property {Frame[] | null} children Null until an inverted frame is first opened.
 * @property {[number, number][]} paths Of an inverted frame: for each context whose self cost it
 *     holds, that context and the next caller to show.
 */

/**
 * @param {Stacks} stacks
 * @param {number} context Or -1 for the root.
 * @param {Frame | null} parent
 * @returns {Frame}
 */
function newFrame(stacks, context, parent) {
    return {
        name: stacks.names[stacks.name[context]] ?? "all",
        phase: stacks.phases[stacks.phase[context]] ?? "",
        parent,
        total: stacks.self.map(() => 0),
        children: null,
        paths: [],
    };
}

/** @param {Stacks} stacks */
function callerTree(stacks) {
    const root = newFrame(stacks, -1, null);
    /** @type {Frame[]} */
    const frames = [];
    stacks.parent.forEach((index, context) => {
        const parent = frames[index] ?? root;
        frames.push(newFrame(stacks, context, parent));
        (parent.children ??= []).push(frames[context]);
    });
    for (let context = frames.length - 1; context >= 0; context--) {
        const frame = frames[context];
        stacks.self.forEach((self, run) => {
            frame.total[run] += self[context];
            (frame.parent ?? root).total[run] += frame.total[run];
        });
    }
    return root;
}

/**
 * The whole inverted tree has a frame per context and caller, so it is built only as it is seen.
 * @param {Stacks} stacks
 */
function invertedTree(stacks) {
    const root = newFrame(stacks, -1, null);
    root.paths = stacks.parent.map((_, context) => [context, context]);
    root.total = stacks.self.map((self) => self.reduce((sum, cost) => sum + cost, 0));
    return root;
}

/**
 * @param {Stacks} stacks
 * @param {Frame} frame
 */
function callersOf(stacks, frame) {
    /** @type {Map<string, Frame>} */
    const callers = new Map();
    for (const [context, next] of frame.paths) {
        const key = `${stacks.name[next]} ${stacks.phase[next]}`;
        const caller = callers.get(key) ?? newFrame(stacks, next, frame);
        callers.set(key, caller);
        stacks.self.forEach((self, run) => {
            caller.total[run] += self[context];
        });
        if (stacks.parent[next] >= 0) {
            caller.paths.push([context, stacks.parent[next]]);
        }
    }
    return [...callers.values()];
}

/**
 * A frame's children, the costliest in one run first.
 * @param {Stacks} stacks
 * @param {Frame} frame
 * @param {number} run
 */
function childFrames(stacks, frame, run) {
    frame.children ??= callersOf(stacks, frame);
    return frame.children.sort((a, b) => b.total[run] - a.total[run] || (a.name < b.name ? -1 : 1));
}

/**
 * The cost of the stacks in which some name matches, each counted once.
 * @param {Stacks} stacks
 * @param {number} run
 * @param {(name: string) => boolean} matches
 */
function matchingCost(stacks, run, matches) {
    const nameMatches = stacks.names.map(matches);
    /** @type {boolean[]} */
    const inside = [];
    let cost = 0;
    stacks.parent.forEach((parent, context) => {
        inside.push(nameMatches[stacks.name[context]] || (parent >= 0 && inside[parent]));
        cost += inside[context] ? stacks.self[run][context] : 0;
    });
    return cost;
}
