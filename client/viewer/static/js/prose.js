// Stored text on the page. Markdown's signs are hidden, not dropped, so that an element still
// holds the text as it is stored, and words can be marked by where they stand in it.

import { h } from "./dom.js";

const FENCED = /^ *```[^`\n]*\n[^]*?(?:^ *```+ *$\n?|(?![^]))/;
const TABLE = /(?:^\|.*\|(?:\n|$)){2,}/;
const CODE = /(?<!`)`[^`\n]+`(?!`)/;
const BOLD = /(?<![\w*/])\*\*[^\s*/][^*\n]*(?<![\s/])\*\*/;
const HEADING = /^#{1,6} .+/;
const FORMS = [
  [FENCED, fenced],
  [TABLE, (text) => h("code.block", {}, text)],
  [CODE, (text) => h("code", {}, hidden("`"), text.slice(1, -1), hidden("`"))],
  [BOLD, (text) => h("strong", {}, hidden("**"), prose(text.slice(2, -2)), hidden("**"))],
  [HEADING, heading],
];
const STYLED = new RegExp(FORMS.map(([form]) => `(${form.source})`).join("|"), "m");

/** The text with Markdown's code, tables, bold and headings set as such, and nothing else. */
export function prose(text) {
  return text.split(STYLED).map((piece, at) => {
    const form = FORMS[(at % (FORMS.length + 1)) - 1];
    return piece && form ? form[1](piece) : piece;
  });
}

function hidden(signs) {
  return h("span.signs", {}, signs);
}

function fenced(text) {
  const start = text.indexOf("\n") + 1;
  const closing = text.search(/\n *```+ *\n?$/);
  const stop = closing < 0 ? text.length : Math.max(start, closing);
  const [before, code, after] = [text.slice(0, start), text.slice(start, stop), text.slice(stop)];
  return h("code.block", {}, hidden(before), code, hidden(after));
}

function heading(text) {
  const start = text.indexOf(" ") + 1;
  return h("strong", {}, hidden(text.slice(0, start)), prose(text.slice(start)));
}

/** Marks the first place of each quote, and every place of each word, in an element's text. */
export function marked(element, { quotes = [], words = [] }) {
  const text = element.textContent;
  const spanAt = (start, piece) => [start, start + piece.length];
  const quoted = quotes.map((quote) => spanAt(text.indexOf(quote), quote));
  wrap(
    element,
    "mark.quote",
    quoted.filter(([start]) => start >= 0),
  );
  // Words hold letters, digits and _ alone, so they need no escaping.
  const whole = (word) => (/^\w+$/.test(word) ? `\\b${word}\\b` : word);
  const found = words.flatMap((word) => [...text.matchAll(new RegExp(whole(word), "g"))]);
  wrap(
    element,
    "mark.match",
    found.map((match) => spanAt(match.index, match[0])),
  );
  return element;
}

function wrap(element, selector, spans) {
  if (!spans.length) return;
  const inside = new Uint8Array(element.textContent.length);
  for (const [start, stop] of spans) inside.fill(1, start, stop);
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let start = 0;
  for (const node of nodes) {
    const runs = inside
      .subarray(start, (start += node.length))
      .join("")
      .matchAll(/1+|0+/g);
    if (node.parentElement.matches(".signs")) continue;
    const pieces = [...runs].map(({ 0: run, index }) => {
      const piece = node.data.slice(index, index + run.length);
      return run[0] === "1" ? h(selector, {}, piece) : piece;
    });
    node.replaceWith(...pieces);
  }
}
