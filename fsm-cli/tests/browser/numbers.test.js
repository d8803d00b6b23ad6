// The number boxes, with real keys in Chromium and in Firefox, which differ over what a number is.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually } from "./designer.js";
import { PATIENCE_MS, program, serve } from "./studio.js";

const gauge = `machine Gauge {
  input level: f32 = 0.25
  event hit(force: i32)
  action felt(force: i32)
  let seen = level
  state Low { when seen > 0.9 -> High  on hit(force) { felt(force) } }
  state High { when seen < 0.1 -> Low  on hit(force) { felt(force) } }
}`;

const LEVEL = "#inputs .box";
const FORCE = "#events .box";

/** @type {import("puppeteer-core").LaunchOptions[]} */
const browsers = [
  { browser: "chrome", executablePath: program("CHROMIUM", "chromium"), args: ["--no-sandbox"] },
  { browser: "firefox", executablePath: program("FIREFOX", "firefox-esr") },
];

/** @param {import("puppeteer-core").Page} page */
function designerAt(page) {
  /** @type {(selector: string) => Promise<string>} */
  const read = (selector) => page.$eval(selector, (it) => (it instanceof HTMLInputElement ? it.value : it.textContent));
  return {
    page,
    read,
    /** @type {(selector: string, pattern: RegExp) => Promise<void>} */
    sees: (selector, pattern) => eventually(async () => assert.match(await read(selector), pattern)),
    /** @type {(selector: string, text: string) => Promise<void>} */
    type: async (selector, text) => {
      await page.click(selector);
      await page.$eval(selector, (it) => it instanceof HTMLInputElement && it.select());
      await page.keyboard.press("Backspace");
      await page.keyboard.type(text);
    },
  };
}

for (const options of browsers) {
  /** @type {Promise<import("puppeteer-core").Browser> | undefined} */
  let browser;
  after(async () => (await browser)?.close());

  /** @type {(title: string, body: (designer: ReturnType<typeof designerAt>) => Promise<void>) => void} */
  const boxTest = (title, body) =>
    void test(`${String(options.browser)}: ${title}`, async (context) => {
      browser ??= puppeteer.launch({ ...options, timeout: PATIENCE_MS, defaultViewport: { width: 1280, height: 720 } });
      const page = await (await browser).newPage();
      const studio = await serve({ "gauge.fsm": gauge });
      context.after(() => page.close().finally(studio.close));
      await page.goto(studio.address, { timeout: PATIENCE_MS });
      const designer = designerAt(page);
      await designer.sees(LEVEL, /^0\.25$/);
      await body(designer);
    });

  boxTest("a box gives the number that was typed, or a message", async ({ page, read, sees, type }) => {
    for (const text of ["1abc2", "", "1 2", "1.2.3", "--1", "1e99"]) {
      await type(LEVEL, text);
      assert.equal(await read("#inputs .complaint"), "");
      await page.keyboard.press("Enter");
      await sees("#inputs .complaint", /\w/);
      assert.equal(await read(LEVEL), text);
      await sees("#values", /seen0\.25/);
    }
    await page.keyboard.press("Escape");
    await sees(LEVEL, /^0\.25$/);
    await sees("#inputs .complaint", /^$/);

    await type(LEVEL, "0,5");
    await page.keyboard.press("Enter");
    await sees("#values", /seen0\.5/);
    await type(LEVEL, "-1250.5");
    await page.keyboard.press("Tab");
    await sees("#values", /seen-1250\.5/);
  });

  boxTest("a bad payload sends nothing", async ({ page, read, sees, type }) => {
    await type(FORCE, "7");
    await page.click("#events button");
    await sees("#log", /felt\(7\)/);
    for (const text of ["", "0.4", "x", "3000000000"]) {
      await type(FORCE, text);
      await page.click("#events button");
      await sees("#events .complaint", /\w/);
    }
    await type(FORCE, "-8");
    await page.click("#events button");
    await sees("#log", /felt\(-8\)/);
    assert.deepEqual((await read("#log")).match(/felt\(.*?\)|×/g), ["felt(-8)", "felt(7)"]);
  });

  boxTest("the arrows step a box by its slider's step", async ({ page, sees }) => {
    await page.click(LEVEL);
    for (let times = 0; times < 4; times++) await page.keyboard.press("ArrowUp");
    await sees("#values", /seen0\.29(?!\d)/);
    await sees(LEVEL, /^0\.29$/);
  });

  boxTest("Space and the arrows leave a clicked button and a menu alone", async ({ page, read, sees }) => {
    await page.click("#events button");
    await sees("#log", /felt/);
    await page.keyboard.press(" ");
    await sees("#play", /Play/);
    await page.focus("#speed");
    await page.keyboard.press("ArrowLeft");
    await sees("#clock", /step (\d+) of (?!\1\b)/);
    assert.equal(await page.$eval("select#speed", (menu) => menu.value), "1");
    assert.equal((await read("#log")).includes("×"), false);
    assert.ok((await page.$$("#log .send")).length <= 1);
  });
}
