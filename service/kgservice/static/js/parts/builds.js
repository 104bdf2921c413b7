// Builds that are under way. Each has a card above every page, until the user has seen how it ended.

import { get, post, request } from "../api.js";
import { fill, html, pause } from "../dom.js";
import { Draft } from "../draft.js";
import { number } from "../format.js";
import { currentRoute, goAfresh, treeLink } from "../links.js";
import { lasting } from "../storage.js";
import { failure } from "./states.js";

const { a, button, div, progress, span, strong } = html;

const tray = document.getElementById("builds");
const following = new Set();

const isActive = ({ state }) => ["queued", "running"].includes(state);
const quiet = (text, onclick) => button({ class: "quiet", onclick }, text);

/** Remember a build, so that a reload finds it again. With no `record`, forget it. */
function note(id, record) {
  const others = (lasting.get("builds") ?? []).filter((other) => other.id !== id);
  lasting.set("builds", record ? [...others, { id, ...record }] : others);
}

/** Resolves to the job, once the server has taken it. */
export async function start(spec) {
  const reply = await post("trees", spec, { Prefer: "respond-async" });
  // A small tree may be done before the reply is sent, and then the reply is the tree.
  return reply.state ? reply : { id: reply.id, name: reply.name, state: "done", result: reply };
}

/** Show the job's progress on `card` until it ends. A poll that fails says nothing of the build, so it is repeated. */
async function poll(job, card) {
  const [stage, amount] = [span({ role: "status" }), span({ class: "amount" })];
  const bar = progress({ "aria-label": "Progress" });
  const cancel = () =>
    request(`jobs/${job.id}`, { method: "DELETE" }).catch((error) => fill(amount, error.message));
  const say = (text) => stage.textContent !== text && fill(stage, text);
  fill(
    card,
    div(
      { class: "notice progress" },
      strong(`Building ${job.name}`),
      stage,
      bar,
      amount,
      quiet("Cancel", cancel),
    ),
  );
  say("Starting…");

  for (let wait = 50; isActive(job); wait = Math.min(1.5 * wait, 1000)) {
    await pause(wait);
    try {
      job = await get(`jobs/${job.id}`);
    } catch (error) {
      if (error.status === 404)
        return { ...job, state: "failed", error: { detail: "The server has no record of it." } };
      say("The server does not answer. Still trying…");
      continue;
    }
    say(job.state === "queued" ? "Waiting for its turn…" : `${job.stage ?? "Starting"}…`);
    fill(amount, job.total > 0 && `${number(job.done)} of ${number(job.total)}`);
    if (job.total) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
  }
  return job;
}

function ending({ name, result, error }, close) {
  const closer = quiet("Close", close);
  if (error) return failure({ title: `${name} was not built`, message: error.detail }, closer);
  const open = (event) => (event.preventDefault(), close(), goAfresh(treeLink(name)));
  return div(
    { class: `notice ${result ? "good" : ""}`, role: "status" },
    result
      ? span(strong(name), " is built. ", a({ href: treeLink(name), onclick: open }, "Open it"))
      : span(strong(name), " was cancelled. Nothing was stored."),
    closer,
  );
}

/**
 * Follow a job to its end. If it saves corrections, `draft` is their tree's id and `entries` those that it holds.
 * `ondone(tree)` returns true if it has shown the new tree, and the card is then not needed.
 */
export async function follow(job, { draft, entries, ondone } = {}) {
  if (following.has(job.id)) return;
  following.add(job.id);
  const card = tray.appendChild(div({ role: "group", "aria-label": `Build of ${job.name}` }));
  const close = () => (card.remove(), note(job.id));
  const isOnServer = isActive(job);
  if (isOnServer) note(job.id, { name: job.name, draft, entries });
  if (draft) Draft.of(draft).saving ??= new Map(entries);
  job = await poll(job, card);
  following.delete(job.id);
  if (isOnServer) note(job.id, { name: job.name });
  if (draft ? Draft.of(draft).endSave(job) : job.result && ondone?.(job.result)) return close();
  fill(card, ending(job, close));
  if (job.result && !currentRoute().path.length) goAfresh(location.hash);
}

/** Pick up the builds that this browser began, and any others that are under way. */
export async function resumeBuilds() {
  for (const { id, name, ...saving } of lasting.get("builds") ?? [])
    follow({ id, name, state: "queued" }, saving);
  const { jobs } = await get("jobs").catch(() => ({ jobs: [] }));
  for (const job of jobs.filter(isActive)) follow(job);
}
