// The API reference, drawn from /openapi.json.

import { get } from "../api.js";
import { html } from "../dom.js";
import { main } from "../masthead.js";
import { show } from "../parts/states.js";
import { badge } from "../parts/widgets.js";
import { prose, Schemas } from "./schema.js";
import { pretty, trial } from "./trial.js";

const {
  a,
  article,
  code,
  details,
  div,
  h1,
  h2,
  h3,
  h4,
  header,
  input,
  li,
  nav,
  p,
  pre,
  section,
  span,
  summary,
  ul,
} = html;

const verb = (method) => span({ class: `method ${method.toLowerCase()}` }, method);

const paragraphs = (text = "") =>
  text
    .split("\n\n")
    .filter(Boolean)
    .map((paragraph) => p(prose(paragraph)));

function replies(schemas, responses) {
  return Object.entries(responses)
    .filter(([status]) => status !== "default")
    .map(([status, { description, content = {} }]) => {
      const [{ schema, example } = {}] = Object.values(content);
      return [
        h4(`Reply ${status} `, span({ class: "muted" }, Object.keys(content).join(", "))),
        !description.startsWith("Success") && p({ class: "muted" }, prose(description)),
        schemas.fields(schema),
        example && details(summary("Example"), pre({ tabindex: 0 }, pretty(example))),
      ];
    });
}

function operationView(schemas, operation) {
  const { operationId, method, path, parameters = [], requestBody, responses, security } = operation;
  const [type, content] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const parameter = ({ name, schema, required, description }) =>
    schemas.field(name, schema, required, description);
  return article(
    { class: "card operation", id: operationId },
    div(
      h3(a({ href: `#${operationId}` }, operation.summary)),
      p({ class: "route" }, verb(method), code(path), security && badge("write")),
      paragraphs(operation.description),
      parameters.length > 0 && [h4("Parameters"), ul({ class: "schema" }, parameters.map(parameter))],
      type && [h4("Body ", span({ class: "muted" }, type)), schemas.fields(content.schema, true)],
      replies(schemas, responses),
    ),
    trial(schemas, operation),
  );
}

function index(groups) {
  const link = ({ operationId, method, path, summary: text }) =>
    li(
      { "data-words": `${method} ${path} ${text}`.toLowerCase() },
      a({ href: `#${operationId}`, title: path }, verb(method), text),
    );
  const lists = div(
    groups.map(([tag, operations]) =>
      div({ class: "group" }, p({ class: "eyebrow" }, tag), ul(operations.map(link))),
    ),
  );
  const oninput = ({ target }) => {
    for (const item of lists.querySelectorAll("li"))
      item.hidden = !item.dataset.words.includes(target.value.trim().toLowerCase());
  };
  return nav(
    { class: "index", "aria-label": "Routes" },
    input({ type: "text", placeholder: "Filter routes", "aria-label": "Filter routes", oninput }),
    lists,
    p({ class: "muted nothing" }, "No route matches. Try fewer letters."),
  );
}

async function reference() {
  const document = await get("openapi.json");
  const schemas = new Schemas(document);
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
    })),
  );
  const groups = [...Map.groupBy(operations, (operation) => operation.tags[0])];
  return div(
    { class: "page reference" },
    header(
      { class: "stack" },
      div(
        { class: "toolbar" },
        h1("HTTP API ", badge(document.info.version)),
        a({ class: "button", href: "openapi.json" }, "openapi.json"),
      ),
      paragraphs(document.info.description),
      p(
        { class: "muted" },
        prose(
          "An error is an RFC 9457 problem document whose `detail` names the cause and the cure. " +
            "Routes marked “write” need the server's `KGCACHE_TOKEN` as a bearer token, if it has one.",
        ),
      ),
    ),
    index(groups),
    div(
      { class: "stack" },
      groups.map(([tag, members]) =>
        section(
          { class: "stack" },
          h2(tag),
          members.map((operation) => operationView(schemas, operation)),
        ),
      ),
    ),
  );
}

await show(main, reference);
document.getElementById(location.hash.slice(1))?.scrollIntoView();
