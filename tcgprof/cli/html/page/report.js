/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report's data, with what every part of the page asks of it. */
/* exported ReportIndex, isGuestName */
"use strict";

/** @param {string} name */
function isGuestName(name) {
    return name.startsWith("jit:");
}

/**
 * The indexes of the runs that are shown. In a series the reader chooses the first and the last.
 * @param {number} count
 */
function shownRuns(count) {
    if (count <= 2) {
        return [0, 1].slice(0, count);
    }
    const [from, to] = [chosenIndex("from", count, 0), chosenIndex("to", count, count - 1)];
    return Array.from({ length: Math.max(Math.abs(to - from), 1) + 1 },
        (_, step) => from + step * Math.sign(to - from));
}

class ReportIndex {
    /** @param {ProfileReport} data */
    constructor(data) {
        this.data = data;
        this.shown = shownRuns(data.runs.length);
        this.runs = this.pick(data.runs);
        this.isWhole = this.shown[0] === 0 && lastOf(this.shown) === data.runs.length - 1;
        this.sampling = this.samplingOf(data.event);
        this.timeSampling = this.samplingOf("Time");
        /** What a share is a share of. */
        this.total = lastOf(this.runs).events[data.event];
        this.values = data.values.map((value) => (typeof value === "number"
            ? { text: data.functions[value].name, function: value } : value));
        /** @type {Map<string, FunctionInfo[]>} */
        this.byName = new Map();
        for (const info of data.functions) {
            this.byName.set(info.name, [...this.named(info.name), info]);
        }
    }

    /**
     * Those of the runs that are shown.
     * @template T
     * @param {T[]} perRun
     */
    pick(perRun) {
        return this.shown.map((run) => perRun[run]);
    }

    /** @param {string} event */
    samplingOf(event) {
        return Object.hasOwn(this.data.samplings, event) ? this.data.samplings[event] : EXACT;
    }

    /** @param {string} name */
    named(name) {
        return this.byName.get(name) ?? [];
    }

    /** @param {string} key */
    table(key) {
        return this.data.tables.find((table) => table.key === key);
    }

    /**
     * What leads to the function, line or TB that a name stands for, and the section that has it.
     * @param {Name} name
     * @returns {[Choices, string] | null} Null if the page has nothing on it.
     */
    wayTo(name) {
        const { text, function: index, line, tb } =
            typeof name === "string" ? { text: name } : name;
        const info = index === undefined ? this.named(text)[0] : this.data.functions[index];
        const which = this.named(info?.name).indexOf(info);
        return info ? [
            { "function": info.name, "f.which": which ? String(which + 1) : null,
                "f.line": line ?? null, "f.tb": tb ?? null },
            line && "source" || tb && "blocks" || "",
        ] : null;
    }

    /**
     * Plain text if the page has nothing on it.
     * @param {Name} name
     */
    nameLink(name, label = textOf(name)) {
        const way = this.wayTo(name);
        return way ? link(label, ...way) : label;
    }
}
