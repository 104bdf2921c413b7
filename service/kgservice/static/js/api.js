// Calls to this server. Paths are relative, so the pages also work behind a proxy that adds a prefix.

import { html } from "./dom.js";
import { query } from "./links.js";
import { ask, field } from "./parts/widgets.js";

/** An error whose message is written for the user. A reply's own `title` is only the name of its status. */
export class Problem extends Error {
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

/** Resolves to whether a token was given. It is kept for this tab only. */
async function askForToken(wasRefused) {
  const box = html.input({ type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  const hint = `${wasRefused ? "That token was refused. " : ""}Use the KGCACHE_TOKEN that the server was started with.`;
  const given = await ask("This server needs a token for changes", field("Token", box, hint), "Continue");
  if (given) sessionStorage.setItem("token", box.value);
  return given;
}

/** `fetch`, with the token that writes may need. */
async function send(path, options = {}) {
  const token = options.method && sessionStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Problem("The server does not answer. Check that kgcache serve is running, then try again.");
  });
  return response.status === 401 && (await askForToken(token)) ? send(path, options) : response;
}

/** The reply. An error status throws a `Problem` with the server's own explanation. */
export async function accepted(path, options) {
  const response = await send(path, options);
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const fallback = "The server, or a proxy before it, failed to answer. Try again in a moment.";
  throw new Problem(detail ?? fallback, response.status);
}

/** The reply's JSON. */
export async function request(path, options) {
  const response = await accepted(path, options);
  return response.status === 204 ? null : response.json();
}

export const get = (path, values) => request(path + query(values));

export const post = (path, body, headers) =>
  request(path, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", ...headers },
  });

/** Read a route under a tree. It asks by edition, so that a page never mixes two trees if the name is replaced. */
export const read = (tree, path, values) => get(`trees/${tree.edition}/${path}`, values);

export const describeTree = (ref) => get(`trees/${encodeURIComponent(ref)}`);

export async function allTrees() {
  const all = [];
  for (;;) {
    const { total, trees } = await get("trees", { offset: all.length, limit: 1000 });
    all.push(...trees);
    if (all.length >= total || !trees.length) return all;
  }
}

/** Resolves to a function that gives a source's title for its name. */
export async function sourceTitles() {
  const { sources } = await get("sources");
  return (name) =>
    sources.find((source) => source.name === name)?.title ?? (name === "user" ? "Own classes" : name);
}

let health;
export async function isWritable() {
  health ??= await get("healthz");
  return health.writable;
}
