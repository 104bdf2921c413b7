// The tree browser's entry point: it draws the page that the address names.

import { isWritable } from "./api.js";
import { fill, html } from "./dom.js";
import { currentRoute } from "./links.js";
import { main } from "./masthead.js";
import { resumeBuilds } from "./parts/builds.js";
import { failure, show } from "./parts/states.js";
import { badge } from "./parts/widgets.js";
import { buildPage } from "./views/build.js";
import { treePage } from "./views/tree.js";
import { treesPage } from "./views/trees.js";

const { a, button, div, h1 } = html;

/** The open page, if it can take a new address without being drawn again. */
let open;

const lost = (error) =>
  div(
    { class: "page narrow stack" },
    h1("This page cannot be shown"),
    failure(error),
    div(
      { class: "actions" },
      a({ class: "button primary", href: "#/" }, "All trees"),
      button({ onclick: navigate }, "Try again"),
    ),
  );

async function draw() {
  const address = location.hash;
  const {
    path: [section, ref, tab],
    params,
  } = currentRoute();
  if (section === "trees" && ref) {
    const page = open?.ref === ref ? open : await treePage(ref);
    if (address === location.hash) open = page;
    await page.visit(tab, params);
    return page.element;
  }
  open = null;
  return section === "new" ? buildPage() : treesPage();
}

async function navigate({ detail } = {}) {
  if (detail === "afresh") open = null;
  const before = main.firstElementChild;
  await show(main, () => draw().catch(lost));
  if (main.firstElementChild === before) return;
  if (!open) document.title = `${main.querySelector("h1")?.textContent ?? "Trees"} · kgcache`;
  scrollTo(0, 0);
  if (before?.tagName !== "NOSCRIPT") main.focus({ preventScroll: true });
}

addEventListener("hashchange", navigate);
addEventListener("keydown", (event) => {
  const search = document.querySelector("[role=search] input");
  if (event.key !== "/" || !search || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
});

resumeBuilds();
await navigate();
if (!(await isWritable().catch(() => true)))
  fill(document.getElementById("access"), badge("Read-only", "warn"));
