// What the real Mermaid makes of `fsm dot --format mermaid`.

/** @import { Mermaid } from "mermaid" */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
const duel = join(root, "fsm-cli/tests/cli/duel.fsm");
execFileSync(fsm, ["dot", "examples/enemies", sampler, duel, "--format", "mermaid", "-o", folder], { cwd: root });

/**
 * Draws a chart, and gives all the words in the picture with no space between them.
 * @param {string} chart
 */
async function wordsOf(chart) {
  const text = await page.evaluate(async (source) => {
    const { mermaid } = /** @type {typeof globalThis & { mermaid: Mermaid }} */ (globalThis);
    const { svg } = await mermaid.render("picture", source);
    return new DOMParser().parseFromString(svg, "text/html").body.textContent;
  }, chart);
  return text.replaceAll(/[\s\u2060]/g, "");
}

/** @param {string} file */
const wordsIn = (file) => wordsOf(readFileSync(join(folder, file), "utf8"));

/**
 * Runs `fsm dot` on a machine with these members.
 * @param {string} members
 */
function chartOf(members) {
  const file = join(folder, "scratch.fsm");
  writeFileSync(file, `machine M {\n${members}\n}`);
  const { status, stdout, stderr } = spawnSync(fsm, ["dot", file, "--format", "mermaid"], { encoding: "utf8" });
  rmSync(file);
  assert.equal(status, 0, stderr);
  return { chart: stdout, warning: stderr };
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

void test("Mermaid's own words are only words in a doc comment", async () => {
  const docs = [
    ...["LR", "RL", "TB", "TD", "BT"].map((way) => `Faces direction ${way}`),
    "redirection LRU",
    "style a fill:#f00;",
    "classDef a:#b;",
    "accTitle: a",
    "accDescr { a }",
    "end",
    "click a call b()",
    "ﬂ°amp¶ß",
  ];
  const states = docs.map((doc, index) => `/// ${doc}\nstate S${String(index)} {}`);
  const words = await wordsOf(chartOf(states.join("\n")).chart);
  for (const [index, doc] of docs.entries()) {
    assert.ok(words.includes(`S${String(index)}${doc.replaceAll(" ", "")}`), doc);
  }
});

void test("the warning about edges starts where Mermaid refuses", async () => {
  /** @param {number} rules */
  const withRules = (rules) => chartOf(`event e  state A { region R { state B { ${"on e -> B ".repeat(rules)} } } }`);
  /** @param {string} chart */
  const parse = (chart) =>
    page.evaluate(async (source) => {
      const { mermaid } = /** @type {typeof globalThis & { mermaid: Mermaid }} */ (globalThis);
      await mermaid.parse(source);
    }, chart);
  const [most, tooMany] = [withRules(495), withRules(496)];
  assert.equal(most.warning, "");
  await parse(most.chart);
  assert.match(tooMany.warning, /501 edges/);
  await assert.rejects(parse(tooMany.chart), /Edge limit exceeded/);
});

void test("the warning about size starts where Mermaid refuses", async () => {
  const bulk = Array.from({ length: 100 }, (_, index) => `state S${String(index)}${"é".repeat(400)} {}`).join("\n");
  /** @param {number} letters */
  const padded = (letters) => chartOf(`${bulk}\nstate P${"x".repeat(letters)} {}`);
  const size = Number(/has (\d+) characters/.exec(padded(20_000).warning)?.[1]);
  const [most, tooLong] = [padded(70_000 - size), padded(70_001 - size)];
  assert.equal(most.warning, "");
  assert.match(await wordsOf(most.chart), /S99/);
  assert.match(tooLong.warning, /50001 characters/);
  assert.match(await wordsOf(tooLong.chart), /Maximumtextsize/);
});
