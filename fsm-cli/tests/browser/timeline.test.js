// The timeline: what it names under the pointer is what it has drawn there.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { PROVOKE, bounds, clock, eventually, holds, isLit, press, run, sees, settled, slider } from "./designer.js";
import { studioTests } from "./studio.js";

const test = await studioTests();

const ROW = 18;

/**
 * Moves the pointer to a share of the way along a row. The times are row 0.
 * @type {(page: Page, row: number, share: number) => Promise<void>}
 */
async function point(page, row, share) {
  const { x, y, width } = await bounds(page.locator("#tracks"));
  await page.mouse.move(x + share * width, y + (row + 0.5) * ROW);
}

/**
 * How often the colour changes along a stretch of a row, above its labels.
 * @type {(page: Page, row: number, from: number, to: number) => Promise<number>}
 */
const changes = (page, row, from, to) =>
  page.locator("#bars").evaluate(
    (/** @type {HTMLCanvasElement} */ canvas, { y, from, to }) => {
      const strip = canvas.getContext("2d")?.getImageData(from * canvas.width, y, (to - from) * canvas.width, 1);
      const pixels = new Uint32Array(strip?.data.buffer ?? new ArrayBuffer(0));
      return pixels.filter((pixel, at) => at > 0 && pixel !== pixels[at - 1]).length;
    },
    { y: row * ROW + 2, from, to },
  );

test("dragging along it goes back, inputs and all", "grunt.fsm", async (page) => {
  await run(page, `set sees = true, distance = 3.0\nwait 1s\n${PROVOKE}`);
  await point(page, 0, 0.99);
  await page.mouse.down();
  await point(page, 0, -0.01);
  await page.mouse.up();
  await sees(page, "#clock", "step 0 of");
  await isLit(page, "Idle");
  await press(page, "Step");
  await isLit(page, "Approach");
  await holds(slider(page, "distance"), "3");
  await press(page, "Play");
  await isLit(page, "Attack");
});

test("three steps fill its width", "grunt.fsm", async (page) => {
  await run(page, "set distance = 9.0\ntick\nsend damaged(3)\nsend damaged(0)");
  await point(page, 2, 0.4);
  await sees(page, "#tip", "Patrol");
  await point(page, 2, 0.6);
  await sees(page, "#tip", "Hit");
  await point(page, 1, 0.9);
  await sees(page, "#tip", "Dead");
  await point(page, 1, 0.6);
  await page.mouse.down();
  await page.mouse.up();
  assert.match(await clock(page), /step 2 of 3/);
});

test("a visit of one step is named on hover, and zooming widens it", "grunt.fsm", async (page) => {
  await run(page, "set distance = 9.0\nwait 20s\nsend damaged(3)\nsend anim_end(hurt)\nwait 20s");
  await point(page, 2, 0.5);
  await sees(page, "#tip", "Hit");
  await page.mouse.wheel(0, -1200);
  await sees(page, "#tip", /Hit: 0\.00s, step 1201/);
  await point(page, 2, 0.02);
  await page.mouse.down();
  await page.mouse.up();
  await sees(page, "#clock", /step 11[6-9]\d of/);

  // The zoom is kept, and follows the playhead.
  await page.keyboard.press("End");
  await settled(page);
  await page.mouse.down();
  await page.mouse.up();
  await sees(page, "#clock", /step 23\d\d of/);
  await press(page, "All");
  await settled(page);
  await point(page, 2, 0.02);
  await page.mouse.down();
  await page.mouse.up();
  await sees(page, "#clock", /step \d\d of/);
});

const shiver = "machine Shiver { input cold: bool  state Left { when cold -> Right }  state Right { else -> Left } }";
test("an oscillation is never one solid bar", { "shiver.fsm": shiver }, async (page) => {
  await run(page, "set cold = false\nwait 15s\nset cold = true\nwait 10s\nset cold = false\nwait 15s");
  await eventually(async () => assert.ok((await changes(page, 1, 0.4, 0.6)) > 50));
  assert.equal(await changes(page, 1, 0.05, 0.3), 0);
  await point(page, 1, 0.5);
  await sees(page, "#tip", /\d{3} visits to (Left, Right|Right, Left)/);
  await page.mouse.wheel(0, -1200);
  await sees(page, "#tip", /^(Left|Right): 0\.02s/);
});

test("a failed expect is marked", "grunt.fsm", async (page) => {
  await run(page, "set distance = 9.0\ntick\ntick\nexpect in(Attack)\ntick");
  await point(page, 0, 0.5);
  await sees(page, "#tip", "in(Attack)");
});
