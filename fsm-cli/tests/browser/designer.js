// What a designer does and sees. Nothing here sleeps: each waits for the thing itself.

/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { PATIENCE_MS } from "./studio.js";

const RETRY_MS = 30;

/**
 * Tries a check until it passes.
 * @param {() => Promise<void>} check
 */
export async function eventually(check) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await setTimeout(RETRY_MS);
    }
  }
}

/**
 * Waits until something that the selector finds is shown with this text.
 * @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>}
 */
export const sees = (page, selector, text) =>
  eventually(async () => {
    const found = await page.locator(selector).filter({ visible: true }).allTextContents();
    const matches = found.some((any) => (typeof text === "string" ? any.includes(text) : text.test(any)));
    assert.ok(matches, `${selector} shows ${JSON.stringify(found)}, not ${String(text)}`);
  });

/** @type {(field: Locator, value: string) => Promise<void>} */
export const holds = (field, value) => eventually(async () => assert.equal(await field.inputValue(), value));

/** @type {(page: Page, state: string) => Promise<void>} */
export const isLit = (page, state) => sees(page, "#diagram .node.active", state);

/** @type {(page: Page, name: string) => Locator} */
export const slider = (page, name) => page.getByRole("slider", { name, exact: true });

/** @type {(page: Page, name: string) => Locator} */
export const box = (page, name) => page.getByRole("textbox", { name, exact: true });

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, label: string) => Promise<void>} */
export async function choose(page, label) {
  await page.locator("#machine").selectOption({ label });
  await settled(page);
}

/** @type {(page: Page, name: string, text: string) => Promise<void>} */
export async function enter(page, name, text) {
  await box(page, name).fill(text);
  await box(page, name).press("Enter");
}

/**
 * Waits until all that was done so far is answered and shown, so that a test can say what did not happen.
 * @param {Page} page
 */
export async function settled(page) {
  // The page looks only when it has nothing else to say, and asks again only when it has shown the answer.
  const look = () => page.waitForRequest((request) => request.postData()?.includes('"do":"look"') ?? false);
  await look();
  await look();
  await page.locator("#diagram[aria-busy=false]").waitFor();
}

/** @param {Page} page */
export async function clock(page) {
  await settled(page);
  return page.locator("#clock").innerText();
}

/**
 * Pastes a script into "Load a run".
 * @type {(page: Page, script: string) => Promise<void>}
 */
export async function paste(page, script) {
  await press(page, "Load a run…");
  await page.locator("#script").fill(script);
  await press(page, "Load");
}

/**
 * Loads a script and goes to its end, which gives the same run however slow the computer is.
 * @type {(page: Page, script: string) => Promise<void>}
 */
export async function run(page, script) {
  await paste(page, script);
  await settled(page);
  assert.equal(await page.locator("#script-errors").textContent(), "");
  await slider(page, "Step of the run").press("End");
  await sees(page, "#clock", /step (\d+) of \1\b/);
}

/**
 * Saves a file in one piece.
 * @type {(folder: string, file: string, text: string) => void}
 */
export function save(folder, file, text) {
  writeFileSync(join(folder, "saving"), text);
  renameSync(join(folder, "saving"), join(folder, file));
}

/** @type {(folder: string, file: string, from: string, to: string) => void} */
export function edit(folder, file, from, to) {
  const text = readFileSync(join(folder, file), "utf8");
  assert.ok(text.includes(from), `${file} no longer holds ${from}`);
  save(folder, file, text.replaceAll(from, to));
}

/** @param {Locator} part */
export async function bounds(part) {
  const found = await part.boundingBox();
  assert.ok(found, "it is not shown");
  return { ...found, right: found.x + found.width, bottom: found.y + found.height };
}

/** @type {(inner: Locator, outer: Locator) => Promise<boolean>} */
export async function isWithin(inner, outer) {
  const [a, b] = [await bounds(inner), await bounds(outer)];
  return a.x >= b.x - 1 && a.y >= b.y - 1 && a.right <= b.right + 1 && a.bottom <= b.bottom + 1;
}

/** A script that leaves the Grunt attacking. */
export const PROVOKE = "set sees = true, distance = 1.5\nwait 1s";
