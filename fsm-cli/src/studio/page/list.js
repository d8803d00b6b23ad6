// A list that the keyboard can walk. The focus stays on the list, since its items are replaced as the run plays.

import { clamp } from "./dom.js";

/**
 * Lets ↑, ↓, Home and End move a cursor over the options of a list, and Enter or a press choose one.
 * Gives the function to call when the options have changed.
 * @param {HTMLElement} list
 * @param {{ point?: (option: HTMLElement | undefined) => void, choose: (option: HTMLElement) => void }} on
 */
export function browse(list, { point, choose }) {
  let cursor = 0;
  const options = () => /** @type {HTMLElement[]} */ ([...list.querySelectorAll("[role=option]")]);
  /** @param {Event} event */
  const optionAt = (event) => options().find((option) => event.composedPath().includes(option));

  function refresh() {
    if (document.activeElement !== list) return undefined;
    const all = options();
    cursor = clamp(cursor, 0, all.length - 1);
    all.forEach((option, at) => {
      option.id = `${list.id}-${String(at)}`;
      option.ariaSelected = String(at === cursor);
    });
    list.setAttribute("aria-activedescendant", all[cursor]?.id ?? "");
    return all[cursor];
  }

  list.onkeydown = (event) => {
    const to = { ArrowUp: cursor - 1, ArrowDown: cursor + 1, Home: 0, End: Infinity, Enter: cursor }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    cursor = to;
    const option = refresh();
    option?.scrollIntoView({ block: "nearest" });
    point?.(option);
    if (option && event.key === "Enter") choose(option);
  };
  // Not a click: the option may have been replaced by the time that the button comes up.
  list.onpointerdown = (event) => {
    const option = optionAt(event);
    if (!option || event.button !== 0) return;
    cursor = options().indexOf(option);
    choose(option);
  };
  list.onfocus = () => {
    const option = refresh();
    point?.(option);
  };
  list.onpointerover = (event) => point?.(optionAt(event));
  list.onpointerleave = list.onblur = () => point?.(undefined);

  /** @param {number} [to] where to put the cursor */
  return (to) => {
    cursor = to ?? cursor;
    refresh();
  };
}
