// Loading a run, and copying one as a test.

/** @import { Command } from "./protocol" */
import { find, make, write } from "./dom.js";
import { send } from "./server.js";

const loadDialog = find("load-dialog", HTMLDialogElement);
const script = find("script", HTMLTextAreaElement);
const upload = find("upload", HTMLInputElement);

/** @param {string[]} names */
export function listTests(names) {
  const buttons = names.map((name, test) =>
    make("button", { type: "button", onclick: () => load({ do: "load_test", test }) }, name),
  );
  find("tests", HTMLElement).replaceChildren(...buttons);
}

/** @param {Command} command */
async function load(command) {
  const reply = await send(command);
  write("script-errors", reply ? (reply.refusal ?? "") : "fsm studio does not answer.");
  if (reply?.refusal === null) loadDialog.close();
}

find("load", HTMLButtonElement).onclick = () => {
  void send({ do: "pause" });
  write("script-errors", "");
  loadDialog.showModal();
};
upload.onchange = async () => {
  const text = await upload.files?.[0]?.text();
  // So that the same file can be chosen again once it is mended.
  upload.value = "";
  if (text !== undefined) await load({ do: "load", script: text });
};
find("load-script", HTMLButtonElement).onclick = () => load({ do: "load", script: script.value });

find("export", HTMLButtonElement).onclick = async () => {
  const text = (await send({ do: "export" }))?.test;
  if (!text) return;
  const area = find("test", HTMLTextAreaElement);
  area.value = text;
  write("copied", "");
  find("export-dialog", HTMLDialogElement).showModal();
  area.select();
  try {
    await navigator.clipboard.writeText(text);
    write("copied", "Copied. Paste it into the file and give it a name.");
  } catch {
    write("copied", "The browser did not allow copying; copy the selected text.");
  }
};
