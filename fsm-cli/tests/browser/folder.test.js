// A folder of machines, each with a run of its own.

import assert from "node:assert/strict";
import { PROVOKE, choose, clock, edit, isLit, paste, press, run, save, sees } from "./designer.js";
import { studioTests } from "./studio.js";

const test = await studioTests();

test("each machine keeps its run, and a new file is offered", ".", async (page, { folder }) => {
  await choose(page, "Grunt");
  await run(page, PROVOKE);
  const before = await clock(page);
  await choose(page, "Turret");
  await isLit(page, "Waiting");
  save(folder, "statue.fsm", "machine Statue { state Still {} }");
  await choose(page, "Statue");
  await isLit(page, "Still");
  await choose(page, "Grunt");
  await isLit(page, "Attack");
  assert.equal(await clock(page), before);
});

test("evidence is loaded on the heir that it is for", ".", async (page, { folder }) => {
  await choose(page, "Turret");
  edit(folder, "squad.fsm", "event bash", "event bash  assert never speed == 2.0");
  await press(page, "Load the evidence");
  await sees(page, "#notice", "Loaded");
  await press(page, "Play");
  await isLit(page, "Chase");
  assert.equal(await page.title(), "Troll · fsm studio");
});

test("a pasted test goes to the machine that it is for", ".", async (page) => {
  await choose(page, "Grunt");
  await paste(page, 'test "stunned" for Troll {\n  set distance = 9.0\n  send bash\n}');
  await sees(page, "#clock", "step 0 of 1");
  await press(page, "Step");
  await isLit(page, "Stunned");
  assert.equal(await page.title(), "Troll · fsm studio");
});

const namesakes = {
  "cave/bat.fsm": "machine Bat { state Hanging {} }",
  "tower/bat.fsm": `machine Bat {
    event scare
    assert never in(Flying)
    state Perched { on scare -> Flying }
    state Flying { after 1s -> Perched }
  }`,
};

test("machines of one name in two folders can both be chosen", namesakes, async (page, { folder }) => {
  edit(folder, "tower/bat.fsm", "assert never in(Flying)", "");
  await page.locator("#problems").waitFor({ state: "hidden" });
  const labels = await page.locator("#machine option").allTextContents();
  assert.equal(labels.length, 2);
  await choose(page, labels.find((label) => label.includes("tower")) ?? "");
  await isLit(page, "Perched");
  await choose(page, labels.find((label) => label.includes("cave")) ?? "");
  await isLit(page, "Hanging");
});

test("evidence runs on the right one of two namesakes", namesakes, async (page) => {
  await isLit(page, "Hanging");
  await press(page, "Load the evidence");
  await sees(page, "#events", "scare");
  await page.keyboard.press("Shift+ArrowRight");
  await isLit(page, "Flying");
});
