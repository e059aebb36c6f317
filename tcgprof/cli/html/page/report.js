/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report's data, with what every part of the page asks of it. */
/* exported ReportIndex, isGuestName */
"use strict";

/** @param {string} name */
function isGuestName(name) {
    return name.startsWith("jit:");
}

class ReportIndex {
    /** @param {ProfileReport} data */
    constructor(data) {
        this.data = data;
        this.runs = data.runs;
        /** What a share is a share of. */
        this.total = lastOf(data.runs).events.Ir;
        /** @type {Map<string, FunctionInfo[]>} */
        this.byName = new Map();
        for (const info of data.functions) {
            this.byName.set(info.name, [...this.named(info.name), info]);
        }
    }

    /** @param {string} name */
    named(name) {
        return this.byName.get(name) ?? [];
    }

    /** @param {string} name */
    has(name) {
        return this.byName.has(name);
    }

    /** @param {string} name */
    isInferred(name) {
        return this.named(name).some(({ inferredFrom }) => inferredFrom);
    }

    /**
     * Plain text if the page has nothing on it.
     * @param {string} label A function's name, or a TB's: NAME@0xADDRESS.
     */
    functionLink(label) {
        const name = [label, label.replace(/@0x\w+$/, "")].find((each) => this.has(each));
        return name ? link(label, { function: name }) : label;
    }
}
