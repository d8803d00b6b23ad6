// Runs that come from tests, recordings and evidence, and go back out as tests.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROVOKE, clock, edit, enter, isLit, paste, press, run, sees, slider } from "./designer.js";
import { fsm, root, studioTests } from "./studio.js";

const test = await studioTests();

test("a run copied as a test passes, and loads again", "boss.fsm", async (page, { folder }) => {
  await enter(page, "Seed", "7");
  await slider(page, "distance").fill("2");
  await press(page, "Play");
  await isLit(page, "Attacking");
  await slider(page, "health").fill("0.2");
  await isLit(page, "Furious");
  await press(page, "Copy as test");
  await page.locator("#export-dialog[open]").waitFor();
  const text = await page.locator("#test").inputValue();
  assert.match(text, /seed 7[^]*expect in\(Furious\)/);
  appendFileSync(join(folder, "boss.fsm"), text);
  const results = execFileSync(fsm, ["test", "boss.fsm"], { cwd: folder, encoding: "utf8" });
  assert.match(results, /^ok +Boss: a run from the studio$/m);

  await press(page, "Close");
  await press(page, "Restart");
  await isLit(page, "Calm");
  await press(page, "Load a run…");
  await press(page, "a run from the studio");
  await press(page, "Play");
  await isLit(page, "Furious");
});

test("a recording is loaded and stepped through", "grunt.fsm", async (page) => {
  await paste(page, "send explode");
  await sees(page, "#script-errors", "explode");
  const buffer = Buffer.from("set sees = false, distance = 9.0\r\ntick 30ms\r\nsend damaged(3)\r\n");
  await page.locator("#upload").setInputFiles({ name: "bug.txt", mimeType: "text/plain", buffer });
  await sees(page, "#clock", "step 0 of 2");
  await press(page, "Step");
  await isLit(page, "Patrol");
  await page.keyboard.press("ArrowRight");
  await isLit(page, "Hit");

  // A doctest holds the manual's recording to what a real `Recorder` writes.
  const manual = readFileSync(join(root, "docs", "tracing.md"), "utf8");
  await run(page, /r#"(test [^#]*)"#/.exec(manual)?.[1] ?? "none");
  await isLit(page, "Dead");
});

test("a pasted test may begin with a comment", "grunt.fsm", async (page) => {
  await run(page, `// From the bug report.\ntest "attacks" for Grunt {\n${PROVOKE}\n} // The end.`);
  await isLit(page, "Attack");
});

test("Load with an empty box is refused, and the run stays", "grunt.fsm", async (page) => {
  await run(page, PROVOKE);
  const before = await clock(page);
  await paste(page, " \n");
  await sees(page, "#script-errors", /\w/);
  await press(page, "Cancel");
  assert.equal(await clock(page), before);
});

test("the run that evidence replaced can be brought back", "grunt.fsm", async (page, { folder }) => {
  await run(page, PROVOKE);
  const before = await clock(page);
  edit(folder, "grunt.fsm", "action shoot()", "action shoot()  assert never in(Hit)");
  await press(page, "Load the evidence");
  assert.notEqual(await clock(page), before);
  await page.getByRole("button", { name: /^Bring back .*60 steps/ }).click();
  await isLit(page, "Attack");
  assert.equal(await clock(page), before);
});
