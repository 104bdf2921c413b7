// Small pieces that several views share.

import { html, uniqueId } from "../dom.js";

const {
  button,
  dd,
  dialog,
  div,
  dl,
  dt,
  fieldset,
  form,
  h2,
  header,
  input,
  label,
  legend,
  p,
  section,
  span,
} = html;
const { table, tbody, th, thead, tr } = html;

export const badge = (text, tone = "") => span({ class: `badge ${tone}` }, text);

export const card = (title, { note, tools, class: kind = "" }, ...content) =>
  section(
    { class: `card ${kind}` },
    header(div(h2(title), note && p({ class: "muted" }, note)), tools),
    content,
  );

export function field(name, control, hint) {
  control.id ||= uniqueId();
  const note = hint && p({ class: "hint", id: uniqueId() }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return div({ class: "field" }, label({ for: control.id }, name), control, note);
}

/** One choice among a few `[value, text]` options, as radio buttons that look like a switch. */
export function segmented(name, options, chosen, onchoose) {
  const group = uniqueId();
  const option = ([value, text]) =>
    label(
      input({ type: "radio", name: group, checked: value === chosen, onchange: () => onchoose(value) }),
      span(text),
    );
  return fieldset({ class: "segmented" }, legend({ class: "unseen" }, name), options.map(option));
}

/** A table that scrolls sideways when narrow. A heading that starts with # marks a column of numbers. */
export function grid(name, headings, rows = []) {
  const heading = (text) =>
    th({ scope: "col", class: text.startsWith("#") && "number" }, text.replace(/^#/, ""));
  return div(
    { class: "scroll", role: "region", "aria-label": name, tabindex: 0 },
    table(thead(tr(headings.map(heading))), tbody(rows)),
  );
}

/** A bar filled to `share`. Screen readers skip it, since the number always stands beside it. */
export const meter = (share) =>
  span(
    { class: "meter", "aria-hidden": "true" },
    span({ style: { width: `${100 * Math.min(1, share || 0)}%` } }),
  );

export const figures = (entries) =>
  dl(
    { class: "figures" },
    entries.map(([name, value]) => div(dt(name), dd(value))),
  );

/** Tell the user that something was done. The message stays until it is closed or the address changes. */
export function toast(...content) {
  const element = div({ class: "toast notice good", role: "status" });
  addEventListener("hashchange", () => element.remove(), { once: true });
  document.body.append(element);
  element.append(p(content), button({ class: "quiet", onclick: () => element.remove() }, "Close"));
  return element;
}

/** Ask in a modal dialog. Resolves to whether the user chose `verb`. */
export function ask(title, content, verb, tone = "primary") {
  return new Promise((resolve) => {
    const box = dialog(
      { "aria-label": title, onclose: () => (box.remove(), resolve(box.returnValue === "yes")) },
      form(
        { method: "dialog" },
        h2(title),
        content,
        div(
          { class: "actions" },
          button({ type: "button", onclick: () => box.close() }, "Cancel"),
          button({ class: tone, value: "yes" }, verb),
        ),
      ),
    );
    document.body.append(box);
    box.showModal();
  });
}
