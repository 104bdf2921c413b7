// A text above its abstractions, with each mention's classes in one column, as in an interlinear gloss.

import { html } from "../dom.js";
import { HUES, layerName, textWidth } from "../format.js";
import { classLink, mentionLink } from "../links.js";

const { a, div, table, tbody, td, th, tr } = html;

const HEADING_WIDTH = 56;
const CHIP_PADDING = 20;
const MAX_BLOCKS = 40;
/** The characters on each side of a mention that its link carries. */
const CONTEXT = 50;

/** The text as words, line breaks and mentions. Offsets count code points, which JavaScript's indexes do not. */
function* pieces(text, mentions) {
  const letters = [...text];
  let position = 0;
  for (const mention of [...mentions, null]) {
    const between = letters.slice(position, mention?.start).join("");
    for (const word of between.match(/\n|[^\S\n]*\S+|[^\S\n]+/g) ?? []) yield { text: word };
    if (mention) {
      const before = letters.slice(Math.max(0, mention.start - CONTEXT), mention.start).join("");
      yield { ...mention, before, after: letters.slice(mention.end, mention.end + CONTEXT).join("") };
    }
    position = mention?.end;
  }
}

const width = (piece) =>
  piece.path
    ? CHIP_PADDING +
      Math.max(
        ...[piece.text, ...piece.path.map((cls) => cls.label)].map((label) => textWidth(label, "600 14px")),
      )
    : textWidth(piece.text, "14px");

/** Break the pieces into blocks that fit `room`, at a line's or sentence's end where there is one. */
function blocks(all, room) {
  const filled = [[]];
  let used = 0;
  for (const piece of all) {
    const previous = filled.at(-1).at(-1);
    const afterSentence = /[.!?]$/.test(previous?.text) && used > room / 2;
    const isPunctuation = /^[.,;:!?]+$/.test(piece.text);
    if (piece.text === "\n" || afterSentence || (previous && !isPunctuation && used + width(piece) > room)) {
      filled.push([]);
      used = 0;
    }
    if (piece.text === "\n") continue;
    used += width(piece);
    const last = filled.at(-1).at(-1);
    if (last && !last.path && !piece.path) last.text += piece.text;
    else filled.at(-1).push(piece);
  }
  return filled.filter((block) => block.some((piece) => piece.text.trim()));
}

/** A mention takes the colour of the first one in its class, so colours merge as classes do. The root is grey. */
function palette(mentions) {
  const hues = new Map();
  const concepts = [...new Set(mentions.map(({ concept }) => concept))];
  for (const { concept, path } of mentions) {
    for (const key of [concept, ...path]) if (!hues.has(key)) hues.set(key, concepts.indexOf(concept) % HUES);
  }
  return (concept, cls) => ((cls ? cls.index : concept) ? hues.get(cls ?? concept) : "none");
}

function cell(tree, piece, layer, hueOf) {
  if (!piece.path) return td(piece.text);
  const cls = piece.path[layer - 1];
  const href = cls ? classLink(tree, cls) : mentionLink(tree, piece);
  const same = layer > 0 && (!cls || cls.label === piece.path[layer - 2]?.label);
  const tip =
    cls?.ids.join(", ") ?? (piece.kept ? "Kept as it is" : (piece.concept ?? "No source knows this name"));
  return td(
    a(
      { href, title: tip, class: `mention hue-${hueOf(piece.concept, cls)} ${same ? "same" : ""}` },
      cls?.label ?? piece.text,
    ),
  );
}

/** `mentions` carry `path`, their class at each layer. */
export function interlinear(tree, text, mentions, room) {
  const hueOf = palette(mentions);
  const row = (block, layer) =>
    tr(
      th({ scope: "row" }, layerName(layer)),
      block.map((piece) => cell(tree, piece, layer, hueOf)),
    );
  const draw = (block) => {
    const rows = block.some((piece) => piece.path) ? tree.depth + 1 : 1;
    return div(
      { class: "scroll" },
      table({ class: "interlinear" }, tbody(Array.from({ length: rows }, (_, layer) => row(block, layer)))),
    );
  };
  const all = blocks(pieces(text, mentions), room - HEADING_WIDTH);
  return [
    all.slice(0, MAX_BLOCKS).map(draw),
    all.length > MAX_BLOCKS && html.p({ class: "muted" }, "The text goes on. Choose Plain to see all of it."),
  ];
}
