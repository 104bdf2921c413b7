// A user's file or pasted text as the server reads it, shown before anything is made of it.

import { request } from "../api.js";
import { fill, html } from "../dom.js";
import { query } from "../links.js";
import { failure } from "./states.js";
import { badge, field, grid } from "./widgets.js";

const { button, div, input, li, option, p, select, strong, td, tr, ul } = html;

const HEADINGS = {
  objects: ["Name"],
  texts: ["Text"],
  edges: ["Child", "Parent"],
  samples: ["Sample", "Label"],
};
const OUTER_CHOICES = ["encoding", "sheet", "key", "form"]; // each decides what the next one applies to
const LARGEST_COPY = 2 ** 27; // the server refuses a larger file without reading it

/**
 * A field whose `file` is a copy of the one chosen, so what was previewed is what is sent.
 * The control is emptied at once, or choosing the same file again after editing it would go unnoticed.
 */
export function fileField(name, hint, onchange) {
  const chosen = p({ class: "chosen-file" });
  const control = input({ type: "file", onchange: () => control.files.length && take(control.files[0]) });
  const self = { file: null, element: field(name, control, hint), set: show };

  function show(file) {
    self.file = file;
    const remove = button(
      { type: "button", class: "quiet", onclick: () => (show(null), onchange()) },
      "Remove",
    );
    fill(chosen, file && [strong(file.name ?? "The pasted text"), remove]);
  }

  async function take(file) {
    control.value = "";
    show(file.size > LARGEST_COPY ? file : new File([await file.arrayBuffer()], file.name));
    onchange();
  }

  control.after(chosen);
  return self;
}

function menu({ option: name, taken, values }, onpick) {
  const control = select(
    { name, onchange: () => onpick(name, values[control.selectedIndex - (taken === null)]) },
    taken === null && option({ disabled: true, selected: true }, "Choose…"),
    values.map((value) => option({ selected: value === taken }, `${value}`)),
  );
  return field(name[0].toUpperCase() + name.slice(1).replaceAll("_", " "), control);
}

function findings(kind, { summary, question, notes, rows, last_rows: last, objects, parsed }) {
  const row = (cells) => tr(cells.map((cell) => td(cell)));
  const between = (parsed?.[kind]?.length ?? 0) - rows.length - last.length;
  const gap = between > 0 && tr(td({ colspan: HEADINGS[kind].length, class: "muted" }, `${between} more…`));
  const mentioned = objects.map((name) => li(badge(name)));
  return [
    question ? p({ class: "notice warn", role: "alert" }, question) : p({ role: "status" }, strong(summary)),
    notes.length > 0 &&
      ul(
        { class: "notes", "aria-label": "Notes" },
        notes.map((note) => li(note)),
      ),
    mentioned.length > 0
      ? ul({ class: "chips", "aria-label": "Objects found" }, mentioned)
      : rows.length > 0 && grid("First and last rows", HEADINGS[kind], [rows.map(row), gap, last.map(row)]),
  ];
}

/**
 * The preview of a file. `advice` is shown while there is none. `onread(reply)` is called with each reply of the
 * server, or with nothing when the file is removed, and may return controls to show with it.
 */
export function reading(advice, onread) {
  const blank = p({ class: "muted" }, advice);
  const [found, menus] = [div({ class: "stack" }, blank), div({ class: "fields" })];
  const element = div(
    { class: "reading stack", role: "region", "aria-label": "What was read" },
    menus,
    found,
  );
  let source, picks, latest;

  function forget() {
    picks = {};
    fill(menus);
  }

  function pick(name, value) {
    // Later choices were made for the sheet, key or form that is now given up.
    const earlier = OUTER_CHOICES.slice(0, OUTER_CHOICES.indexOf(name)).map((option) => [option, picks[option]]);
    picks = { ...(OUTER_CHOICES.indexOf(name) > 0 ? Object.fromEntries(earlier) : picks), [name]: value };
    ask().then(() => menus.querySelector(`[name="${CSS.escape(name)}"]`)?.focus());
  }

  async function fetchReading({ kind, body, names }) {
    const values = { ...picks, names_at: names && body.size };
    const options = { method: "POST", body: names ? new Blob([body, names]) : body };
    return request(`parse/${kind}/preview${query(values)}`, options).catch((error) => ({ error }));
  }

  function draw(reply) {
    const extras = onread(reply);
    element.ariaBusy = null;
    if (!reply) return fill(found, blank);
    // The menus stay after an error, so that the choice that led to it can be taken back.
    if (reply.error) {
      const again = Object.keys(picks).length ? "Forget my choices" : "Try again";
      const onclick = () => (forget(), ask());
      return fill(found, failure(reply.error, button({ type: "button", onclick }, again)));
    }
    const applies = ({ option: name }) => name !== "encoding" || source.body instanceof File;
    fill(
      menus,
      reply.choices.filter(applies).map((choice) => menu(choice, pick)),
    );
    fill(found, extras, findings(source.kind, reply));
  }

  function ask() {
    element.ariaBusy = true;
    const mine = (latest = Promise.resolve(source && fetchReading(source)));
    return mine.then((reply) => latest === mine && draw(reply));
  }

  return {
    element,
    /** Read `body`, a Blob or nothing, with an optional second file of `names`. */
    read(kind, body, names) {
      // The user's choices are kept when pasted text is edited or a second file is added, but not for a new file.
      const fileOf = (blob) => (blob instanceof File ? blob : null);
      if (kind !== source?.kind || !body || fileOf(body) !== fileOf(source.body)) forget();
      source = body && { kind, body, names };
      return ask();
    },
    /** Resolves to the reading that is shown, or is about to be. */
    current: () => latest,
  };
}
