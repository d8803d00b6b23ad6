// Loading a run, and copying one as a test.

/** @import { Command, Send } from "./protocol" */
import { find } from "./dom.js";

const loadDialog = find("load-dialog", HTMLDialogElement);
const tests = find("tests", HTMLSelectElement);
const script = find("script", HTMLTextAreaElement);

/** @param {string[]} names */
export function listTests(names) {
  tests.replaceChildren(...["", ...names].map((name) => new Option(name)));
}

/**
 * @param {Send} send
 * @param {() => void} pause
 */
export function connectDialogs(send, pause) {
  const errors = find("script-errors", HTMLElement);
  const upload = find("upload", HTMLInputElement);

  /** @param {Command} command */
  async function load(command) {
    const reply = await send(command);
    errors.textContent = reply ? reply.refusal : find("notice", HTMLElement).textContent;
    if (reply?.refusal === null) loadDialog.close();
  }

  find("load", HTMLButtonElement).onclick = () => {
    pause();
    errors.textContent = upload.value = "";
    tests.selectedIndex = 0;
    loadDialog.showModal();
  };
  tests.onchange = () => load({ do: "load_test", test: tests.selectedIndex - 1 });
  upload.onchange = async () => {
    const file = upload.files?.[0];
    if (file) await load({ do: "load", script: await file.text() });
  };
  find("load-script", HTMLButtonElement).onclick = () => load({ do: "load", script: script.value });

  find("export", HTMLButtonElement).onclick = async () => {
    pause();
    const text = (await send({ do: "export" }))?.test;
    if (!text) return;
    const area = find("test", HTMLTextAreaElement);
    area.value = text;
    find("export-dialog", HTMLDialogElement).showModal();
    area.select();
    find("copied", HTMLElement).textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied. Paste it into the file and give it a name.",
      () => "The browser did not allow copying; copy the selected text.",
    );
  };
}
