// Usage: PAGE_BROWSER=chromium|firefox node [--test-name-pattern=PATTERN] all.mjs
import { runScenarios } from "./browser.mjs";
import "./by-hand.mjs";
import "./history.mjs";
import "./agreement.mjs";
import "./figures.mjs";
import "./moves.mjs";
import "./questions.mjs";
import "./timeline.mjs";
import "./time.mjs";
import "./paths.mjs";
import "./suite.mjs";
import "./access.mjs";

runScenarios();
