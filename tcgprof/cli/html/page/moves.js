/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Between builds, a function is renamed or inlined, and so every stack below it seems to be gone
 * from one place and new in another. This lays one run's counts on the other's stacks, by the rules
 * of compare/moves.c. It is done here since the reader of a series chooses the two runs.
 */
/* exported followMoves, isNameless */
"use strict";

const CALLS_ALIKE_PARTS = 20; // two counts of calls are alike within one part in so many

/** @param {Frame} frame */
function isNameless({ name }) {
    return name.text.startsWith("(no symbol");
}

/**
 * The length of what two names share at their starts, or else at their ends if that is more.
 * @param {string} a
 * @param {string} b
 */
function likeness(a, b) {
    const shorter = Math.min(a.length, b.length);
    let [start, end] = [0, 0];
    while (start < shorter && a[start] === b[start]) {
        start++;
    }
    while (end < shorter && a.at(-1 - end) === b.at(-1 - end)) {
        end++;
    }
    return Math.max(start, end);
}

class Moves {
    /**
     * @param {number} from The run whose counts move: OLD or NEW.
     * @param {number} to The other.
     */
    constructor(from, to) {
        this.from = from;
        this.to = to;
        /** @type {Map<Frame, Map<string, Frame>>} */
        this.arrivals = new Map();
    }

    /** @param {Frame} frame */
    hasArrived({ total }) {
        return !total[this.from] && total[this.to] > 0;
    }

    /**
     * The frames that only the other run has under a caller, by their keys. The costliest wins.
     * @param {Frame} base
     */
    arrivalsUnder(base) {
        let found = this.arrivals.get(base);
        if (!found) {
            const frames = descendants(base, (frame) => frame === base || this.hasArrived(frame))
                .filter((frame) => frame !== base && this.hasArrived(frame) && !isNameless(frame))
                .filter(isFunctionFrame).sort((a, b) => a.total[this.to] - b.total[this.to]);
            found = new Map(frames.map((frame) => [frameKey(frame), frame]));
            this.arrivals.set(base, found);
        }
        return found;
    }

    /**
     * The new callee that is called as often as `gone` was, and has half of its name.
     * @param {Frame} caller
     * @param {Frame} gone
     */
    successor(caller, gone) {
        const canBeRenamed = (/** @type {Frame} */ frame) =>
            isFunctionFrame(frame) && !isNameless(frame) && !isGuestName(frame.name.text);
        const calls = gone.own[this.from + CALLS];
        const score = (/** @type {Frame} */ frame) => likeness(frame.name.text, gone.name.text);
        const rivals = canBeRenamed(gone) ? [...caller.children?.values() ?? []] : [];
        return rivals.filter((frame) => this.hasArrived(frame) && frame.phase === gone.phase &&
            canBeRenamed(frame) && frame.own[this.to + CALLS] > 0 &&
            Math.abs(frame.own[this.to + CALLS] - calls) <= calls / CALLS_ALIKE_PARTS &&
            score(frame) > Math.floor(gone.name.text.length / 2))
            .sort((a, b) => score(b) - score(a))[0];
    }

    /**
     * The frame that stands in the other run for one that it lacks.
     * @param {Frame} gone
     * @param {Frame} caller What stands for its caller there.
     */
    homeOf(gone, caller) {
        /* A frame without a name may be another function in each run, so the search passes it. */
        for (let base = caller; ; base = base.parent) {
            const arrival = base.total[this.to] && this.arrivalsUnder(base).get(frameKey(gone));
            if (arrival) {
                return arrival;
            }
            if (!base.parent || (base.total[this.to] && !isNameless(base))) {
                return this.successor(caller, gone) ?? childOf(caller, gone);
            }
        }
    }
}

/**
 * Fills the ALIGNED counts of one run. It may add frames that have no others, and leaves the totals
 * to be added up again.
 * @param {Frame} root
 * @param {number} from OLD or NEW.
 * @param {number} to The other.
 */
function followMoves(root, from, to) {
    const moves = new Moves(from, to);
    /** @type {Map<Frame | null, Frame>} */
    const homes = new Map();
    for (const frame of descendants(root).filter(({ total }) => total[from] > 0)) {
        const caller = homes.get(frame.parent);
        const home = caller && !frame.total[to] ? moves.homeOf(frame, caller) : frame;
        homes.set(frame, home);
        for (const index of [from, from + TIME, from + CALLS]) {
            frame.own[index + ALIGNED] -= frame.own[index];
            home.own[index + ALIGNED] += frame.own[index];
        }
    }
}
