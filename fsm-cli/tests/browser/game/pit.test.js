// The studio follows the pit. It needs a display, which `.ci/steps/attach` gives it.
// With PICTURE set to a path, it saves the page there.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fsm, launch, PATIENCE_MS, root } from "../studio.js";

/** @param {...string} words */
const xdotool = (...words) => execFileSync("xdotool", words);

/** @param {string} port */
function startPit(port) {
  const game = spawn(join(dirname(fsm), "pit"), ["--seed", "1", "--log", `--studio=${port}`]);
  const lines = createInterface({ input: game.stdout })[Symbol.asyncIterator]();
  /**
   * Keys follow the game's log and never the clock, so that a slow machine plays the same.
   * @param {string} fact
   */
  async function logs(fact) {
    for (let line = await lines.next(); line.value !== fact; line = await lines.next()) {
      assert(!line.done, `the game ended before it logged "${fact}"`);
    }
  }
  /**
   * @param {string} key
   * @param {string} fact
   */
  async function hold(key, fact) {
    xdotool("keydown", key);
    await logs(fact);
    xdotool("keyup", key);
  }
  return { game, logs, hold };
}

/**
 * @param {Page} page
 * @param {string | RegExp} state
 */
const isIn = (page, state) => page.locator("#diagram .active", { hasText: state }).first().waitFor();

/** @param {Page} page */
async function clock(page) {
  const [, step, steps] = /step (\d+) of (\d+)/.exec(await page.innerText("#clock")) ?? [];
  return { step: Number(step), steps: Number(steps) };
}

/**
 * @param {Page} page
 * @param {number} steps
 */
async function grows(page, steps) {
  /** @param {number} least */
  const isPast = (least) => Number(/of (\d+)/.exec(document.getElementById("clock")?.textContent ?? "")?.[1]) > least;
  await page.waitForFunction(isPast, steps);
}

await test("the studio follows the pit, which outlives it", { timeout: 600_000 }, async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "fsm-attach-"));
  const studio = spawn(fsm, ["studio", "--port", "0"], { cwd: folder });
  const browser = await launch();
  context.after(async () => {
    studio.kill();
    await browser.close();
    rmSync(folder, { recursive: true });
  });
  const address = new URL(String((await once(studio.stdout, "data"))[0]));
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(address.href);
  await page.getByText("Waiting for a game").waitFor();

  const { game, logs, hold } = startPit(address.port);
  context.after(() => game.kill());
  await logs("Dragon: Walk");
  await isIn(page, "Walk");
  assert.equal(await page.innerText("#live"), "● Live");

  // The studio's own page cannot pose as a game either: the browser drops the header.
  const pose = async () => (await fetch("game", { method: "POST", headers: { "Sec-Fsm-Game": "0" } })).status;
  assert.equal(await page.evaluate(pose), 403);

  xdotool("search", "--name", "dragon's pit", "windowfocus", "--sync");
  await hold("Down", "Row: 8");
  await hold("Right", "Column: 16");
  await page.locator("#log", { hasText: "Pursue" }).waitFor();
  if (process.env.PICTURE) await page.screenshot({ path: process.env.PICTURE });

  const present = await clock(page);
  await page.locator("#tracks").click({ position: { x: 12, y: 10 } });
  await page.getByRole("button", { name: "Back to live" }).waitFor();
  // Her history begins when the game finds the studio, which may be after her first rest.
  await isIn(page, /Idle|Walk/);
  assert.doesNotMatch(await page.innerText("#rules"), /^(Pursue|Attack)$/m);
  const held = await clock(page);
  assert(held.step < present.step, `it shows step ${String(held.step)} of ${String(held.steps)}`);
  await grows(page, held.steps);
  assert.equal((await clock(page)).step, held.step);

  await page.click("#live");
  await page.locator("#live.live").waitFor();
  await page.click("#export");
  await page.locator("#export-dialog[open]").waitFor();
  const copied = await page.inputValue("#test");
  assert.match(copied, /expect in\(Pursue\)/);
  const dragon = readFileSync(join(root, "examples", "enemies", "dragon.fsm"), "utf8");
  writeFileSync(join(folder, "dragon.fsm"), `${dragon.slice(0, dragon.search(/^test /m))}${copied}`);
  assert.match(execFileSync(fsm, ["test", "dragon.fsm"], { cwd: folder, encoding: "utf8" }), /1 passed/);
  await page.keyboard.press("Escape");

  xdotool("key", "4");
  await page.locator("#notice", { hasText: "despawned" }).waitFor();
  await page.fill("#enemy-filter", "troll");
  await page.getByText("1 of 4 match").waitFor();
  await page.locator("#enemies [role=option]").click();
  await page.locator("#rules", { hasText: "Patrol" }).waitFor();
  await grows(page, 130);
  assert.equal(await page.locator("#stretches [role=option]").count(), 2);
  await page.click("#export");
  await page.locator("#export-dialog[open]").waitFor();
  assert.match(await page.inputValue("#test"), /for Troll \{\n( +seed \d+\n)? +given /);
  assert.deepEqual(errors, []);

  studio.kill("SIGKILL");
  await once(studio, "exit");
  xdotool("key", "1");
  await logs("Dragon: Walk");
  await hold("Down", "Row: 8");
  xdotool("key", "Escape");
  assert.deepEqual(await once(game, "exit"), [0, null]);
});
