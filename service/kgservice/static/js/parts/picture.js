// Saves a drawing as an SVG file that needs no style sheet. It is made for a paper, so it is light in either theme.

import { download, html, svg } from "../dom.js";
import { fileStem, treeName } from "../format.js";

const MARGIN = 12;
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

function standalone(drawing, name) {
  const copy = drawing.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  drawing.style.colorScheme = "light";
  drawing.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[i].setAttribute(name, style.getPropertyValue(name));
    copies[i].removeAttribute("href");
  });
  drawing.style.colorScheme = "";
  // The margin leaves room for another program's wider fonts. Editors and TeX ignore a CSS background.
  const { width, height } = drawing.viewBox.baseVal;
  const box = { x: -MARGIN, y: -MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  const file = svg.svg(
    { width: box.width, height: box.height, viewBox: Object.values(box).join(" ") },
    svg.title(name),
    svg.rect({ ...box, fill: "rgb(255, 255, 255)" }),
    [...copy.children],
  );
  return new Blob([new XMLSerializer().serializeToString(file)], { type: "image/svg+xml" });
}

/** A button that saves the drawing that is in `frame` when it is pressed, named for the tree and its `subject`. */
export function saveButton(frame, tree, subject) {
  const onclick = () => {
    const drawing = frame.querySelector("svg");
    const ending = subject.toLowerCase().replaceAll(" ", "-");
    if (drawing)
      download(`${fileStem(tree)}-${ending}.svg`, standalone(drawing, `${treeName(tree)}: ${subject}`));
  };
  return html.button({ class: "quiet", onclick }, "Save as SVG");
}
