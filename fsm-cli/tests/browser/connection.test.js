// Several tabs, a forwarded port, and a server that goes away.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { PROVOKE, clock, eventually, holds, isLit, press, run, sees } from "./designer.js";
import { studioTests } from "./studio.js";

const test = await studioTests();

test("two tabs share one clock, one pause and one speed", "grunt.fsm", async (page, { openTab }) => {
  const other = await openTab();
  const started = performance.now();
  await press(page, "Play");
  await sees(other, "#play", "Pause");
  await eventually(async () => assert.ok(parseFloat(await other.locator("#clock").innerText()) > 2));
  await press(other, "Pause");
  await sees(page, "#play", "Play");
  const elapsed = (performance.now() - started) / 1000;
  const time = await clock(page);
  assert.equal(await clock(other), time);
  assert.ok(parseFloat(time) <= elapsed + 0.02, `${time} after ${String(elapsed)}s`);
  await page.locator("#speed").selectOption("4×");
  await holds(other.locator("#speed"), "4");
});

test("without its server the page looks dead, and it recovers", "grunt.fsm", async (page, { stop, restart }) => {
  await run(page, PROVOKE);
  await press(page, "Play");
  await stop();
  await sees(page, "#health", "does not answer");
  const looks = () => page.locator("main").evaluate((main) => getComputedStyle(main).filter);
  assert.equal(await looks(), "grayscale(1)");
  assert.equal(await page.locator("[inert] #play, [inert] #inputs, [inert] #tracks").count(), 3);

  await restart();
  await page.locator("#health").waitFor({ state: "hidden" });
  assert.equal(await looks(), "none");
  await sees(page, "#clock", "step 0 of 0");
  await page.getByRole("switch", { name: "sees" }).check();
  await isLit(page, "Approach");
});

test("a page whose answer is late says so", "grunt.fsm", async (page) => {
  const late = sees(page, "#health", "Waiting");
  await page.route("**/command", (route) => late.then(() => route.continue()));
  await late;
  await page.locator("#health").waitFor({ state: "hidden" });
});

test("it works through a forwarded port", "grunt.fsm", async (_, { address, openTab }) => {
  const port = Number(new URL(address).port);
  const forwarder = createServer((near) => pipeline(near, connect(port, "127.0.0.1"), near, () => {}));
  await once(forwarder.listen(0, "127.0.0.1").unref(), "listening");
  const forwarded = /** @type {import("node:net").AddressInfo} */ (forwarder.address());
  const page = await openTab(`http://127.0.0.1:${String(forwarded.port)}/`);
  await page.getByRole("switch", { name: "sees" }).check();
  await isLit(page, "Approach");
  forwarder.close();
});
