/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Draws the page. It runs last. */
"use strict";

const pageData = readPageData();

function drawPage() {
    const parts = "suite" in pageData
        ? suiteView(pageData.suite)
        : [reportHeader(pageData.report), ...reportSections(pageData.report)];
    document.getElementById("page")?.replaceChildren(...parts);
    window.scrollTo(0, 0);
}

window.addEventListener("hashchange", drawPage);
drawPage();
