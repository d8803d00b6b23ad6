// The studio as a designer meets it.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fsm, launch, openStudio, root } from "./studio.js";

const browser = await launch();
after(() => browser.close());

/**
 * A test with a studio of its own, in which the page must report no error.
 * @param {string} title
 * @param {string} file
 * @param {(page: Page, folder: string) => Promise<void>} body
 */
function studioTest(title, file, body) {
  void test(title, async (context) => {
    const { page, folder, errors, close } = await openStudio(browser, file);
    context.after(close);
    await body(page, folder);
    assert.deepEqual(errors, []);
  });
}

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @type {(page: Page, state: string) => Promise<void>} */
const isLit = (page, state) => sees(page, "#diagram .node.active", state);

/** @type {(page: Page, name: string, value: string) => Promise<void>} */
const slide = (page, name, value) => page.getByRole("slider", { name, exact: true }).fill(value);

/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(file: string, from: string, to: string) => void} */
function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  assert.ok(text.includes(from), `${file} no longer holds ${from}`);
  writeFileSync(file, text.replace(from, to));
}

/** @param {Page} page */
async function provokeGrunt(page) {
  await page.getByRole("switch", { name: "sees" }).check();
  await isLit(page, "Approach");
  await slide(page, "distance", "1.5");
  await isLit(page, "Attack");
}

studioTest("a slider changes the state, and the page says why", "grunt.fsm", async (page) => {
  assert.deepEqual(await page.locator("#inputs .marks b").allTextContents(), ["2", "2.5"]);
  await provokeGrunt(page);
  await sees(page, "#diagram .node.fired", "when close");
  await sees(page, "#rules .rule", "when !close -> Approachclose is true until distance > 2.5");
  await page.locator("#log .entry", { hasText: "shoot()" }).dispatchEvent("pointerdown");
  await sees(page, "#diagram .fired", "every 0.5s");

  await slide(page, "hp", "0");
  await press(page, "damaged");
  await isLit(page, "Dead");
  await press(page, "die");
  await sees(page, "#log", "revive()");
});

studioTest("dragging along the timeline goes back, inputs and all", "grunt.fsm", async (page) => {
  await provokeGrunt(page);
  await press(page, "Pause");
  const tracks = await page.locator("#tracks").boundingBox();
  assert.ok(tracks);
  await page.mouse.move(tracks.x + tracks.width - 2, tracks.y + 5);
  await page.mouse.down();
  await page.mouse.move(tracks.x - 5, tracks.y + 5, { steps: 4 });
  await page.mouse.up();
  await sees(page, "#clock", "step 0 of");
  await isLit(page, "Idle");
  await press(page, "Step");
  await isLit(page, "Approach");
  assert.equal(await page.getByRole("slider", { name: "distance" }).inputValue(), "3");
  await press(page, "Play");
  await isLit(page, "Attack");
});

studioTest("a clip can end by itself, and the diagram zooms", "grunt.fsm", async (page) => {
  await page.locator("#clip-length").selectOption("after 0.5s");
  await press(page, "damaged");
  await sees(page, "#log .send", "anim_end(hurt)");

  const width = async () => (await page.locator("#diagram svg").boundingBox())?.width ?? NaN;
  const fitted = await width();
  await press(page, "Zoom in");
  assert.ok((await width()) > fitted * 1.2);
  await press(page, "Fit");
  assert.equal(await width(), fitted);
});

studioTest("it follows the file, and keeps the run through a mistake", "grunt.fsm", async (page, folder) => {
  const file = join(folder, "grunt.fsm");
  await provokeGrunt(page);
  await press(page, "Pause");
  edit(file, "distance < 2.0 until", "distanse < 1.0 until");
  await sees(page, "#problems .error", /distanse[^]*grunt\.fsm:\d+:\d+/);
  await sees(page, "#diagram.stale .node.active", "Attack");
  edit(file, "distanse", "distance");
  await sees(page, "#diagram:not(.stale)", "distance < 1.0");
  await isLit(page, "Approach");
  assert.equal(await page.locator("#problems details").count(), 0);
});

studioTest("a folder offers all its machines, and a new one too", ".", async (page, folder) => {
  await page.locator("#machine").selectOption("Turret");
  await isLit(page, "Waiting");
  writeFileSync(join(folder, "statue.fsm"), "machine Statue { state Still {} }");
  await page.locator("#machine").selectOption("Statue");
  await isLit(page, "Still");
});

studioTest("it follows an imported file", "troll.fsm", async (page, folder) => {
  edit(join(folder, "squad.fsm"), "loop dizzy", "loop reeling");
  await sees(page, "#diagram", "loop reeling");
});

studioTest("a run copied as a test passes, and loads again", "boss.fsm", async (page, folder) => {
  await page.locator("#seed").fill("7");
  await page.locator("#seed").press("Enter");
  await slide(page, "distance", "2");
  await isLit(page, "Attacking");
  await slide(page, "health", "0.2");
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
  await page.locator("#tests").selectOption("a run from the studio");
  await press(page, "Play");
  await isLit(page, "Furious");
});

studioTest("a recording is loaded and stepped through", "grunt.fsm", async (page) => {
  await press(page, "Load a run…");
  await page.locator("#script").fill("send explode");
  await press(page, "Load");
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
  await press(page, "Load a run…");
  await page.locator("#script").fill(/r#"(test [^#]*)"#/.exec(manual)?.[1] ?? "none");
  await press(page, "Load");
  await press(page, "Play");
  await isLit(page, "Dead");
});

studioTest("a check's evidence is loaded with one click, on the heir that it is for", ".", async (page, folder) => {
  await page.locator("#machine").selectOption("Turret");
  edit(join(folder, "squad.fsm"), "event bash", "event bash  assert never speed == 2.0");
  await press(page, "Load the evidence");
  await sees(page, "#notice", "Loaded");
  await press(page, "Play");
  await isLit(page, "Chase");
  assert.equal(await page.locator("#machine").inputValue(), "Troll");
});

studioTest("markup in a doc comment shows as text", "grunt.fsm", async (page, folder) => {
  const file = join(folder, "grunt.fsm");
  const markup = String.raw`<b id="bold">&amp;\N</b>`;
  edit(file, "input sees", `/// ${markup}\ninput sees`);
  edit(file, "state Patrol", `/// ${markup}\nstate Patrol`);
  await sees(page, "#inputs .doc", markup);
  await sees(page, "#diagram text", markup);
  assert.equal(await page.locator("#bold").count(), 0);
});

studioTest("a sequence shows its wait, and a pause holds it", "grunt.fsm", async (page, folder) => {
  writeFileSync(join(folder, "grunt.fsm"), readFileSync(join(root, "fsm-cli/tests/cli/duel.fsm")));
  await sees(page, "#diagram", "Fencer");
  await press(page, "Play");
  await sees(page, "#diagram [id^=a_].active", "await hit(force)");
  await sees(page, "#log .take", "0.1: Slam");
  await page.getByRole("switch", { name: "frozen" }).check();
  await sees(page, "#values .row", "await hit(force) if force > 1, paused");
});
