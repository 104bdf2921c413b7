// A small line chart. Its figures are always in a table nearby, so it need not be read aloud.

import { fill, html, onWidth, svg } from "../dom.js";
import { number } from "../format.js";

const { circle, g, line, polyline, rect, text, title } = svg;

const HEIGHT = 210;
const MARGIN = { top: 12, right: 8, bottom: 26, left: 46 };

/** Ticks at 1, 2 or 5 times a power of ten, from zero to at least `top`. */
function ticks(top) {
  const power = 10 ** Math.floor(Math.log10(top / 4));
  const step = power * [1, 2, 5, 10].find((factor) => 4 * factor * power >= top);
  return Array.from({ length: Math.ceil(top / step - 1e-9) + 1 }, (_, i) => i * step);
}

const plain = (value) => number(value, Number.isInteger(value) || value >= 100 ? 0 : 2).replace(/(\.\d)0$/, "$1");

function draw(width, { name, labels, series, shaded = [], top, format = plain }) {
  const marks = ticks(top || Math.max(...series.flatMap(({ values }) => values)) || 1);
  const band = (width - MARGIN.left - MARGIN.right) / labels.length;
  const floor = HEIGHT - MARGIN.bottom;
  const x = (i) => MARGIN.left + (i + 0.5) * band;
  const y = (value) => floor - (value / marks.at(-1)) * (floor - MARGIN.top);
  const every = Math.ceil(22 / band);
  return svg.svg(
    { class: "chart", width, height: HEIGHT, viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": name },
    shaded.map((i) => rect({ class: "shade", x: x(i) - band / 2, y: MARGIN.top, width: band, height: floor - MARGIN.top })),
    marks.map((mark) => [
      line({ x1: MARGIN.left, x2: width - MARGIN.right, y1: y(mark), y2: y(mark) }),
      text({ x: MARGIN.left - 8, y: y(mark) + 4, "text-anchor": "end" }, format(mark)),
    ]),
    labels.map((label, i) => i % every === 0 && text({ x: x(i), y: HEIGHT - 7, "text-anchor": "middle" }, label)),
    series.map(({ name, values }, hue) =>
      g({ class: `series hue-${hue}` },
        polyline({ points: values.map((value, i) => `${x(i)},${y(value)}`).join(" ") }),
        values.map((value, i) => circle({ cx: x(i), cy: y(value), r: 3.5 }, title(`${name}, ${labels[i]}: ${format(value)}`))))),
  );
}

/** `series` are `{ name, values }`, one value for each of `labels`. The labels at `shaded` get a band behind them. */
export function chart(options) {
  const frame = html.div({ class: "plot" });
  const key = options.series.map(({ name }, hue) => html.li({ class: `hue-${hue}` }, name));
  const shade = options.shaded?.length > 0 && html.li({ class: "shade" }, options.shadeName);
  return html.figure(onWidth(frame, (width) => fill(frame, draw(width, options))), html.ul({ class: "key" }, key, shade));
}
