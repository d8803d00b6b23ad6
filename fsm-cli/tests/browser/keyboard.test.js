// The keys.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { PROVOKE, bounds, box, choose, clock, holds, isLit, press, run, sees, settled, slider } from "./designer.js";
import { studioTests } from "./studio.js";

const test = await studioTests();

/** @type {(page: Page, selector: string) => Promise<void>} */
async function tabTo(page, selector) {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press("Tab");
    if ((await page.locator(`${selector}:focus`).count()) > 0) return;
  }
  assert.fail(`Tab never reaches ${selector}`);
}

/** @param {Page} page */
async function step(page) {
  return Number(/step (\d+)/.exec(await clock(page))?.[1]);
}

test("Space and the arrows work the clock after any click", ".", async (page) => {
  await choose(page, "Grunt");
  await run(page, PROVOKE);
  const clicks = {
    button: () => press(page, "damaged"),
    switch: () => page.getByRole("switch", { name: "sees" }).click(),
    slider: () => slider(page, "distance").click(),
    async timeline() {
      const { right, y } = await bounds(page.locator("#tracks"));
      await page.mouse.click(right - 1, y + 5);
    },
    async menu() {
      await page.locator("#machine").click();
      await page.keyboard.press("Escape");
    },
  };
  const controls = () =>
    page.locator("#machine, #inputs input").evaluateAll((/** @type {HTMLInputElement[]} */ fields) =>
      fields.map(({ value, checked }) => [value, checked]),
    );
  for (const [name, click] of Object.entries(clicks)) {
    await slider(page, "Step of the run").press("End");
    await click();
    const before = await step(page);
    const values = await controls();
    for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
    assert.equal(await step(page), before + 1, name);
    await page.keyboard.press("Space");
    await settled(page);
    assert.ok((await step(page)) > before + 1, name);
    await page.keyboard.press("ArrowLeft");
    await sees(page, "#play", "Play");
    assert.deepEqual(await controls(), values, name);
    assert.equal(await page.locator("#log .send").count(), 1, name);
    assert.doesNotMatch(await page.locator("#log .send").innerText(), /×/, name);
  }
});

test("Space pauses after a click, and after a number is entered", "grunt.fsm", async (page) => {
  await press(page, "damaged");
  await sees(page, "#play", "Pause");
  await page.keyboard.press("Space");
  assert.equal(await clock(page), await clock(page));
  await box(page, "distance").fill("2.25");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Space");
  await sees(page, "#play", "Pause");
  await holds(box(page, "distance"), "2.25");
});

test("a control that is reached with Tab keeps its keys", "boss.fsm", async (page) => {
  await tabTo(page, "#step");
  await page.keyboard.press("Space");
  assert.match(await clock(page), /step 1 of 1/);
  await tabTo(page, "[type=range][name=health]");
  await page.keyboard.press("ArrowLeft");
  await holds(box(page, "health"), "0.99");
});

test("the rules and the log can be walked", "grunt.fsm", async (page) => {
  await run(page, `${PROVOKE}\nsend damaged(3)\nsend anim_end(hurt)\ntick`);
  await tabTo(page, "#rules");
  await page.keyboard.press("End");
  await sees(page, "#rules [aria-selected=true]", "when !close");
  await sees(page, "#diagram .pointed", "when !close");
  await page.keyboard.press("Tab");
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await sees(page, "#log [aria-selected=true]", "damaged");
  await page.keyboard.press("Enter");
  await isLit(page, "Hit");
  await sees(page, "#log:focus [aria-selected=true]", "damaged");
});
