// The stretch of conversation that an entry came from.

import { fill, h } from "./dom.js";
import { prose, when } from "./format.js";
import { t } from "./words.js";

const AROUND_SOURCE = 160; // characters shown on either side of the entry's own words
const OF_OTHERS = 240;

export function conversation(entry) {
  if (entry.ignored) return h("p.hint", {}, t("A .claude-memignore file hides this conversation."));
  if (!entry.conversation.length) return h("p.hint", {}, t("No stored conversation holds it."));
  return h(
    "ol.conversation",
    {},
    entry.conversation.map((message) => turn(message, entry)),
  );
}

function turn({ id, role, text, time }, entry) {
  const isSource = id === entry.message;
  const words = isSource && entry.type !== "summary" ? wordsBehind(entry.text, text) : "";
  const start = words ? text.indexOf(words) : -1;
  const stop = start + words.length;
  const excerpt = (from, to) => [
    from > 0 && "…",
    start < 0
      ? prose(text.slice(from, to))
      : [prose(text.slice(from, start)), h("mark", {}, prose(words)), prose(text.slice(stop, to))],
    to < text.length && "…",
  ];
  const [from, to] =
    start < 0 ? [0, OF_OTHERS] : [Math.max(0, start - AROUND_SOURCE), stop + AROUND_SOURCE];
  const body = h("p", { dir: "auto", tabindex: -1 }, excerpt(from, to));
  const showAll = ({ target }) => {
    fill(body, excerpt(0, text.length)).focus({ preventScroll: true });
    target.remove();
  };
  return h(
    isSource ? "li.source" : "li",
    {},
    h("div.about", {}, h("b", {}, t(role === "user" ? "You" : "Assistant")), when(time)),
    body,
    (from > 0 || to < text.length) && h("button.plain", { onclick: showAll }, t("Show all")),
  );
}

/** The statement where the message holds it word for word, else the line that has most of it. */
function wordsBehind(statement, message) {
  if (message.includes(statement)) return statement;
  const pieces = (text) =>
    new Set(text.toLowerCase().match(/\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\d+/gu));
  const wanted = pieces(statement);
  let best = { line: "", shared: wanted.size / 2 };
  for (const line of message.split("\n")) {
    const shared = pieces(line).intersection(wanted).size;
    if (shared > best.shared) best = { line, shared };
  }
  const unstopped = statement.replace(/[.。]$/, "");
  return best.line.includes(unstopped) ? unstopped : best.line;
}
