// Playing a machine: its controls, its clock, and what the panels say of it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { box, choose, clock, enter, holds, isLit, press, run, sees, settled, slider } from "./designer.js";
import { root, studioTests } from "./studio.js";

const test = await studioTests();

test("a slider changes the state, and the page says why", "grunt.fsm", async (page) => {
  assert.deepEqual(await page.locator("#inputs .marks b").allTextContents(), ["2", "2.5"]);
  await page.getByRole("switch", { name: "sees" }).check();
  await isLit(page, "Approach");
  await slider(page, "distance").fill("1.5");
  await isLit(page, "Attack");
  await sees(page, "#diagram .node.fired", "when close");
  await sees(page, "#rules .rule", "when !close -> Approachclose is true until distance > 2.5");
  await sees(page, "#log", "shoot()");
  await press(page, "Pause");
  await settled(page);
  await page.locator("#log .entry", { hasText: "shoot()" }).first().click();
  await sees(page, "#diagram .fired", "every 0.5s");

  await slider(page, "hp").fill("0");
  await press(page, "damaged");
  await isLit(page, "Dead");
  await press(page, "die");
  await sees(page, "#log", "revive()");
});

test("a clip's set length holds, playing or stepping", "grunt.fsm", async (page) => {
  await page.locator("#clip-length").selectOption("after 0.5s");
  await run(page, "set distance = 9.0\nsend damaged(3)\nwait 0.4s");
  await isLit(page, "Hit");
  for (let step = 0; step < 10; step++) await page.keyboard.press("ArrowRight");
  await sees(page, "#log .send", "anim_end(hurt)");
  await press(page, "damaged");
  await isLit(page, "Hit");
  await press(page, "Play");
  await sees(page, "#log", /anim_end\(hurt\)[^]*anim_end\(hurt\)/);
});

const duel = readFileSync(join(root, "fsm-cli/tests/cli/duel.fsm"), "utf8");
test("a sequence shows its wait, and a pause holds it", { "duel.fsm": duel }, async (page) => {
  await press(page, "Play");
  await sees(page, "#diagram [id^=a_].active", "await hit(force)");
  await sees(page, "#log .take", "0.1: Slam");
  await page.getByRole("switch", { name: "frozen" }).check();
  await sees(page, "#values .row", "await hit(force) if force > 1, paused");
});

test("a late complaint is not put on a newer number", "boss.fsm", async (page) => {
  const typed = holds(box(page, "health"), "0.5");
  await page.route("**/command", async (route) => {
    if (route.request().postData()?.includes('"x"')) await typed;
    await route.continue();
  });
  const asked = page.waitForRequest((request) => request.postData()?.includes('"x"') ?? false);
  await enter(page, "health", "x");
  await asked;
  await enter(page, "health", "0.5");
  await isLit(page, "Angry");
  assert.equal(await page.locator(".complaint:visible").count(), 0);
});

test("a slider's range holds its default", "archer.fsm", async (page) => {
  await holds(box(page, "max_range"), "8");
  await holds(slider(page, "max_range"), "8");
});

const vault = "machine Vault { input gold: f32  state Poor { when gold > 12345.0 -> Rich }  final state Rich {} }";
test("a mark reads as the number in the file", { "vault.fsm": vault }, async (page) => {
  assert.deepEqual(await page.locator(".marks b").allTextContents(), ["12345"]);
});

test("after Restart, inputs can be set up before the clock starts", "boss.fsm", async (page) => {
  await slider(page, "health").fill("0");
  await isLit(page, "Dead");
  await press(page, "Restart");
  for (const health of ["0.1", "0.5", "1"]) {
    await slider(page, "health").fill(health);
    assert.match(await clock(page), /step 0 of 0/);
  }
  await press(page, "Step");
  await isLit(page, "Calm");
});

test("a latch counts down its `for`, and names the part that fails", ".", async (page) => {
  await choose(page, "Troll");
  await run(page, "set visible = true, distance = 8.0\ntick");
  await sees(page, "#rules .rule", /when senses[^]*distance < 7\.0/);
  await run(page, "set visible = true, distance = 5.0\ntick\nset distance = 20.0\ntick\ntick 500ms");
  await sees(page, "#rules .rule", /when !senses[^]*1\.(5|48)\d*s/);
});

const crier = `machine Crier {
  var n: i32
  action yell(n: i32)
  state Loud { every 1s { n += 1  yell(n) } }
}`;
test("the log keeps calls with other arguments apart", { "crier.fsm": crier }, async (page) => {
  await run(page, "wait 3.5s");
  await sees(page, "#log", /yell\(3\)[^]*yell\(2\)[^]*yell\(1\)/);
  assert.doesNotMatch(await page.locator("#log").innerText(), /×/);
});

test("the log remembers what happened minutes ago", "grunt.fsm", async (page) => {
  await sees(page, "#log-note", "Nothing yet");
  await run(page, "set sees = false, distance = 9.0\nwait 3min");
  await sees(page, "#log .move", "Patrol");
  assert.equal(await page.locator("#log-note").textContent(), "");
});

test("a long tick leaves no debt for the next run", "grunt.fsm", async (page) => {
  await run(page, "set distance = 9.0\ntick 1000s");
  await page.keyboard.press("Home");
  await page.locator("#speed").selectOption("4×");
  await press(page, "Play");
  // Each of these lets some time be saved up for the tick.
  for (let times = 0; times < 20; times++) await settled(page);
  await page.locator("#speed").selectOption("1×");
  await press(page, "Restart");
  const started = performance.now();
  await press(page, "Play");
  await sees(page, "#clock", /step [1-9]/);
  await press(page, "Pause");
  const seconds = parseFloat(await clock(page));
  assert.ok(seconds <= (performance.now() - started) / 1000, `${String(seconds)}s have passed in the run`);
});
