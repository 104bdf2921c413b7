// Calls to this server. Paths are relative, so the pages also work behind a proxy that adds a prefix.

import { html } from "./dom.js";
import { query } from "./links.js";
import { ask, field } from "./parts/widgets.js";

export class Problem extends Error {
  constructor(title, detail, status) {
    super(detail);
    Object.assign(this, { title, status });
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
export async function send(path, options = {}) {
  const token = options.method && sessionStorage.getItem("token");
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Problem("The server does not answer", "Check that kgcache serve is running, then try again.");
  });
  return response.status === 401 && (await askForToken(token)) ? send(path, options) : response;
}

/** The reply's JSON. An error status throws a `Problem` with the server's own explanation. */
export async function request(path, options) {
  const response = await send(path, options);
  if (response.ok) return response.status === 204 ? null : response.json();
  const { title = `Error ${response.status}`, detail = "Try again in a moment." } = await response
    .json()
    .catch(() => ({}));
  throw new Problem(title, detail, response.status);
}

export const get = (path, values) => request(path + query(values));

export const post = (path, body, headers) =>
  request(path, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", ...headers },
  });

/** Read below a tree. Its edition is used, so that a name that is replaced meanwhile cannot mix two trees on a page. */
export const read = (tree, path, values) => get(`trees/${tree.edition}/${path}`, values);

/** Have the server read a file or pasted text as `objects`, `texts`, `edges` or `samples`. */
export const parse = (kind, body) => request(`parse/${kind}`, { method: "POST", body });

let health;
export async function isWritable() {
  health ??= await get("healthz");
  return health.writable;
}
