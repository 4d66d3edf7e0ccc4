// One memory or passage: what replaced what, where it was said, and what is known of it.

import { actionsFor } from "../actions.js";
import { ask } from "../api.js";
import { facts, h, section } from "../dom.js";
import { badges } from "../entries.js";
import { beginning, exactly, fullName, percent, when } from "../format.js";
import { marked, prose } from "../prose.js";
import { link } from "../route.js";
import { t } from "../words.js";

const LONG_TEXT = 240;
const ORIGINS = {
  user: "You said it",
  assistant: "The assistant said it",
  llm: "A language model wrote it",
  manual: "Saved or edited directly",
  work: "A command failed, and then one worked",
  notes: "From an assistant's own notes",
  mcp: "The assistant saved it",
};

export default { load: ({ id }) => ask("show", { id, around: 0 }), draw, target };

/** A memory is read from the top. A passage is read where it stands in its conversation. */
function target(pane) {
  if (pane.querySelector(".statement")) return null;
  return pane.querySelector(".source .quote .match") ?? pane.querySelector(".source .quote");
}

function draw(entry, { messages, matches }, conversation) {
  const standsAlone = entry.kind === "memory" || !messages.length;
  const style = entry.text.length > LONG_TEXT ? "p.statement.long" : "p.statement";
  return [
    h("div.about.top", {}, badges(entry), h("span", {}, `#${entry.id}`)),
    standsAlone && marked(h(style, { dir: "auto" }, prose(entry.text)), { words: matches }),
    h("div.actions", {}, actionsFor(entry)),
    entry.history.some((one) => one.id !== entry.id) && section(t("History"), history(entry)),
    section(t("Where it was said"), conversation),
    section(t("Details"), details(entry)),
  ];
}

function history(entry) {
  const step = (one) =>
    h(
      "li",
      { "data-status": one.status },
      h(
        "a",
        { href: link({ id: one.id }), "aria-current": one.id === entry.id && "true" },
        h("p.text", { dir: "auto" }, prose(beginning(one.text, LONG_TEXT))),
        h("div.about", {}, h("span", {}, t(one.status)), when(one.time)),
      ),
    );
  return h("ol.history", {}, entry.history.toReversed().map(step));
}

function origin({ type, origin }) {
  if (type === "summary" && origin === "assistant") return "Put together from the conversation";
  return ORIGINS[origin] ?? origin;
}

function details(entry) {
  const tagLink = (tag) => h("a", { href: link({ view: "", q: "", page: "", tag }) }, `#${tag}`);
  const listed = {
    Project: fullName(entry.scope),
    Said: exactly(entry.time),
    ...(entry.kind === "memory" && {
      Origin: t(origin(entry)),
      Situation: entry.situation,
      Key: entry.key,
      Tags: entry.tags.length && h("span.tags", {}, entry.tags.map(tagLink)),
      "Missing file": entry.missing_file && h("code", {}, entry.missing_file),
      Importance: percent(entry.importance),
      Confidence: percent(entry.confidence),
      "Times said": String(entry.times_said),
      "Times asked for": String(entry.access_count),
      "Times not useful": entry.dismissals && String(entry.dismissals),
      "Last used": when(entry.last_used),
      Expires: entry.expires && exactly(entry.expires),
    }),
    Conversation:
      entry.session && h("a", { href: link({ id: `session:${entry.session}` }) }, entry.session),
  };
  return facts(Object.entries(listed).map(([name, value]) => [t(name), value]));
}
