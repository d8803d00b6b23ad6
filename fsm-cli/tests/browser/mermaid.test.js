// What the real Mermaid makes of `fsm dot --format mermaid`.

/** @import { Mermaid } from "mermaid" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fsm, launch, root } from "./studio.js";

const folder = mkdtempSync(join(tmpdir(), "fsm-mermaid-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});
const page = await browser.newPage();
await page.addScriptTag({ path: createRequire(import.meta.url).resolve("mermaid/dist/mermaid.min.js") });

const sampler = join(root, "fsm-cli/tests/cli/sampler.fsm");
execFileSync(fsm, ["dot", "examples/enemies", sampler, "--format", "mermaid", "-o", folder], { cwd: root });

/**
 * Draws a file, and gives all the words in the picture with no space between them.
 * @param {string} file
 */
async function wordsIn(file) {
  const text = await page.evaluate(async (source) => {
    const { mermaid } = /** @type {typeof globalThis & { mermaid: Mermaid }} */ (globalThis);
    const { svg } = await mermaid.render("picture", source);
    return new DOMParser().parseFromString(svg, "text/html").body.textContent;
  }, readFileSync(join(folder, file), "utf8"));
  return text.replaceAll(/[\s\u2060]/g, "");
}

void test("every reference enemy can be drawn", async () => {
  for (const file of readdirSync(folder)) {
    const name = file.replace(".mmd", "").replace("_", "");
    assert.ok((await wordsIn(file)).toLowerCase().includes(name), file);
  }
});

void test("guards and doc comments stay as they are written", async () => {
  const words = await wordsIn("sampler.mmd");
  const doc = /^\/\/\/ (.*)/m.exec(readFileSync(sampler, "utf8"))?.[1];
  for (const text of [String(doc), "2. after 1s..2s", "hits > 2 && ready(breath)", "2 * (4 + 1)"]) {
    assert.ok(words.includes(text.replaceAll(" ", "")), text);
  }
});
