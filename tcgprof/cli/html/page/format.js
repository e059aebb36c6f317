/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers as text, and finding text. */
/* exported formatCount, formatRatio, formatShare, formatChange, formatPercentChange, formatGrowth,
   formatEach, formatEnds, lastOf, textMatcher */
"use strict";

const COUNT_FORMAT = new Intl.NumberFormat("en-US");
const RATIO_FORMAT =
    new Intl.NumberFormat("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/**
 * @template T
 * @param {T[]} values
 */
function lastOf(values) {
    return values[values.length - 1];
}

/** @param {number} count */
function formatCount(count) {
    return COUNT_FORMAT.format(count);
}

/** @param {number} ratio */
function formatRatio(ratio) {
    return RATIO_FORMAT.format(ratio);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function formatShare(part, whole) {
    return `${(whole ? (100 * part) / whole : 0).toFixed(2)}%`;
}

/** @param {number} change */
function formatChange(change) {
    return (change > 0 ? "+" : "") + formatCount(change);
}

/**
 * A change too small for two decimals gets more, so that it does not pass for none.
 * @param {number} percent
 */
function formatPercentChange(percent) {
    const size = Math.abs(percent);
    const digits = size && size < 0.005 ? size.toFixed(-Math.floor(Math.log10(size)))
        : formatRatio(size);
    return `${["-", "", "+"][Math.sign(percent) + 1]}${digits}%`;
}

/**
 * @param {number} before
 * @param {number} after
 */
function formatGrowth(before, after) {
    if (before === after) {
        return "no change";
    }
    return before ? formatPercentChange((100 * (after - before)) / before) : "new";
}

/**
 * "old → new", or just one if they read the same.
 * @param {string[]} texts
 */
function formatEnds(texts) {
    return [...new Set([texts[0], lastOf(texts)])].join(" → ");
}

/**
 * The cost of one call, in the first run and the last.
 * @param {PerRun} costs
 * @param {PerRun} calls
 */
function formatEach(costs, calls) {
    return formatEnds(
        costs.map((cost, run) => (calls[run] ? formatRatio(cost / calls[run]) : "-")));
}

/**
 * What a search or a filter finds: a part of a text in any case or, in quotes, the whole of it.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function textMatcher(query) {
    const whole = /^"(.+)"$/.exec(query)?.[1];
    const part = query.toLowerCase();
    return (text) => (whole ? text === whole : text.toLowerCase().includes(part));
}
