// A text box with suggestions, after the WAI-ARIA combobox pattern.

import { debounce, fill, html, uniqueId } from "../dom.js";

const { div, input, li, p, ul } = html;

/**
 * `suggest(text)` resolves to `{ content, choose, isTyped }` options. `nothing` says what to do when there are none.
 * Enter takes the first option if it is what was typed. It takes any other only once the arrow keys have reached it.
 */
export function combobox({ name, placeholder, suggest, nothing }) {
  const list = ul({ id: uniqueId(), role: "listbox", tabindex: -1, "aria-label": name });
  const message = p({ role: "status" });
  // A press inside must not blur the box, which would close the list before the click lands.
  const popup = div(
    { class: "popup", hidden: true, onmousedown: (event) => event.preventDefault() },
    list,
    message,
  );
  let options = [];
  let active = null;
  let answered = "";
  let isTyping = false;
  // A choice may come before the pause that follows typing. The list must then stay closed.
  const refreshAfterPause = debounce(() => isTyping && refresh(), 100);

  function oninput() {
    isTyping = true;
    refreshAfterPause();
  }

  function open(isOpen) {
    popup.hidden = !isOpen;
    box.ariaExpanded = isOpen;
    if (!isOpen) box.removeAttribute("aria-activedescendant");
  }

  function activate(position) {
    active = (position + options.length) % options.length;
    [...list.children].forEach((item, i) => (item.ariaSelected = i === active));
    box.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function choose(option) {
    isTyping = false;
    open(false);
    box.value = "";
    option.choose();
  }

  async function refresh() {
    const text = box.value.trim();
    const found = await suggest(text).catch((error) => error);
    if (text !== box.value.trim() || document.activeElement !== box) return;
    // The same options are not drawn again, or the one that the arrow keys have reached would be lost.
    if (text === answered && !popup.hidden && options.length) return;
    [options, answered] = [found instanceof Error ? [] : found, text];
    fill(
      list,
      options.map((option) =>
        li({ id: uniqueId(), role: "option", onclick: () => choose(option) }, option.content),
      ),
    );
    fill(message, found.message ?? (options.length === 0 && nothing));
    open(options.length > 0 || text !== "");
    active = null;
    box.removeAttribute("aria-activedescendant");
    if (options[0]?.isTyped) activate(0);
  }

  async function onkeydown(event) {
    if (event.key === "Escape") return open(false);
    if (!["ArrowDown", "ArrowUp", "Enter"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    // A quick typist presses Enter before the suggestions arrive.
    const wasStale = popup.hidden || answered !== box.value.trim();
    if (wasStale) await refresh();
    if (popup.hidden || !options.length || (wasStale && !answered)) return;
    if (event.key === "Enter") return active !== null && choose(options[active]);
    if (!wasStale) activate(event.key === "ArrowDown" ? (active ?? -1) + 1 : (active ?? 0) - 1);
  }

  const box = input({
    type: "text",
    role: "combobox",
    placeholder,
    maxlength: 200,
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": name,
    "aria-expanded": "false",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    oninput,
    onclick: refresh,
    onkeydown,
    onblur: () => open(false),
  });
  return div({ class: "combobox" }, box, popup);
}
