// A form that sends one operation's request to this server, and shows it as a curl command.

import { send } from "../api.js";
import { download, fill, html } from "../dom.js";
import { number } from "../format.js";
import { query } from "../links.js";
import { show } from "../parts/states.js";
import { badge, field } from "../parts/widgets.js";

const { button, div, form, h4, input, p, pre, textarea } = html;

const SHOWN_CHARS = 20_000;

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Indented JSON, with short lists kept on one line. */
export function pretty(value, indent = "") {
  const flat = JSON.stringify(value);
  if (
    value === null ||
    typeof value !== "object" ||
    (Array.isArray(value) && flat.length < 50) ||
    flat === "{}"
  )
    return flat;
  const key = (name) => (Array.isArray(value) ? "" : `${JSON.stringify(name)}: `);
  const rows = Object.entries(value).map(
    ([name, item]) => `${indent}  ${key(name)}${pretty(item, `${indent}  `)}`,
  );
  return `${flat[0]}\n${rows.join(",\n")}\n${indent}${flat.at(-1)}`;
}

async function replyView(response) {
  const type = response.headers.get("content-type") ?? "";
  const blob = await response.blob();
  const raw = type.includes("octet-stream") ? "" : await blob.text();
  const text = raw && type.includes("json") ? pretty(JSON.parse(raw)) : raw;
  const isWhole = text.length <= SHOWN_CHARS && (text || !blob.size);
  return [
    div(
      { class: "actions", role: "status" },
      badge(`${response.status} ${response.statusText}`, response.ok ? "good" : "error"),
      p({ class: "hint" }, `${number(blob.size)} bytes`),
      !isWhole &&
        button(
          { type: "button", class: "quiet", onclick: () => download("reply", blob) },
          "Save the whole reply",
        ),
    ),
    text && pre({ tabindex: 0 }, text.slice(0, SHOWN_CHARS), !isWhole && "…"),
  ];
}

export function trial(schemas, { method, path, parameters = [], requestBody, security }) {
  const boxes = parameters.map(({ required, schema }) =>
    input({
      type: "text",
      required,
      spellcheck: "false",
      value: required && method !== "DELETE" ? `${schemas.example(schema)}` : "",
    }),
  );
  const [type, content] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const example = type === "application/json" && pretty(content.example ?? schemas.example(content.schema));
  const editor =
    example && textarea({ rows: Math.min(14, example.split("\n").length), spellcheck: "false" }, example);
  const picker = type && !example && input({ type: "file", required: true });
  const command = pre({ tabindex: 0 });
  const result = div({ class: "stack" });

  const values = (place) =>
    Object.fromEntries(
      parameters.flatMap(({ name, in: at }, i) =>
        at === place && boxes[i].value ? [[name, boxes[i].value]] : [],
      ),
    );
  const address = () =>
    path
      .slice(1)
      .replace(/{(\w+)}/g, (slot, name) => encodeURIComponent(values("path")[name] ?? name.toUpperCase())) +
    query(values("query"));
  const headers = () => ({ ...values("header"), ...(type && { "Content-Type": type }) });

  function describe() {
    const words = [
      `curl ${method === "GET" ? "" : `-X ${method} `}${quoted(new URL(address(), location).href)}`,
      ...Object.entries(headers()).map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
      security && '-H "Authorization: Bearer $KGCACHE_TOKEN"',
      editor && `-d ${quoted(editor.value.replace(/\n\s*/g, " "))}`,
      picker && `--data-binary ${quoted(`@${picker.files[0]?.name ?? "FILE"}`)}`,
    ];
    fill(command, words.filter(Boolean).join(" \\\n  "));
  }

  function onsubmit(event) {
    event.preventDefault();
    const body = editor ? editor.value : picker?.files[0];
    show(result, async () => replyView(await send(address(), { method, headers: headers(), body })));
  }

  describe();
  return form(
    { class: "trial stack", onsubmit, oninput: describe, "aria-label": `Try ${method} ${path}` },
    h4("Try it"),
    boxes.length > 0 &&
      div(
        { class: "fields" },
        parameters.map(({ name }, i) => field(name, boxes[i])),
      ),
    type && field("Body", editor || picker),
    command,
    div(button({ class: method === "DELETE" ? "danger" : "primary" }, "Send")),
    result,
  );
}
