// A small line chart. Its figures are always in a table nearby, so it need not be read aloud.

import { fill, html, onWidth, svg } from "../dom.js";
import { flow, number, textWidth } from "../format.js";

const { circle, g, line, polyline, rect, text, title } = svg;

const PLOT_HEIGHT = 236;
const KEY_ROW = 18;
const MARGIN = { top: 12, right: 8, bottom: 46, left: 20 };

/** Ticks at 1, 2 or 5 times a power of ten, from zero to at least `top`. */
function ticks(top) {
  const power = 10 ** Math.floor(Math.log10(top / 5));
  const step = power * [1, 2, 5, 10].find((factor) => 5 * factor * power >= top);
  return Array.from({ length: Math.ceil(top / step - 1e-9) + 1 }, (_, i) => i * step);
}

const plain = (value) =>
  number(value, Number.isInteger(value) || value >= 100 ? 0 : 2).replace(/(\.\d)0$/, "$1");

function draw(width, { name, axes, labels, series, shaded = [], shadeName, format = plain }) {
  const marks = ticks(Math.max(...series.flatMap(({ values }) => values)) || 1);
  const left = MARGIN.left + 10 + Math.max(...marks.map((mark) => textWidth(format(mark), "12px")));
  const band = (width - left - MARGIN.right) / labels.length;
  const floor = PLOT_HEIGHT - MARGIN.bottom;
  const x = (i) => left + (i + 0.5) * band;
  const y = (value) => floor - (value / marks.at(-1)) * (floor - MARGIN.top);
  const every = Math.ceil(22 / band);

  const keys = [
    ...series.map((one, hue) => [one.name, `hue-${hue}`]),
    ...(shaded.length ? [[shadeName, "shade"]] : []),
  ];
  const places = flow(
    keys.map(([key]) => textWidth(key, "12px") + 30),
    width,
  );
  const height = PLOT_HEIGHT + KEY_ROW * (places.at(-1)[1] + 1) + 4;

  return svg.svg(
    { class: "chart", width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": name },
    shaded.map((i) =>
      rect({ class: "shade", x: x(i) - band / 2, y: MARGIN.top, width: band, height: floor - MARGIN.top }),
    ),
    marks.map((mark) => [
      line({ x1: left, x2: width - MARGIN.right, y1: y(mark), y2: y(mark) }),
      text({ x: left - 8, y: y(mark) + 4, "text-anchor": "end" }, format(mark)),
    ]),
    labels.map(
      (label, i) => i % every === 0 && text({ x: x(i), y: floor + 18, "text-anchor": "middle" }, label),
    ),
    text({ class: "axis", x: (left + width) / 2, y: floor + 36, "text-anchor": "middle" }, axes[0]),
    text(
      {
        class: "axis",
        transform: `translate(12 ${(MARGIN.top + floor) / 2}) rotate(-90)`,
        "text-anchor": "middle",
      },
      axes[1],
    ),
    series.map(({ name, values, isLevel }, hue) =>
      g(
        { class: `hue-${hue}` },
        polyline({
          class: isLevel && "level",
          points: values.map((value, i) => `${x(i)},${y(value)}`).join(" "),
        }),
        !isLevel &&
          values.map((value, i) =>
            circle({ cx: x(i), cy: y(value), r: 3.5 }, title(`${name}, ${labels[i]}: ${format(value)}`)),
          ),
      ),
    ),
    keys.map(([key, kind], i) =>
      g(
        { transform: `translate(${places[i][0] + 1} ${PLOT_HEIGHT + 4 + places[i][1] * KEY_ROW})` },
        rect({ class: `swatch ${kind}`, width: 10, height: 10, rx: 3 }),
        text({ x: 15, y: 9.5 }, key),
      ),
    ),
  );
}

/**
 * `axes` are the titles of x and y, with their units.
 * `series` are `{ name, values }`, one value for each of `labels`; one that `isLevel` is dashed.
 * The labels at the positions `shaded` get a band behind them.
 */
export function chart(options) {
  const frame = html.div({ class: "plot" });
  return onWidth(frame, (width) => fill(frame, draw(width, options)));
}
