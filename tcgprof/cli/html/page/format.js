/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers as text, and finding text. */
/* exported formatCount, formatFixed, formatRatio, formatShare, formatChange, formatPercentChange,
   formatGrowth, formatEach, formatEnds, lastOf, sumOf, textOf, textMatcher */
"use strict";

const COUNT_FORMAT = new Intl.NumberFormat("en-US");

/**
 * @template T
 * @param {T[]} values
 */
function lastOf(values) {
    return values[values.length - 1];
}

/** @param {number[]} values */
function sumOf(values) {
    return values.reduce((sum, value) => sum + value, 0);
}

/** @param {Cell} cell */
function textOf(cell) {
    return typeof cell === "object" ? cell?.text ?? "" : String(cell);
}

/** @param {number} count */
function formatCount(count) {
    return COUNT_FORMAT.format(count);
}

/**
 * With separators. Like the command's printf(), it rounds an exact half to an even digit.
 * @param {number} value
 * @param {number} decimals
 */
function formatFixed(value, decimals) {
    const size = Math.abs(value);
    const isHalf = (size * 2 ** (decimals + 1)) % 2 === 1;
    const goesDown = isHalf && Math.floor(size * 10 ** decimals) % 2 === 0;
    const digits = (goesDown ? size - 0.25 / 10 ** decimals : size).toFixed(decimals);
    return (value < 0 ? "-" : "") + digits.replace(/^\d+/, (whole) => formatCount(Number(whole)));
}

/** @param {number} ratio */
function formatRatio(ratio) {
    return formatFixed(ratio, 2);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function formatShare(part, whole) {
    return `${formatRatio(whole ? (100 * part) / whole : 0)}%`;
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
