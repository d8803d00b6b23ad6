// The page follows the files, and no save loses the run.

import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PROVOKE, box, choose, clock, edit, enter, holds, isLit, press, run, save, sees, settled } from "./designer.js";
import { studioTests } from "./studio.js";

const test = await studioTests();

test("it follows the file, and keeps the run through a mistake", "grunt.fsm", async (page, { folder }) => {
  await run(page, PROVOKE);
  edit(folder, "grunt.fsm", "distance < 2.0 until", "distanse < 1.0 until");
  await sees(page, "#problems .error", /distanse[^]*grunt\.fsm:\d+:\d+/);
  await sees(page, "#diagram.stale .node.active", "Attack");
  edit(folder, "grunt.fsm", "distanse", "distance");
  await sees(page, "#diagram:not(.stale)", "distance < 1.0");
  await isLit(page, "Approach");
  assert.equal(await page.locator("#problems details").count(), 0);
});

test("it follows an imported file", "troll.fsm", async (page, { folder }) => {
  edit(folder, "squad.fsm", "loop dizzy", "loop reeling");
  await sees(page, "#diagram", "loop reeling");
});

test("the run outlasts a file that is deleted, emptied or renamed for a moment", ".", async (page, { folder }) => {
  await choose(page, "Grunt");
  await run(page, PROVOKE);
  const before = await clock(page);
  const file = join(folder, "grunt.fsm");
  const text = readFileSync(file, "utf8");
  for (const mishap of [() => rmSync(file), () => save(folder, "grunt.fsm", ""), () => renameSync(file, `${file}~`)]) {
    mishap();
    await sees(page, "#diagram.stale .node.active", "Attack");
    await sees(page, "#notice, #problems", /grunt/i);
    save(folder, "grunt.fsm", text);
    await sees(page, "#diagram:not(.stale) .node.active", "Attack");
    assert.equal(await clock(page), before);
  }
});

test("renaming an input or an event and undoing it gives the run back", "grunt.fsm", async (page, { folder }) => {
  await run(page, `${PROVOKE}\nsend damaged(3)`);
  const log = await page.locator("#log").innerText();
  for (const [name, other] of /** @type {const} */ ([["sees", "spots"], ["damaged", "struck"]])) {
    edit(folder, "grunt.fsm", name, other);
    await sees(page, "#controls", other);
    edit(folder, "grunt.fsm", other, name);
    await sees(page, "#controls", name);
    await isLit(page, "Hit");
    assert.equal(await page.locator("#log").innerText(), log);
  }
});

test("a new default shows, unless the input has been set", "boss.fsm", async (page, { folder }) => {
  edit(folder, "boss.fsm", "health: f32 = 1.0", "health: f32 = 0.9");
  await holds(box(page, "health"), "0.9");
  await enter(page, "health", "0.75");
  await press(page, "Restart");
  await settled(page);
  edit(folder, "boss.fsm", "health: f32 = 0.9", "health: f32 = 0.8");
  edit(folder, "boss.fsm", "loop sleep", "loop doze");
  await sees(page, "#diagram", "loop doze");
  await holds(box(page, "health"), "0.75");
});

test("a save keeps payloads, and what is being typed", "grunt.fsm", async (page, { folder }) => {
  await enter(page, "hp", "7");
  await box(page, "distance").fill("1.2");
  await settled(page);
  edit(folder, "grunt.fsm", "play hurt ", "play hurt  enter { shoot() } ");
  await sees(page, "#diagram .node", /Hit[^]*shoot/);
  await page.keyboard.type("5");
  await holds(box(page, "distance"), "1.25");
  await page.reload();
  await holds(box(page, "hp"), "7");
});

test("a failed expect stays until it is mended", "grunt.fsm", async (page, { folder }) => {
  await run(page, "set sees = true, distance = 2.2\nwait 1s\nexpect in(Attack)");
  await sees(page, "#notice", "in(Attack)");
  edit(folder, "grunt.fsm", "loop walk", "loop stroll");
  await sees(page, "#diagram", "loop stroll");
  await sees(page, "#notice", "in(Attack)");
  edit(folder, "grunt.fsm", "distance < 2.0", "distance < 2.4");
  await isLit(page, "Attack");
  assert.doesNotMatch((await page.locator("#notice").textContent()) ?? "", /in\(Attack\)/);
});

test("a warning names its file while it is folded", ".", async (page, { folder }) => {
  edit(folder, "turret.fsm", "machine Turret {", "machine Turret { input unheard: bool");
  await sees(page, "#problems .warning:not([open]) summary", /unheard[^]*turret\.fsm:\d+/);
});

test("markup in a doc comment shows as text", "grunt.fsm", async (page, { folder }) => {
  const markup = String.raw`<b id="bold">&amp;\N</b>`;
  edit(folder, "grunt.fsm", "input sees", `/// ${markup}\ninput sees`);
  edit(folder, "grunt.fsm", "state Patrol", `/// ${markup}\nstate Patrol`);
  await sees(page, "#inputs .doc", markup);
  await sees(page, "#diagram text", markup);
  assert.equal(await page.locator("#bold").count(), 0);
});
