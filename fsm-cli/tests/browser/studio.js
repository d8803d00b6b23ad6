// Starts `fsm studio` on a copy of the reference enemies, and opens it in headless Chromium.

/** @import { Browser, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** The repository. */
export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** The binary under test. */
export const fsm = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug", "fsm");

/** How long to wait for anything. Only a failing test waits this long. */
export const PATIENCE_MS = Number(process.env.FSM_PATIENCE_MS ?? 60_000);

/**
 * A file of `examples/enemies`, `.` for all of them, or the text of each file of a folder.
 * @typedef {string | Record<string, string>} Subject
 */

/**
 * The program that a variable of the environment names, or else the one on the PATH.
 * @param {string} variable
 * @param {string} name
 */
export function program(variable, name) {
  return process.env[variable] ?? execFileSync("which", [name], { encoding: "utf8" }).trim();
}

export function launch() {
  return chromium.launch({ executablePath: program("CHROMIUM", "chromium") });
}

/**
 * Starts a studio on a port and in a folder of its own.
 * @param {Subject} subject
 */
export async function serve(subject) {
  const folder = mkdtempSync(join(tmpdir(), "fsm-studio-"));
  if (typeof subject === "string") cpSync(join(root, "examples", "enemies"), folder, { recursive: true });
  for (const [name, text] of typeof subject === "string" ? [] : Object.entries(subject)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const path = typeof subject === "string" ? subject : ".";
  const start = (/** @type {string} */ port) => spawn(fsm, ["studio", path, "--port", port], { cwd: folder });
  let server = start("0");
  const listening = async () => {
    const printed = await once(server.stdout, "data", { signal: AbortSignal.timeout(PATIENCE_MS) });
    return String(printed[0]).trim();
  };
  async function stop() {
    if (server.kill()) await once(server, "exit");
  }
  async function close() {
    await stop();
    rmSync(folder, { recursive: true });
  }
  const address = await listening().catch(async (error) => {
    await close();
    throw error;
  });
  async function restart() {
    server = start(new URL(address).port);
    await listening();
  }
  return { address, folder, stop, restart, close };
}

/**
 * @param {Browser} browser
 * @param {Subject} subject
 */
export async function openStudio(browser, subject) {
  const server = await serve(subject);
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" });
  context.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const errors = [];

  async function openTab(address = server.address) {
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().includes("net::ERR_")) errors.push(message.text());
    });
    await page.goto(address);
    await page.waitForSelector("#diagram svg");
    return page;
  }
  async function close() {
    await context.close();
    await server.close();
  }
  try {
    return { ...server, page: await openTab(), errors, openTab, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * Starts a browser for a file of tests. Gives the function that declares a test with a studio of
 * its own, in which the page must report no error.
 */
export async function studioTests() {
  const browser = await launch();
  after(() => browser.close());
  /** @type {(title: string, subject: Subject, body: (page: Page, studio: Awaited<ReturnType<typeof openStudio>>) => Promise<void>) => void} */
  const declare = (title, subject, body) => {
    void test(title, async (context) => {
      const studio = await openStudio(browser, subject);
      context.after(studio.close);
      await body(studio.page, studio);
      assert.deepEqual(studio.errors, []);
    });
  };
  return declare;
}
