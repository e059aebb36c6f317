// Usage: PAGE_BROWSER=chromium|firefox node [--test-name-pattern=PATTERN] all.mjs
import "./by-hand.mjs";
import "./history.mjs";
import "./figures.mjs";
import "./timeline.mjs";
import "./paths.mjs";
import "./access.mjs";
