// The camera, folding, and the layout of small windows.

/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { PROVOKE, bounds, choose, edit, eventually, isLit, isWithin, press, run, sees, settled } from "./designer.js";
import { studioTests } from "./studio.js";

const test = await studioTests();

/** @type {(page: Page, name: string) => Locator} */
const state = (page, name) =>
  page.locator("#diagram .node:is(.active, .foldable)", { has: page.getByText(new RegExp(`^\\W*${name}\\W*$`)) });

/** @type {(page: Page, name: string) => Promise<void>} */
const isInView = (page, name) =>
  eventually(async () => assert.ok(await isWithin(state(page, name), page.locator("#diagram")), name));

/** @param {Page} page */
const zoom = (page) => page.locator("#diagram svg").evaluate((svg) => /scale\(.*\)/.exec(svg.style.transform)?.[0]);

test("labels can be read at 1280 by 720", ".", async (page) => {
  for (const machine of ["Boss", "Soldier"]) {
    await choose(page, machine);
    const pixels = await page.locator("#diagram text").evaluateAll((/** @type {SVGTextElement[]} */ texts) =>
      texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM()?.a ?? 0)),
    );
    assert.ok(pixels.length > 0 && Math.min(...pixels) >= 9, `${machine}: ${String(Math.min(...pixels))} pixels`);
  }
});

test("the user's zoom outlasts a save, a resize and another machine", ".", async (page, { folder }) => {
  await choose(page, "Boss");
  const first = await zoom(page);
  await press(page, "Zoom in");
  const chosen = await zoom(page);
  assert.notEqual(chosen, first);
  edit(folder, "boss.fsm", "loop sleep", "loop doze");
  await sees(page, "#diagram", "loop doze");
  await page.setViewportSize({ width: 1100, height: 650 });
  await choose(page, "Grunt");
  await choose(page, "Boss");
  assert.equal(await zoom(page), chosen);

  await press(page, "Fit");
  await page.setViewportSize({ width: 900, height: 600 });
  await settled(page);
  assert.ok(await isWithin(page.locator("#diagram svg"), page.locator("#diagram")));
});

test("the state that just changed is brought into view, at the same zoom", "boss.fsm", async (page) => {
  for (let times = 0; times < 2; times++) await press(page, "Zoom in");
  const chosen = await zoom(page);
  await run(page, "set distance = 5.0\nwait 1s\nset health = 0.5\nwait 1s\nset health = 0.2\nwait 1s\nset health = 0.0\ntick");
  await isInView(page, "Dead");
  await page.keyboard.press("Home");
  for (const name of ["Stalk", "Angry", "Furious"]) {
    await page.keyboard.press("Shift+ArrowRight");
    await isInView(page, name);
  }
  assert.equal(await zoom(page), chosen);
});

test("a click or Enter folds and opens a state, and a drag does not", "grunt.fsm", async (page, { folder, openTab }) => {
  await run(page, PROVOKE);
  await press(page, "Fit");
  const alive = state(page, "Alive");
  const { x, y } = await bounds(alive);
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 25, y + 25, { steps: 3 });
  await page.mouse.up();
  await settled(page);
  assert.equal(Math.round((await bounds(alive)).x - x), 20);
  await isLit(page, "Attack");

  await alive.click();
  await sees(page, "#diagram .node.folded.active", "Alive");
  assert.equal(await page.locator("#diagram").getByText("loop attack").count(), 0);
  await isLit(await openTab(), "Attack");

  // A state in front of it gives it another number.
  edit(folder, "grunt.fsm", "state Alive {", "state Egg { state Whole { after 5s -> Alive } }\nstate Alive {");
  await isLit(page, "Whole");
  await sees(page, "#diagram .node.folded", "Alive");
  await alive.press("Enter");
  await sees(page, "#diagram", "loop attack");
  await page.keyboard.press("Enter");
  await sees(page, "#diagram .node.folded", "Alive");
});

const lunger = `machine Lunger {
  state Lunge { do { play crouch  wait 1s  play leap  wait 1s  -> Rest } }
  state Rest { after 1s -> Lunge }
}`;
test("a sequence folds too, and its wait is lit when it opens", { "lunger.fsm": lunger }, async (page) => {
  await run(page, "wait 0.5s");
  const name = page.locator("#diagram").getByText("Lunge", { exact: true });
  await name.click();
  await sees(page, "#diagram .node.folded.active", "Lunge");
  assert.equal(await page.locator("#diagram").getByText("play crouch").count(), 0);
  await name.click();
  await sees(page, "#diagram [id^=a_].active", "wait 1s");
});

test("no line of a rule ends inside an arrow, at any width", "boss.fsm", async (page) => {
  await run(page, "set distance = 5.0\nwait 1s");
  const broken = await page.locator("#rules code", { hasText: "pick" }).evaluate((code) => {
    const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
    while (!texts.currentNode.nodeValue?.includes("->") && texts.nextNode());
    const [arrow, at] = [new Range(), texts.currentNode.nodeValue?.indexOf("->") ?? -1];
    arrow.setStart(texts.currentNode, at);
    arrow.setEnd(texts.currentNode, at + 2);
    return Array.from({ length: 40 }, (_, more) => 10 + more).filter((letters) => {
      code.style.cssText = `display: block; width: ${String(letters + 0.5)}ch`;
      return arrow.getClientRects().length > 1;
    });
  });
  assert.deepEqual(broken, []);
});

test("nothing is cut at 900 pixels wide", ".", async (page) => {
  await page.setViewportSize({ width: 900, height: 700 });
  await choose(page, "Boss");
  await run(page, "set distance = 2.0\nwait 3min\nset health = 0.0\ntick");
  await sees(page, "#clock", "step 10801 of 10801");
  for (const part of await page.locator("header > :is(button, select, output, div):visible, aside, #tracks").all()) {
    const { x, right } = await bounds(part);
    assert.ok(x >= 0 && right <= 900);
    assert.ok(await part.evaluate((it) => it.matches("select") || it.scrollWidth <= it.clientWidth), await part.innerText());
  }
  assert.ok((await bounds(page.locator("#diagram"))).width >= 450);
});
