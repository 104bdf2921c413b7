// JSON Schemas as lists of fields that open to show what is inside them.

import { html } from "../dom.js";
import { number } from "../format.js";
import { badge } from "../parts/widgets.js";

const { code, details, div, li, p, span, summary, ul } = html;

const BOUNDS = {
  minimum: (n) => `at least ${n}`,
  maximum: (n) => `at most ${n}`,
  maxLength: (n) => `up to ${n} characters`,
  maxItems: (n) => `up to ${n} items`,
};

/** Text in which `backticks` mark code. */
export const prose = (text = "") => text.split("`").map((part, i) => (i % 2 ? code(part) : part));

export class Schemas {
  constructor(document) {
    this.named = document.components?.schemas ?? {};
  }

  resolve(schema = {}) {
    const { $ref, ...own } = schema;
    return $ref ? { ...this.named[$ref.split("/").at(-1)], ...own } : own;
  }

  /** The alternatives that a schema allows. */
  options(schema) {
    const resolved = this.resolve(schema);
    return resolved.anyOf?.flatMap((option) => this.options(option)) ?? [resolved];
  }

  typeName(schema) {
    const name = (option) => {
      if (option.enum) return option.enum.map((value) => JSON.stringify(value)).join(" | ");
      if ("const" in option) return JSON.stringify(option.const);
      if (option.prefixItems) return `[${option.prefixItems.map((item) => this.typeName(item)).join(", ")}]`;
      if (option.items) return `${this.typeName(option.items).replace(/.* \| .*/, "($&)")}[]`;
      if (option.additionalProperties?.type) return `{string: ${this.typeName(option.additionalProperties)}}`;
      return option.type ?? "any";
    };
    return this.options(schema).map(name).join(" | ");
  }

  /** The object that a schema holds, directly or in lists. */
  innerObject(schema) {
    const inner = (option) => (option.properties ? option : option.items && this.innerObject(option.items));
    return this.options(schema).map(inner).find(Boolean);
  }

  field(name, schema, isRequired, description = schema.description) {
    const [main] = this.options(schema);
    const notes = Object.entries(BOUNDS)
      .filter(([key]) => key in main)
      .map(([key, say]) => say(number(main[key])));
    if (["string", "number"].includes(typeof schema.default))
      notes.unshift(`default ${JSON.stringify(schema.default)}`);
    const inner = this.innerObject(schema);
    // Filled when opened, since a schema may hold itself.
    const ontoggle = ({ target }) => target.children.length === 1 && target.append(this.fields(inner));
    return li(
      div(
        { class: "signature" },
        code(name),
        span({ class: "type" }, this.typeName(schema)),
        isRequired && badge("required", "warn"),
        span({ class: "amount" }, notes.join(", ")),
      ),
      description && p({ class: "muted" }, prose(description)),
      inner && details({ ontoggle }, summary(`Fields of ${name}`)),
    );
  }

  fields(schema, markRequired = false) {
    const { properties = {}, required = [] } = this.innerObject(schema) ?? {};
    const field = ([name, property]) => this.field(name, property, markRequired && required.includes(name));
    return ul({ class: "schema" }, Object.entries(properties).map(field));
  }

  /** The schema's own example, or else the least value that fits it. */
  example(schema) {
    const [main] = this.options(schema);
    const given = schema.examples?.[0] ?? main.examples?.[0] ?? main.enum?.[0];
    if (given !== undefined) return given;
    if (main.properties)
      return Object.fromEntries(
        (main.required ?? []).map((name) => [name, this.example(main.properties[name])]),
      );
    return { string: "", array: [], object: {}, boolean: false }[main.type] ?? main.minimum ?? 0;
  }
}
