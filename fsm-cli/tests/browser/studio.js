// Starts `fsm studio` on a copy of the reference enemies, and opens it in headless Chromium.

/** @import { Browser } from "playwright-core" */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** The repository. */
export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** The binary under test. */
export const fsm = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug", "fsm");

/** Starts the browser that `CHROMIUM` names, or else the one on the PATH. */
export function launch() {
  const onPath = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath() });
}

/**
 * @param {Browser} browser
 * @param {string} name a file of `examples/enemies`, or `.` for all
 */
export async function openStudio(browser, name) {
  const folder = mkdtempSync(join(tmpdir(), "fsm-studio-"));
  cpSync(join(root, "examples", "enemies"), folder, { recursive: true });
  const server = spawn(fsm, ["studio", name, "--port", "0"], { cwd: folder });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));

  async function close() {
    await page.close();
    server.kill();
    rmSync(folder, { recursive: true });
  }
  try {
    const address = await once(server.stdout, "data", { signal: AbortSignal.timeout(30_000) });
    await page.goto(String(address[0]).trim());
    await page.waitForSelector("#diagram svg");
  } catch (error) {
    await close();
    throw error;
  }
  return { page, folder, errors, close };
}
