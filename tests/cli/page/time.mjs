// Time beside Ir, and other events. timed.prof has 1,000 samples, of 0.1 ms each.
import assert from "node:assert/strict";
import { frame, scenario } from "./browser.mjs";
import { assertTable, peopleTables } from "./command.mjs";

const times = (row) => [row["% time"], row.Time, row.pace];

scenario("Time has its margin and its mark, and no figure for too few samples", async (reader) => {
    await reader.open("timed.html");
    assert.deepEqual((await assertTable(reader, ["timed.prof"])).map(times), [
        ["19.50%", "19.5 ±2.7 ms", "fast"], ["80.00%", "80.0 ±5.5 ms", "slow"], ["", "", ""]]);
    assert.deepEqual(await reader.texts(".tile strong"), ["1,000", "100.0 ±6.2 ms"]);
    assert.match(await reader.text(".totals"), /Time is sampled.*follows the counts/);
    assert.match((await reader.titles(frame("stall")))[0], /20.00% of the run; Time 80.0 ±5.5 ms/);
    await reader.press("Time", ".tables");
    await reader.press("main", ".tables");

    const [callees] = peopleTables("calls", "--callees", "main", "timed.prof");
    assert.deepEqual((await reader.rows(".callees")).map(times), callees.map(times));
    assert.deepEqual((await reader.texts(".tile strong")).slice(-2),
        ["too few samples", "100.0 ±6.2 ms"]);
    await reader.press("stall", ".callees");
    assert.deepEqual((await reader.texts(".source tr:last-child td")).slice(3, 7),
        ["87.50%", "70.0 ±5.2 ms", "1,400,000.00", "slow"]);
});

scenario("a difference has the change in Time, and --event shows only Time", async (reader) => {
    await reader.open("timed-change.html");
    assert.equal((await assertTable(reader, ["timed.prof", "slower.prof"]))[0].Time,
        "+20.0 ±8.3 ms");
    await reader.open("time.html");
    assert.equal((await assertTable(reader, ["timed.prof"]))[0]["self Time"],
        "80.0 ±5.5 ms 80.00%");
    assert.equal(await reader.width("stall"), 80);
});

scenario("another writer's file, without Ir, has its tables and functions", async (reader) => {
    await reader.open("other.html");
    assert.equal((await assertTable(reader, ["other.prof"]))[0]["self Memory"], "8 66.67%");
    await reader.press("outer", ".tables");
    assert.equal((await reader.rows(".callees"))[0]["inclusive Memory"], "8 66.67%");
    assert.doesNotMatch(await reader.text("main"), /truncated|NaN|undefined|\bIr\b/);
});
