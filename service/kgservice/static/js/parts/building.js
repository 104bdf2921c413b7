// Start a build and follow it to its end, for the form of a new tree and for saving corrections alike.

import { get, post, Problem, request } from "../api.js";
import { fill, html } from "../dom.js";
import { number } from "../format.js";
import { failure } from "./states.js";

const { button, code, div, p, progress, span } = html;

export const readOnlyNotice = () =>
  p(
    { class: "notice warn" },
    span(
      "This server is read-only. To save trees, start it without ",
      code("--read-only"),
      ", on loopback or with ",
      code("KGCACHE_TOKEN"),
      " set.",
    ),
  );

/** Resolves to the new tree's summary, showing progress in `outcome` meanwhile. */
export async function build(spec, outcome) {
  const stage = span({ role: "status" }, "Starting…");
  const bar = progress({ "aria-label": "Progress" });
  const amount = span({ class: "amount" });
  let job = await post("trees", spec, { Prefer: "respond-async" });
  const cancel = () =>
    request(`jobs/${job.id}`, { method: "DELETE" }).catch((error) => fill(amount, error.message));
  fill(
    outcome,
    div(
      { class: "progress" },
      stage,
      bar,
      amount,
      button({ type: "button", class: "quiet", onclick: cancel }, "Cancel"),
    ),
  );

  for (let wait = 50; ["queued", "running"].includes(job.state); wait = Math.min(1.5 * wait, 500)) {
    const text = job.state === "queued" ? "Waiting for its turn…" : `${job.stage ?? "Starting"}…`;
    if (stage.textContent !== text) fill(stage, text);
    fill(amount, job.total > 0 && `${number(job.done)} of ${number(job.total)}`);
    if (job.total) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    await new Promise((resolve) => setTimeout(resolve, wait));
    job = await get(`jobs/${job.id}`);
  }
  if (job.state === "cancelled") throw new Problem("Cancelled", "Nothing was stored.");
  if (job.error) throw new Problem("The build failed", job.error.detail, job.error.status);
  // A small tree may be done before the reply is sent, and then the reply is the tree.
  return job.result ?? job;
}

/** A submit listener that runs `work(replace)` once at a time, and offers to take over a name that is in use. */
export function submitter(outcome, work) {
  async function attempt(form, replace) {
    const submit = form.querySelector("button.primary");
    submit.disabled = true;
    try {
      await work(replace);
      fill(outcome);
    } catch (error) {
      const again = button({ type: "button", onclick: () => attempt(form, true) }, "Replace it");
      fill(outcome, failure(error, error.status === 409 && !replace && again));
    }
    submit.disabled = false;
  }
  return (event) => {
    event.preventDefault();
    attempt(event.target, false);
  };
}
