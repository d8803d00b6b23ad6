// A box for a number. It holds plain text, for the server to read: a browser's own number box
// drops the characters that it dislikes, and so turns `0,5` into 5.

import { make } from "./dom.js";

let boxes = 0;

export class TextBox {
  #input;
  #message = make("p", { className: "complaint", role: "alert", id: `complaint-${String(++boxes)}` });
  /** What the server holds. */
  #accepted = "";

  /**
   * @param {HTMLInputElement} input within a label, after which messages are put
   * @param {(text: string) => void} submit
   */
  constructor(input, submit) {
    this.#input = Object.assign(input, { className: "box", autocomplete: "off", spellcheck: false });
    input.setAttribute("aria-describedby", this.#message.id);
    input.closest("label")?.after(this.#message);
    const finish = () => {
      if (!input.classList.contains("edited")) return;
      input.classList.remove("edited");
      submit(input.value);
    };
    input.oninput = () => {
      input.classList.add("edited");
      this.#say("");
    };
    input.onblur = finish;
    input.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") finish();
      if (key === "Escape") this.replace(this.#accepted);
    });
  }

  get text() {
    return this.#input.value;
  }

  /** Whether the text is the user's own: not yet submitted, or refused. */
  get isDraft() {
    return this.#input.classList.contains("edited") || this.#message.textContent !== "";
  }

  /**
   * Shows the server's value, unless that would wipe out a draft.
   * @param {string} text
   */
  show(text) {
    this.#accepted = text;
    if (!this.isDraft && this.text !== text) this.#input.value = text;
  }

  /**
   * Drops a draft for this text.
   * @param {string} text
   */
  replace(text) {
    this.#input.classList.remove("edited");
    this.#say("");
    this.#input.value = text;
  }

  /**
   * Says why a text was refused, unless the user has gone on to another.
   * @param {string} message
   * @param {string | undefined} text
   */
  complain(message, text) {
    if (text === this.text) this.#say(message);
  }

  /** @param {string} message */
  #say(message) {
    this.#message.textContent = message;
    this.#input.ariaInvalid = String(message !== "");
  }
}
