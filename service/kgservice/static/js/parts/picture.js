// Save a drawing as an SVG file that looks the same without this page's style sheets.

import { download, html } from "../dom.js";

const STYLES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "font-family",
  "font-size",
  "font-style",
  "font-weight",
];

function standalone(drawing) {
  const copy = drawing.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[i].setAttribute(name, style.getPropertyValue(name));
    copies[i].removeAttribute("href");
  });
  copy.style.background = getComputedStyle(drawing.closest(".card")).backgroundColor;
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

/** A button that saves the drawing that is in `frame` when it is pressed. */
export function saveButton(frame, name) {
  const onclick = () => {
    const drawing = frame.querySelector("svg");
    if (drawing) download(`${name}.svg`, standalone(drawing));
  };
  return html.button({ class: "quiet", onclick }, "Save as SVG");
}
